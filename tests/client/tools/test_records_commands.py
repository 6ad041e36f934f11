"""The commands that read or look after a store."""

import asyncio
import csv
import io
import json
import re
import shutil
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from subprocess import CompletedProcess

import click
import pytest

from maze_client import cli as client_cli
from maze_client.tools import cli
from maze_server.people.seats import player_id
from maze_shared.cli.options import CLICK_SETTINGS, server_data_option
from maze_shared.replays.replay import parse_replay, replay_bytes
from maze_shared.store.details import PlayerResult, WhoRaced
from maze_shared.store.store import Store
from tests.support.commands import complaint, run
from tests.support.servers import hosted
from tests.support.terminal import Terminal
from tests.support.wire import Wire

VERSION_1 = Path(__file__).parents[2] / "fixtures" / "v1"
REPLAY = VERSION_1 / "race.mazereplay"
ADA, BOB, NEW = (player_id(letter * 22) for letter in "abn")
NOT_A_URL = "nowhere"  # a command that tries to use this as a database says so


@pytest.fixture
def lab(capfd, monkeypatch):
    """Run `maze-lab` in this process, which is far cheaper than starting it."""

    def run_here(*args, typed="", main=cli.main):
        monkeypatch.setattr(sys, "argv", ["maze-lab", *map(str, args)])
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        with pytest.raises(SystemExit) as stop:
            main()
        return CompletedProcess(args, stop.value.code, *capfd.readouterr())

    return run_here


@pytest.fixture
def data(tmp_path):
    """A match in which Ada changed browser, and her two tries at the daily, on 2026-12-31."""
    shutil.copytree(VERSION_1.with_name("v3"), tmp_path / "data")
    return "--data", tmp_path / "data"


async def test_races_are_listed_fetched_and_pruned_while_the_server_runs(lab, tmp_path):
    def beside_server(*args):
        return asyncio.to_thread(lab, *args)

    data = ("--data", tmp_path / "data")
    async with hosted(tmp_path, maze="classic", countdown=0, speed=1000) as server, Wire() as wire:
        racer = await wire.join(server.url, name="=1+1")
        ids = []
        for _ in range(2):
            await racer.finish(await racer.start_race())
            ids.append((await racer.until("results"))["replay"])

        races = json.loads(lab("results", *data, "--json").stdout)
        assert [(race["replay"], race["room"]) for race in races] == [(id, "main") for id in ids]
        assert races[0]["standings"][0].items() >= {"name": "=1+1", "place": 1, "moves": 30}.items()
        rows = csv.DictReader(lab("results", *data, "--csv").stdout.splitlines())
        assert [row["name"] for row in rows] == ["'=1+1"] * 2
        tables = lab("results", *data).stdout
        assert re.search(rf"(?s){ids[1]}.*Wins\n=1\+1 +2\n.*Best times on course", tables)

        assert "Verified" in lab("replay", ids[0], *data, "--verify").stdout
        copy = tmp_path / "copy.mazereplay"
        await beside_server("replay", ids[0], "--host", server.url, "--save", copy)
        assert "Verified" in lab("replay", copy, "--verify").stdout
        missing = await beside_server("replay", "rnothing", "--host", server.url)
        assert "no such replay" in complaint(missing, 1)

        assert lab("prune", *data, "--older-than", 1).stdout == "Deleted 0 races.\n"


async def test_the_month_is_the_same_from_a_server_and_from_its_store(lab, data, tmp_path):
    month = ("season", "--month", "2026-12")
    async with hosted(tmp_path) as server:
        asked = await asyncio.to_thread(lab, *month, "--json", "--host", server.url)
    assert json.loads(asked.stdout) == json.loads(lab(*month, "--json", *data).stdout)
    assert re.search(f"1  Bob +10 +1  {BOB}", lab(*month, *data).stdout)
    assert "YYYY-MM" in complaint(lab("season", "--month", "May", *data), 2)


def test_results_are_listed_by_day_with_each_racers_points(lab, data):
    listed = lab("results", "--csv", "--since", "2026-12-31", "--until", "2026-12-31", *data)
    points = [row["points"] for row in csv.DictReader(listed.stdout.splitlines())]
    assert points == ["3", "2", "1", "3", "2", "1", "", ""]
    assert lab("results", "--json", "--until", "2026-01-01", *data).stdout == "[]\n"
    assert "on those days" in lab("results", "--until", "2026-01-01", *data).stderr
    assert "YYYY-MM-DD" in complaint(lab("results", "--since", "1/2/26", *data), 2)


def test_a_race_that_the_ghost_won_is_nobodys_win(lab, tmp_path):
    replay = parse_replay(REPLAY.read_bytes())
    Store(tmp_path).save("lost", "main", {}, replay, who_raced=WhoRaced(ghost_ms=300))
    tables = lab("results", "--data", tmp_path).stdout
    assert re.search(r"(?s)\(the ghost\) .*Name +Wins\n\nBest times.*Ann +0.400", tables)


def test_a_merge_takes_names_shows_both_histories_and_asks_first(lab, data):
    tables = Store(data[1]).leaderboards
    names = tables.name(NEW).upper(), "ada"
    unanswered = lab("merge-players", *names, *data)
    both = rf"(?s){NEW}\): \d+\?, 1 rated race.*in a match.*Ada \({ADA}\).*Daily maze.*for good\?"
    assert re.search(both, unanswered.stderr)
    assert (unanswered.returncode, tables.merged()) == (1, {})
    agreed = lab("merge-players", *names, *data, typed="y\n")
    assert agreed.stdout.endswith("Merged. Both secrets now lead to Ada.\n")
    again = lab("merge-players", NEW, ADA, *data)
    assert (again.returncode, tables.merged()) == (0, {ADA: NEW})
    assert "raced each other" in complaint(lab("merge-players", "Ada", "Bob", "--yes", *data), 1)


def test_a_merge_guesses_no_name_and_lists_those_that_fit(lab, data):
    store = Store(data[1])
    store.save_who_raced(WhoRaced([PlayerResult("p1", "Ada", False, 1, 1, 9, 9, 0, False)]))
    for name in ("Ada", "d"):
        unclear = lab("merge-players", name, NEW, "--yes", *data)
        assert re.search(f"Ada +3 +2026-12-31\\S+ +{ADA}", unclear.stderr)
        assert (unclear.returncode, store.leaderboards.merged()) == (1, {})
    assert "no player 'Zed'" in complaint(lab("merge-players", "Zed", NEW, *data), 1)
    lab("merge-players", ADA, "Ada", "--yes", *data)
    assert store.leaderboards.merged() == {"p1": ADA}


STORE_COMMANDS = [
    ("hide-name", "x"),
    ("leaderboard",),
    ("merge-players", "a", "b"),
    ("prune", "--older-than", 1),
    ("rebuild-ratings",),
    ("remove-player", "a"),
    ("replay", "rnothing"),
    ("results",),
    ("season",),
]


def test_no_command_passes_over_a_store_that_it_was_given(lab, tmp_path, monkeypatch):
    def check(*args, **how):
        assert "postgresql://" in complaint(lab(*args, **how), 2)
        assert "MAZE_STORE" in complaint(lab(*args, "--data", tmp_path, **how), 2)
        both = lab(*args, "--data", tmp_path, "--store", NOT_A_URL, **how)
        assert "do not go together" in complaint(both, 2)

    monkeypatch.setenv("MAZE_STORE", NOT_A_URL)
    monkeypatch.setenv("MAZE_DATA", str(tmp_path))
    monkeypatch.setenv("MAZE_HOST", "not a host")
    for args in STORE_COMMANDS:
        check(*args)
    check("--solo", main=client_cli.main)
    assert "postgresql://" in complaint(lab("results", "--store", ""), 2)
    with_host = lab("season", "--host", "not a host", "--store", NOT_A_URL)
    assert "do not go together" in complaint(with_host, 2)


@pytest.mark.parametrize("typed", [(), ("data",), ("store",), ("data", "store")])
def test_a_server_takes_its_folder_beside_a_database_from_flags_or_variables(typed, monkeypatch):
    @click.command(context_settings=CLICK_SETTINGS)
    @server_data_option
    def serve(data):
        return data, click.get_current_context().params["data"]

    args = []
    for name, value in (("data", "folder"), ("store", "url")):
        if name in typed:
            args += [f"--{name}", value]
        else:
            monkeypatch.setenv(f"MAZE_{name.upper()}", value)
    assert serve.main(args, standalone_mode=False) == ("url", Path("folder"))


def test_the_real_server_saves_to_maze_store_when_data_is_typed(
    serve, postgres, tmp_path, monkeypatch
):
    url = postgres.new_database()
    monkeypatch.setenv("MAZE_STORE", url)
    serve("--data", tmp_path / "own")
    assert Store(url).database.read("SELECT count(*) FROM races") == [(0,)]
    assert not Store(tmp_path / "own").database.exists()


def test_with_no_store_there_are_no_races_and_none_is_made(lab, tmp_path):
    assert lab("results", "--data", tmp_path, "--json").stdout == "[]\n"
    assert lab("results", "--json").stdout == "[]\n"
    assert list(tmp_path.iterdir()) == []


def test_version_1_files_open(lab, tmp_path):
    shutil.copy(VERSION_1 / "races.sqlite3", tmp_path)
    race, *_ = json.loads(lab("results", "--data", tmp_path, "--json").stdout)
    for source in (race["replay"], REPLAY):
        assert lab("replay", source, "--data", tmp_path, "--verify").returncode == 0


def test_pruning_deletes_only_the_races_that_are_older(lab, tmp_path):
    store, replay = Store(tmp_path), parse_replay(REPLAY.read_bytes())
    for id, days in (("old", 31), ("recent", 29)):
        replay.started = f"{datetime.now(UTC) - timedelta(days):%Y-%m-%dT%H:%M:%SZ}"
        store.save(id, "main", {}, replay)
    done = lab("prune", "--data", tmp_path, "--older-than", 30)
    assert done.stdout == "Deleted 1 race.\n"
    assert [race.replay for page in store.races() for race in page] == ["recent"]


def test_a_forged_replay_is_status_1(lab, tmp_path):
    forged = parse_replay(REPLAY.read_bytes())
    forged.racers[0].waits[0] = 1
    (tmp_path / "forged").write_bytes(replay_bytes(forged))
    done = lab("replay", tmp_path / "forged", "--verify")
    assert "not a true record" in complaint(done, 1)


@pytest.mark.parametrize(("data", "cause"), [(REPLAY.read_bytes()[:-9], "cut"), (b"PK", "not a")])
def test_a_cut_or_foreign_file_is_status_2(lab, tmp_path, data, cause):
    (tmp_path / "odd").write_bytes(data)
    assert cause in complaint(lab("replay", tmp_path / "odd", "--verify"), 2)


def test_a_replay_pauses_seeks_follows_and_shows_the_route(lab, tmp_path):
    lab("arena", "dfs", "--maze", "classic", "--seed", 1, "--races", 1, "--save", tmp_path)
    with Terminal("maze-lab", "replay", tmp_path / "seed-1.mazereplay") as screen:
        screen.wait_for("1.7 of 1.7 s +ended .* dfs wins")
        screen.type("  \x1b[C\t")
        screen.wait_for("1.0 of 1.7 s +paused +dfs: 16 moves")
        assert "∘" not in screen.text
        screen.type("o")
        screen.wait_for("●∘")
        screen.type("\x1b[D")
        screen.wait_for("0.0 of 1.7 s +paused +dfs: 0 moves")
        screen.type("+ ")
        screen.wait_for("ended")
        screen.type("q")
        assert screen.wait_for_exit() == 0


def test_on_a_full_disk_a_save_leaves_no_file_and_says_why(tmp_path):
    resource = pytest.importorskip("resource")
    done = run(
        *("maze-lab", "replay", REPLAY, "--save", tmp_path / "copy"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)),
    )
    assert ("File too large" in done.stderr, done.returncode > 0) == (True, True)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("blank", ["", " ", "\u200b"])
def test_a_blank_name_is_refused_and_hides_nobody(lab, tmp_path, blank):
    store = Store(tmp_path)
    store.save_who_raced(WhoRaced([PlayerResult("p1", "Racer", False, 1, 1, 9, 9, 0, False)]))
    refused = lab("hide-name", blank, "--data", tmp_path)
    assert store.leaderboards.name("p1") == "Racer"
    assert "give the name" in complaint(refused, 2)
