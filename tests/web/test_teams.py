"""Teams, the expedition, and a mode that the page has never heard of, against the real server."""

import os
from pathlib import Path

import pytest

from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import parse_options
from tests.support.browser import CLASSIC, PHONE, ROUTE, page_url
from tests.support.mazes import shortest_route


@pytest.mark.slow
def test_teams_are_chosen_shuffled_scored_and_put_on_the_podium(serve, tab):
    server = serve(*CLASSIC, "--teams", 2, "--match", 1, "--host-key", "key")
    ada = tab(PHONE).join(page_url(server))
    ada.wait_for("Circles 1 racer Your team", ".team-table")
    bob = tab().join(page_url(server), "Bob")
    bob.click("Join Circles")
    ada.wait_for("Circles 2 racers Your team Squares 0 racers", ".team-table")
    ada.click("More", "Give the host key")
    ada.field("Host key").fill("key")
    ada.click("Use the key", "Shuffle")
    bob.wait_for("Squares 1 racer Your team", ".team-table")
    ada.check_access()
    ada.click("Start now")
    for racer in (ada, bob):
        racer.wait_for("Moves: 0")
    late = tab(PHONE).join(page_url(server), "Late")
    late.wait_for("A race is under way The teams have set off")
    bob.type("S")
    bob.wait_for("Moves: 1")
    assert bob.page.locator(".racer").count() == 2
    ada.type(ROUTE)
    bob.wait_for("wins")
    bob.type(ROUTE[1:])
    assert bob.wait_for("Circles win the match Circles 1st 2 points Squares 2nd 1 point")


@pytest.mark.slow
def test_one_fetches_the_gems_and_the_other_finishes_for_both(serve, tab):
    settings = {"maze": "classic", "mode": "expedition", "gems": 2}
    maze = CourseFactory.of(parse_options(settings)).maze(1)
    server = serve(*CLASSIC, "--mode", "expedition", "--gems", 2, "--seed", 1, "--min-players", 2)
    ada, bob = (tab().join(page_url(server), name) for name in ("Ada", "Bob"))
    for racer in (ada, bob):
        racer.click("Ready")
    for racer in (ada, bob):
        racer.wait_for("2 to go", ".gem-trays")
    ada.type(shortest_route(maze)[:-1])
    bob.was_shown("open", ".moment")
    bob.wait_for("Gems: 2/2 .*Open! .*Ada ◆2")
    bob.check_access()
    bob.page.reload()
    bob.wait_for("Gems: 2/2")
    bob.type(ROUTE)
    ada.wait_for("Everyone is home .*You took 2 gems")
    bob.click("Replay")
    bob.wait_for("Shortest route")
    bob.page.keyboard.press("End")
    assert bob.wait_for("Ada and Bob win")


@pytest.mark.slow
def test_the_first_screen_starts_a_party_in_teams(plain_server, tab):
    ada = tab(PHONE).join(page_url(plain_server), button="Party in teams")
    ada.click("3 teams")
    assert ada.wait_for("Circles .*Squares .*Triangles .*round 1 of 5")


@pytest.mark.slow
def test_a_mode_that_only_the_tests_know_plays_in_the_page(serve, tab, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "from maze_shared.modes import MODES\n"
        "from tests.support.bulldog import Bulldog\n"
        "MODES[Bulldog.name] = Bulldog\n"
    )
    path = os.pathsep.join(map(str, (tmp_path, Path(__file__).parents[2])))
    server = serve(*CLASSIC, "--mode", "bulldog", "--time-limit", 600, env={"PYTHONPATH": path})
    ada = tab().join(page_url(server), "Ada")
    ada.wait_for("The star is worth 3")
    ada.click("Ready")
    ada.wait_for("Score: 0")
    ada.type(ROUTE)
    assert ada.wait_for("wins with a score of")


@pytest.mark.slow
def test_the_lobby_has_the_ssh_command_and_a_final_says_why_a_bot_is_out(
    serve, tab, tmp_path, sandbox
):
    (tmp_path / "class").mkdir()
    (tmp_path / "class" / "Bob.py").write_text("def step(view): raise Exception('<b>oops')")
    server = serve(*CLASSIC, "--class", tmp_path / "class", "--ssh", 0, "--hold", "--host-key", "k")
    tv = tab()
    tv.page.goto(f"{page_url(server).rstrip('/')}/tv#key=k")
    tv.wait_for(r"ssh -p \d+ maze.test")
    ada = tab().join(page_url(server), "Ada")
    ada.click("More", "Give the host key")
    ada.field("Host key").fill("k")
    ada.click("Use the key", "Start now")
    ada.wait_for("for.fun")
    assert tv.wait_for("Bob.*crashed:.Exception:.<b>oops")
