"""The look and the show: characters, a phone's layout, following, the party and the TV."""

import itertools

import pytest
from PIL import Image

from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import parse_options
from tests.support.browser import CLASSIC, PHONE, ROUTE, page_url, racing
from tests.support.mazes import shortest_route
from tests.support.redis import reserved_port
from tests.support.servers import server_process
from tests.support.terminal import Terminal

ON_A_TURNED_SCREEN = str.maketrans("NESW", "ESWN")
PAINTED = """() => {
    const { width, height } = board;
    const { data } = board.getContext("2d").getImageData(0, 0, width, height);
    const rows = [...Array(height).keys()].filter((y) => data[4 * (y * width + (width >> 1)) + 3]);
    return rows.length / devicePixelRatio;
}"""


def test_an_upright_phone_gets_the_whole_maze_turned_and_steers_by_the_screen(serve, tab):
    ada = tab(PHONE | {"viewport": {"width": 390, "height": 750}})
    racing(ada, page_url(serve("--seed", 3, "--countdown", 0, "--speed", 1000)))
    ada.page.wait_for_function(f"({PAINTED})() >= 39 * 14")
    route = shortest_route(CourseFactory.of(parse_options({})).maze(3))
    ada.type(route.translate(ON_A_TURNED_SCREEN))
    ada.wait_for("You made it! 1st")
    with ada.page.expect_download() as saved:
        ada.click("Save picture")
    assert len(Image.open(saved.value.path()).getcolors(2**20)) > 50


def test_a_profile_outlasts_a_reload_and_a_finisher_follows_and_reacts(serve, tab):
    url = page_url(serve(*CLASSIC, "--min-players", 2))
    ada, bob = tab().join(url), tab(PHONE).join(url, "Bob")
    ada.click("Me")
    ada.field("dragon").check()
    ada.field("teal").check()
    ada.field("Your name").fill("Zoe")
    ada.check_access()
    ada.click("That's me")
    bob.wait_for("Zoe")
    ada.page.reload()
    ada.wait_for("Zoe you")
    colour = "[...standings.children].find((row) => row.innerText.includes('Zoe')).style.cssText"
    assert "#2fd6cf" in ada.page.evaluate(colour)
    assert "#2fd6cf" in bob.page.evaluate(colour)
    for racer in (ada, bob):
        racer.click("Ready")
    for racer in (ada, bob):
        racer.wait_for("Moves: 0")
    bob.type("S")
    ada.type(ROUTE)
    ada.was_shown("You made it! 1st", "#moment")
    ada.click("Bob")
    ada.wait_for("Following Bob")
    ada.click("Go on!")
    bob.was_shown("Zoe Go on!", "#bubbles")


@pytest.mark.slow
def test_the_list_holds_still_under_the_pointer_and_the_maze_can_be_clicked(serve, tab, stack):
    server = serve(*CLASSIC, "--min-players", 2)
    watcher = tab().join(page_url(server), button="Watch")
    for name in ("Ada", "Bob"):
        joining = "--host", server.url, "--ready", "--name", name
        last = stack.enter_context(Terminal("maze-client", *joining))
        watcher.wait_for(name, "#standings")
    watcher.wait_for("^1 Ada 0% 1 Bob 0%", "#standings")
    last.wait_for("Moves: 0 ")
    watcher.page.hover("#standings .name >> nth=0")
    last.type("ssssdd")
    watcher.wait_for("^2 Ada 0% 1 Bob 20%", "#standings")
    box = watcher.page.locator("#board").bounding_box()
    maze = CourseFactory.of(parse_options({"maze": "classic"})).maze(0)
    tile = min(box["width"] // maze.width, box["height"] // maze.height)
    x, y = maze.point(maze.start)
    watcher.page.mouse.click(
        box["x"] + box["width"] / 2 + (x + 0.5 - maze.width / 2) * tile,
        box["y"] + box["height"] / 2 + (y + 0.5 - maze.height / 2) * tile,
    )
    watcher.wait_for("Following Ada ")


@pytest.mark.parametrize("size", [(320, 480), (667, 320)])
@pytest.mark.slow
def test_the_winner_and_oneself_stay_in_view_in_long_results(serve, tab, size):
    ada = tab(PHONE | {"viewport": dict(zip(("width", "height"), size, strict=True))})
    bots = ",".join(["astar@100"] * 9)
    racing(ada, page_url(serve(*CLASSIC, "--bots", bots))).wait_for("wins?")
    ada.type(ROUTE)
    ada.wait_for("is over")
    for part in ("#standings li:first-child", "#standings .own", "#race-facts", "#ready"):
        assert ada.shows_all_of(part), part


def test_a_party_runs_from_the_first_screen_to_its_podium(serve, tab):
    ada, tv = tab(PHONE).join(page_url(serve()), button="Start a party"), tab()
    tv.page.goto(ada.page.get_by_text("Open on a TV").get_attribute("href"))
    ada.click("Options")
    ada.page.get_by_text("More options").click()
    for label, seconds in (("Time limit", "1"), ("Countdown", "0")):
        ada.field(label).select_option("Other…")
        ada.field(f"Other {label}").fill(seconds)
    ada.click("Apply")
    races = itertools.count(1)

    def play(round):
        """A race counts only if a house bot had time to step in it. If not, it is run again."""
        counted = False
        while not counted:
            ada.click("Start now")
            counted = ada.wait_for(f"Race (({round} of 5)|{next(races)}) is over", "#announcer")[2]

    for round, name in enumerate(("Sprint", "Fog race", "Gem rush", "Minotaur"), 1):
        tv.wait_for(f"{round}/5 {name}")
        play(round)
    ada.wait_for(r"Pick the finale in \d+ s")
    tv.wait_for(r"Ada\W? picks the finale: .* \d+ s left")
    ada.click("The last rush")
    tv.wait_for("The last rush .* double points")
    tv.check_access()
    play(5)
    tv.wait_for("1st", "#podium")
    tv.wait_for("Ada: Good sport Lined up for 5 races", "#awards")
    ada.wait_for("Lined up for 5 races", ".award")
    ada.check_access()


@pytest.mark.slow
def test_the_tv_needs_no_click_and_comes_back_after_a_restart(tab, tmp_path, stack):
    port = stack.enter_context(reserved_port())
    tv, options = tab(), ("--port", port, "--data", tmp_path, "--password", "a b#c")
    with server_process(*options) as server:
        tv.page.goto(page_url(server, "/tv#password=a%20b%23c"))
        tv.wait_for("0 racers here .* Scan to play")
        assert tv.page.url == page_url(server, "/tv")
    tv.wait_for("This screen keeps trying")
    with server_process(*options, "--bots", "dfs"):
        tv.wait_for("1 racer here")


def test_the_first_screen_says_that_a_party_is_on(serve, tab):
    ada = tab(PHONE)
    ada.page.goto(page_url(serve("--party")))
    ada.wait_for("A party is on here")
    assert ada.page.get_attribute("#party", "class") == ""


@pytest.mark.slow
def test_someone_who_leaves_and_comes_back_is_in_the_table_once(serve, tab):
    url = page_url(serve(*CLASSIC, "--match", 3, "--min-players", 2))
    ada, bob = tab().join(url), tab().join(url, "Bob")
    ada.click("Ready"), bob.click("Ready")
    ada.wait_for("Moves: 0"), bob.wait_for("Moves: 0")
    bob.type("S")
    bob.wait_for("Moves: 1")
    bob.click("Leave"), bob.click("Give up my seat")
    ada.type(ROUTE)
    ada.wait_for(r"Bob left 1 pt \(\+1\)", "#standings")
    bob.click("Race")
    ada.wait_for(r"Bob 1 pt \(\+1\) $", "#standings")
