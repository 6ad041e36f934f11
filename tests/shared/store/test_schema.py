"""Migrations, on the store that the first release wrote."""

import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from maze_shared.store.details import MatchRace
from maze_shared.store.schema import MIGRATIONS
from maze_shared.store.sqlite import FILE_NAME
from maze_shared.store.store import Store

KILLED = """
import os, sqlite3, sys
from pathlib import Path
from maze_shared.store.store import Store
connect = sqlite3.connect
def dying(*args, **options):
    db = connect(*args, **options)
    db.execute("PRAGMA cache_size = 1")
    db.set_trace_callback(lambda sql: sql.startswith(sys.argv[2]) and os._exit(9))
    return db
sqlite3.connect = dying
Store(Path(sys.argv[1])).prepare()
"""


@pytest.fixture
def old(tmp_path, version_1):
    shutil.copy(version_1 / FILE_NAME, tmp_path)
    return Store(tmp_path, patience=30)


def contents(store):
    return [(race, store.replay(race.replay)) for page in store.races() for race in page]


def query(store, sql):
    with closing(sqlite3.connect(Path(store.name))) as db:
        return [value for (value,) in db.execute(sql)]


def test_many_servers_at_once_migrate_it_once_and_lose_nothing(old):
    before, original = contents(old), Path(old.name).read_bytes()
    assert before
    assert Path(old.name).read_bytes() == original  # reading changes nothing
    with ThreadPoolExecutor(6) as servers:
        list(servers.map(lambda _: old.prepare(), range(6)))
    assert (contents(old), query(old, "PRAGMA user_version")) == (before, [1])
    assert query(old, "SELECT number FROM migrations") == list(range(1, len(MIGRATIONS) + 1))


@pytest.mark.parametrize(
    "statement", ["CREATE TABLE match_races", "INSERT INTO migrations", "COMMIT"]
)
def test_a_kill_halfway_leaves_it_as_it_was(old, replay, statement):
    before = contents(old)
    assert (
        subprocess.run([sys.executable, "-c", KILLED, Path(old.name).parent, statement]).returncode
        == 9
    )
    assert (contents(old), "migrations" in query(old, "SELECT name FROM sqlite_master")) == (
        before,
        False,
    )
    old.save("new", "main", {}, replay, match=MatchRace("m1", 2, 5))
    assert {race.replay: race[-3:] for race, _ in contents(old)}["new"] == ("m1", 2, 5)
