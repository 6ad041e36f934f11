"""The look and the show: characters, a phone's layout, following, the party and the TV."""

import pytest
from PIL import Image

from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import parse_options
from maze_shared.protocol import messages as m
from tests.support.browser import CLASSIC, PHONE, ROUTE, page_url, racing
from tests.support.mazes import shortest_route
from tests.support.redis import reserved_port
from tests.support.servers import server_process
from tests.support.terminal import Terminal
from tests.web.made_up import MAZE, Scenes, feed

ON_A_TURNED_SCREEN = str.maketrans("NESW", "ESWN")
# A racer's first steps go as its race opens, so that they fall within its one second.
KEEP_STEPPING = """new MutationObserver(() => document.querySelector(".race") &&
    ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"].forEach((code) =>
        ["keydown", "keyup"].forEach((type) => dispatchEvent(new KeyboardEvent(type, { code })))),
).observe(document.body, { childList: true })"""
PAINTED = """() => {
    const board = document.querySelector(".stage canvas");
    const { width, height } = board;
    const { data } = board.getContext("2d").getImageData(0, 0, width, height);
    const rows = [...Array(height).keys()].filter((y) => data[4 * (y * width + (width >> 1)) + 3]);
    return rows.length / devicePixelRatio;
}"""


def test_an_upright_phone_gets_the_whole_maze_turned_and_steers_by_the_screen(serve, tab):
    ada = tab(PHONE | {"viewport": {"width": 390, "height": 750}})
    racing(ada, page_url(serve("--seed", 3, "--countdown", 0, "--speed", 1000)))
    ada.page.wait_for_function(f"() => ({PAINTED})() >= 39 * 14")
    route = shortest_route(CourseFactory.of(parse_options({})).maze(3))
    ada.type(route.translate(ON_A_TURNED_SCREEN))
    ada.wait_for("You made it! 1st")
    ada.wait_for("is over")
    with ada.page.expect_download() as saved:
        ada.click("More", "Save picture")
    assert len(Image.open(saved.value.path()).getcolors(2**20)) > 50


@pytest.mark.slow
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
    for racer in (ada, bob):
        assert "#18b1a5" in racer.page.locator(".racer", has_text="Zoe").get_attribute("style")
        racer.click("Ready")
    for racer in (ada, bob):
        racer.wait_for("Moves: 0")
    bob.type("S")
    ada.type(ROUTE)
    ada.was_shown("You made it! 1st", ".moment")
    ada.click("Bob")
    ada.wait_for("Following Bob")
    ada.click("Go on!")
    bob.was_shown("Zoe: Go on!", ".bubbles")


@pytest.mark.slow
def test_the_list_holds_still_under_the_pointer_and_the_maze_can_be_clicked(serve, tab, stack):
    server = serve(*CLASSIC, "--min-players", 2)
    watcher = tab().join(page_url(server), button="Watch")
    for name in ("Ada", "Bob"):
        joining = "--host", server.url, "--ready", "--name", name
        last = stack.enter_context(Terminal("maze-client", *joining))
        watcher.wait_for(name, ".standings")
    watcher.wait_for("^1 Ada 0% 1 Bob 0%", ".standings")
    last.wait_for("Moves: 0 ")
    watcher.page.hover(".racer-name >> nth=0")
    last.type("ssssdd")
    watcher.wait_for("^2 Ada 0% 1 Bob 20%", ".standings")
    box = watcher.page.locator(".stage canvas").bounding_box()
    maze = CourseFactory.of(parse_options({"maze": "classic"})).maze(0)
    tile = min(box["width"] // maze.width, box["height"] // maze.height)
    x, y = maze.point(maze.start)
    watcher.page.mouse.click(
        box["x"] + box["width"] / 2 + (x + 0.5 - maze.width / 2) * tile,
        box["y"] + box["height"] / 2 + (y + 0.5 - maze.height / 2) * tile,
    )
    watcher.wait_for("Following Ada ")


@pytest.mark.slow
def test_a_party_runs_from_the_first_screen_to_its_podium(serve, tab):
    ada, tv = tab(PHONE).join(page_url(serve()), button="Start a party"), tab()
    tv.page.goto(ada.page.get_by_text("Open on a TV").get_attribute("href"))
    ada.click("Options")
    ada.page.get_by_text("More options").click()
    for label, seconds in (("Time limit", "1"), ("Countdown", "0")):
        ada.field(label).select_option("Other…")
        ada.field(f"Other {label}").fill(seconds)
    ada.click("Apply")
    ada.wait_for("^(?!.*Apply)")
    ada.page.evaluate(KEEP_STEPPING)

    def play(round):
        ada.click("Start now")
        if round == 1:
            ada.wait_for("Nobody else has joined yet", "dialog")
            ada.click("Start")
        ada.wait_for(f"Round {round} of 5 is over", ".verdict")

    for round, name in enumerate(("Sprint", "Fog race", "Gem rush", "Minotaur"), 1):
        tv.wait_for(f"round {round} of 5 {name}")
        play(round)
    ada.wait_for(r"Pick the finale in \d+ s")
    tv.wait_for(r"Ada\W? picks the finale: .* \d+ s left")
    ada.click("The last rush")
    tv.wait_for("round 5 of 5 The last rush .* double points")
    tv.check_access()
    play(5)
    tv.wait_for("1st", ".podium")
    tv.page.reload()
    tv.wait_for("1st", ".podium")
    award = ada.page.inner_text(".verdict-words b")
    tv.wait_for(f"Ada .*{award}", ".standings")
    ada.check_access()


@pytest.mark.slow
def test_the_tv_needs_no_click_and_comes_back_after_a_restart(tab, tmp_path, stack):
    port = stack.enter_context(reserved_port())
    tv, options = tab(), ("--port", port, "--data", tmp_path, "--password", "a b#c")
    with server_process(*options) as server:
        tv.page.goto(page_url(server, "/tv#password=a%20b%23c"))
        tv.wait_for("0 racers here Scan to play")
        assert tv.page.url == page_url(server, "/tv")
    tv.wait_for("Connection lost")
    with server_process(*options, "--bots", "dfs"):
        tv.wait_for("1 racer here")


def test_the_first_screen_says_that_a_party_is_on(serve, tab):
    ada = tab(PHONE)
    ada.page.goto(page_url(serve("--party")))
    ada.wait_for("A party is on here")
    assert ada.page.locator(".primary").all_inner_texts() == ["Race"]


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
    ada.wait_for(r"Bob left.* \+1 1 pt", ".standings")
    bob.click("Race")
    ada.wait_for(r"pts 2 Bob (got \d+% )?\+1 1 pt $", ".standings")


@pytest.mark.slow
def test_the_tv_says_what_fog_hides_and_takes_the_key(serve, tab):
    server, tv = serve(*CLASSIC, "--fog", 2, "--host-key", "key"), tab()
    tv.page.goto(page_url(server, "/tv"))
    racing(tab(), page_url(server)).type("SS")
    tv.wait_for(r"\w+ .*Ada", ".lanes")
    tv.check_access()
    tv.click("Show the maze")
    tv.field("Host key").fill("wrong")
    tv.click("Use the key")
    tv.was_shown("key", ".notice")
    tv.click("Show the maze")
    tv.field("Host key").fill("key")
    tv.click("Use the key")
    tv.wait_for("Ada 6%", ".standings")
    tv.page.reload()
    assert tv.wait_for("Ada 6%", ".standings")


def test_the_tv_sorts_again_after_a_racer_is_followed_by_keyboard(fed_tv):
    tv = fed_tv
    feed(tv, *Scenes(4, watching=True).race())
    tv.button("Wilhelmina Weems").press("Enter")
    tv.wait_for("Following Wilhelmina")
    feed(tv, m.Tick([m.Row(4, *MAZE.point(MAZE.gems[0]), 9)], held=[255]))
    assert tv.wait_for("^1 Bo", ".standings")


def test_a_full_tv_says_why_a_bot_has_stopped(fed_tv):
    crashed = m.Player(30, "Zoe", True, True, True, 0, out="crashed: KeyError: 'N'")
    feed(fed_tv, *Scenes(30, watching=True).race(), m.Players([crashed], []))
    assert fed_tv.wait_for("Zoe.? crashed: KeyError: 'N'", ".tv-reason")


def test_the_table_has_present_names_gains_lanterns_latecomers_and_awards(fed_tv):
    tv = fed_tv
    renamed = m.Player(2, "Max", False, False, True, 0)
    late = m.Player(9, "Late", False, False, True, 0, points=128)
    feed(tv, *Scenes(2, watching=True).results(5), m.Players([renamed, late], []))
    tv.wait_for("Wilhelmina Weems 1st 129 points Max 2nd", ".podium")
    assert tv.wait_for(
        r"lantern \+1 \+60 129 pts Escape artist .*Max \+58 .*Late 128 pts", ".standings"
    )
