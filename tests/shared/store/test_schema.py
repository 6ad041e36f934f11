"""Migrations, on the stores that releases wrote."""

import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from maze_shared.store.details import MatchRace
from maze_shared.store.merging import merge_players
from maze_shared.store.ratings import rebuild_ratings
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


@pytest.fixture
def version_3(tmp_path, version_1):
    """Ada changed browser between the two races of a match, and then raced the daily twice."""
    shutil.copytree(version_1.with_name("v3"), tmp_path / "v3")
    return Store(tmp_path / "v3")


def upgraded_in_place(old, database):
    """In PostgreSQL too, the store has only the old release's tables until it is upgraded."""
    if isinstance(database, Path):
        store = old
    else:
        store = Store(database)
        old.copy_into(store)
        with store.database.writing() as db:
            for table in ("store_id", "daily_tries", "unrated_merges"):
                db.execute(f"DROP TABLE {table}")
            db.execute("DELETE FROM migrations WHERE number > 3")
    store.bring_up_to_date()
    return store


def copied(old, database):
    store = Store(database)
    old.copy_into(store)
    return store


@pytest.mark.parametrize("upgrade", [upgraded_in_place, copied])
def test_an_older_stores_dailies_get_their_marks_and_lines_and_its_players_can_merge(
    version_3, database, upgrade
):
    day = "2026-12-31"
    ada, new = [version_3.leaderboards.find(name)[0].player for name in ("Ada", "Nimble Hare")]
    before = contents(version_3), version_3.leaderboards.leaderboard()
    assert len(version_3.leaderboards.player(ada, day).recent) == 3
    store = upgrade(version_3, database)
    rebuild_ratings(store.database)
    assert (contents(store), store.leaderboards.leaderboard()) == before
    line = "Maze Race daily 2026-12-31: 15.6 s, 99% efficient"  # as that release announced it
    marks = [(race.practice, race.share) for race in store.leaderboards.player(ada, day).recent]
    assert marks == [(True, None), (False, line), (False, None)]
    merge_players(store.database, new, ada)
    table = store.leaderboards.season("2026-12", day).table
    assert [(row.name, row.points) for row in table] == [("Bob", 10), ("Ada", 9), ("Cy", 6)]


def test_a_store_keeps_its_id_wherever_it_is_moved_and_a_copy_has_its_own(old, database, tmp_path):
    id = old.id()
    (tmp_path / "moved").mkdir()
    shutil.copy(old.name, tmp_path / "moved")
    assert Store(tmp_path / "moved").id() == old.id() == id
    copy = copied(old, database)
    assert copy.id() == Store(database).id() != id
    assert len(id) == len(Store(tmp_path / "new").id()) == 32
