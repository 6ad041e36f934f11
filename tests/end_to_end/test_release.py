"""The first release's programs beside today's, on one server and on one store."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.form import FIELDS
from maze_shared.options.race_options import RaceOptions
from tests.support.commands import run
from tests.support.mazes import shortest_route
from tests.support.release import install_release
from tests.support.servers import server_process
from tests.support.terminal import DOWN, KEYS, Terminal

CLASSIC = ("--maze", "classic", "--countdown", 0, "--speed", 200, "--min-players", 2)
ROUTE = "SSSSEENNNEESSSSSSSEEEENNNNNNNN".translate(KEYS)


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return install_release(tmp_path_factory.mktemp("release"))


def race_once(server, client, bot):
    with (
        Terminal(client, "--host", server.url, "--name", "Ada", "--ready") as ada,
        ThreadPoolExecutor() as pool,
    ):
        done = pool.submit(run, bot, "astar", "--host", server.url, "--races", 1)
        ada.wait_for("Moves: 0 ")
        ada.type(ROUTE)
        ada.wait_for(r"(?s)Race 1 .*is over.* Ada +[\d.]+")
        assert "of 2 in" in done.result().stdout


def test_each_releases_clients_race_on_the_others_server_and_both_save_to_one_store(
    release, tmp_path
):
    data = ("--data", tmp_path)
    with (
        server_process(*CLASSIC, *data, program=release / "maze-server") as old,
        server_process(*CLASSIC, *data, "--match", 3) as new,
    ):
        race_once(new, release / "maze-client", release / "maze-bot")
        race_once(old, "maze-client", "maze-bot")
    races = json.loads(run("maze-lab", "results", "--json", *data).stdout)
    assert [race["match"] and race["match"]["of"] for race in races] == [3, None]
    assert run("maze-lab", "results", "--csv", *data).stdout.splitlines()[1].endswith(",1,3")
    for lab, race in zip((release / "maze-lab", "maze-lab"), races, strict=True):
        assert run(lab, "replay", race["replay"], "--verify", *data).returncode == 0
    assert "Deleted 2" in run(release / "maze-lab", "prune", "--older-than", 0, *data).stdout


def test_the_releases_client_and_bot_sit_out_gems_and_race_when_they_are_off(release):
    with (
        server_process(*CLASSIC[:-2], "--gems", 2, "--seed", 1, "--host-key", "key") as server,
        Terminal(release / "maze-client", "--host", server.url, "--name", "Old") as old,
        Terminal("maze-client", "--host", server.url, "--host-key", "key") as host,
        ThreadPoolExecutor() as pool,
    ):
        bot = pool.submit(run, release / "maze-bot", "dfs", "--host", server.url, "--races", 1)
        old.wait_for("upgrade Maze Race")
        host.wait_for("dfs out")
        host.type("\r")
        host.wait_for("(?s)◇◇.*⊗")
        host.type(
            shortest_route(CourseFactory.of(RaceOptions(maze="classic", gems=2)).maze(1)).translate(
                KEYS
            )
        )
        host.wait_for("is over")
        assert "Moves" not in old.text
        host.type("o" + DOWN * ([field.name for field in FIELDS].index("gems") + 1) + "0\rg")
        old.wait_for("Moves: 0 ")
        old.type(ROUTE)
        old.wait_for("Finished")
        host.type(ROUTE)
        assert "Race 2: " in bot.result().stdout
