import csv
import json
import re
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from maze_shared.replays.replay import parse_replay, replay_bytes
from maze_shared.store.store import Store
from tests.support.commands import complaint, run
from tests.support.servers import server_process
from tests.support.terminal import Terminal

VERSION_1 = Path(__file__).parents[2] / "fixtures" / "v1"
REPLAY = VERSION_1 / "race.mazereplay"


def test_races_are_listed_fetched_and_pruned_while_the_server_runs(tmp_path):
    data = ("--data", tmp_path / "data")
    with server_process("--maze", "classic", "--countdown", 0, "--speed", 300, *data) as server:
        raced = run("maze-bot", "astar", "--host", server.url, "--name", "=1+1", "--races", 2)
        ids = re.findall(r"replay (\w+)", raced.stdout)

        races = json.loads(run("maze-lab", "results", *data, "--json").stdout)
        assert [(race["replay"], race["room"]) for race in races] == [(id, "main") for id in ids]
        assert races[0]["standings"][0].items() >= {"name": "=1+1", "place": 1, "moves": 30}.items()
        rows = csv.DictReader(run("maze-lab", "results", *data, "--csv").stdout.splitlines())
        assert [row["name"] for row in rows] == ["'=1+1"] * 2
        tables = run("maze-lab", "results", *data).stdout
        assert re.search(rf"(?s){ids[1]}.*Wins\n=1\+1 +2\n.*Best times on course", tables)

        assert "Verified" in run("maze-lab", "replay", ids[0], *data, "--verify").stdout
        copy = tmp_path / "copy.mazereplay"
        run("maze-lab", "replay", ids[0], "--host", server.url, "--save", copy)
        assert "Verified" in run("maze-lab", "replay", copy, "--verify").stdout
        missing = run("maze-lab", "replay", "rnothing", "--host", server.url)
        assert "no such replay" in complaint(missing, 1)

        assert run("maze-lab", "prune", *data, "--older-than", 1).stdout == "Deleted 0 races.\n"


def test_with_no_store_there_are_no_races_and_none_is_made(tmp_path):
    assert run("maze-lab", "results", "--data", tmp_path, "--json").stdout == "[]\n"
    assert run("maze-lab", "results", "--json").stdout == "[]\n"
    assert list(tmp_path.iterdir()) == []


def test_version_1_files_open(tmp_path):
    shutil.copy(VERSION_1 / "races.sqlite3", tmp_path)
    race, *_ = json.loads(run("maze-lab", "results", "--data", tmp_path, "--json").stdout)
    for source in (race["replay"], REPLAY):
        assert run("maze-lab", "replay", source, "--data", tmp_path, "--verify").returncode == 0


def test_pruning_deletes_only_the_races_that_are_older(tmp_path):
    store, replay = Store(tmp_path), parse_replay(REPLAY.read_bytes())
    for id, days in (("old", 31), ("recent", 29)):
        replay.started = f"{datetime.now(UTC) - timedelta(days):%Y-%m-%dT%H:%M:%SZ}"
        store.save(id, "main", {}, replay)
    done = run("maze-lab", "prune", "--data", tmp_path, "--older-than", 30)
    assert done.stdout == "Deleted 1 race.\n"
    assert [race.replay for page in store.races() for race in page] == ["recent"]


def test_a_forged_replay_is_status_1(tmp_path):
    forged = parse_replay(REPLAY.read_bytes())
    forged.racers[0].waits[0] = 1
    (tmp_path / "forged").write_bytes(replay_bytes(forged))
    done = run("maze-lab", "replay", tmp_path / "forged", "--verify")
    assert "not a true record" in complaint(done, 1)


@pytest.mark.parametrize(("data", "cause"), [(REPLAY.read_bytes()[:-9], "cut"), (b"PK", "not a")])
def test_a_cut_or_foreign_file_is_status_2(tmp_path, data, cause):
    (tmp_path / "odd").write_bytes(data)
    assert cause in complaint(run("maze-lab", "replay", tmp_path / "odd", "--verify"), 2)


def test_a_replay_pauses_seeks_follows_and_shows_the_route(tmp_path):
    run(
        "maze-lab",
        "arena",
        "dfs",
        "--maze",
        "classic",
        "--seed",
        1,
        "--races",
        1,
        "--save",
        tmp_path,
    )
    with Terminal("maze-lab", "replay", tmp_path / "seed-1.mazereplay") as lab:
        lab.wait_for("1.7 of 1.7 s +ended .* dfs wins")
        lab.type("  \x1b[C\t")
        lab.wait_for("1.0 of 1.7 s +paused +dfs: 16 moves")
        assert "∘" not in lab.text
        lab.type("o")
        lab.wait_for("·∘")
        lab.type("\x1b[D")
        lab.wait_for("0.0 of 1.7 s +paused +dfs: 0 moves")
        lab.type("+ ")
        lab.wait_for("ended")
        lab.type("q")
        assert lab.wait_for_exit() == 0


def test_on_a_full_disk_a_save_leaves_no_file_and_says_why(tmp_path):
    resource = pytest.importorskip("resource")
    done = run(
        *("maze-lab", "replay", REPLAY, "--save", tmp_path / "copy"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)),
    )
    assert ("File too large" in done.stderr, done.returncode > 0) == (True, True)
    assert list(tmp_path.iterdir()) == []
