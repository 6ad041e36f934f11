"""The real page in a real browser, against the real server."""

import re

import pytest

from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import RaceOptions
from tests.support.browser import (
    CLASSIC,
    DESKTOP,
    PHONE,
    ROUTE,
    SMALL_PHONE,
    SWIPES,
    page_url,
    racing,
)
from tests.support.mazes import shortest_route
from tests.support.relay import Relay
from tests.support.terminal import KEYS, Terminal


@pytest.mark.parametrize(
    ("device", "scheme"),
    [pytest.param(DESKTOP, "light", marks=pytest.mark.slow), (SMALL_PHONE, "dark")],
)
def test_a_whole_race_against_a_terminal_with_a_replay_and_a_rematch(
    serve, tab, stack, device, scheme
):
    server = serve(*CLASSIC, "--min-players", 2)
    bob = stack.enter_context(Terminal("maze-client", "--host", server.url, "--name", "Bob"))
    ada = tab(device, color_scheme=scheme, lively=True)
    ada.page.goto(page_url(server))
    ada.wait_for("Maze Race")
    assert not ada.page.evaluate("isSecureContext")
    ada.check_access()
    ada.join(page_url(server)).wait_for("Bob", ".standings")
    ada.check_access()
    bob.wait_for(rf"http://127.0.0.1:{server.port}/")
    bob.type("\r")
    ada.click("Ready")
    ada.wait_for("You can go down. The goal is 8 right", ".announcer")
    ada.check_access()
    if device is DESKTOP:
        ada.type(ROUTE)
    else:
        ada.swipe(SWIPES)
    bob.wait_for("Ada wins")
    bob.type(ROUTE.translate(KEYS))
    ada.wait_for(r"Race 1 is over. Ada wins in [\d.]+ s. You were 1st", ".announcer")
    ada.check_access()
    ada.click("More")
    ada.wait_for("Shortest route, 30 moves")
    ada.click("Close")
    ada.click("Replay")
    ada.wait_for("Ada wins .*Ada 0?[\\d.]+ s")
    ada.check_access()
    ada.click("Back")
    bob.wait_for("Race 1 is over")
    bob.type("\r")
    ada.click("Ready")
    ada.wait_for("Moves: 0")
    assert ada.page.evaluate("[scrollX, scrollY, visualViewport.scale]") == [0, 0, 1]


@pytest.mark.slow
def test_a_racer_who_is_always_ready_races_again_with_no_key(serve, tab):
    ada = tab().join(page_url(serve(*CLASSIC)))
    ada.click("Help")
    ada.field("Always ready").click()
    ada.wait_for("Moves: 0")
    ada.page.reload()
    ada.wait_for("Moves: 0")
    ada.type(ROUTE)
    ada.was_shown("Race 1 is over", ".announcer")
    assert "Waiting for you" not in ada.page.inner_text("body")
    assert ada.wait_for("Moves: 0")


def test_keys_go_by_position_and_shift_runs(serve, tab):
    ada = racing(tab(), page_url(serve(*CLASSIC)))
    ada.release_keys_at_once()
    russian = "new KeyboardEvent(type, {code: 'KeyS', key: 'ы'})"
    ada.page.evaluate(f"['keydown', 'keyup'].forEach((type) => dispatchEvent({russian}))")
    for key, moves in [
        ("Space", 1),
        ("j", 2),
        ("u", 1),
        ("Shift+ArrowDown", 4),
        ("r", 4),
        ("d", 6),
    ]:
        ada.wait_for("Moves: [1-9]")
        ada.page.keyboard.press(key)
        ada.wait_for(f"Moves: {moves} ")


def test_a_held_key_walks_on_and_the_buttons_run_and_undo(serve, tab):
    ada = racing(tab(PHONE), page_url(serve(*CLASSIC)))
    ada.page.keyboard.down("ArrowDown")
    ada.wait_for("Moves: 8 ")
    ada.page.keyboard.up("ArrowDown")
    lift_at_once = "({ target }) => target.dispatchEvent(new PointerEvent('pointerup'))"
    ada.page.evaluate(f"addEventListener('pointerdown', {lift_at_once})")
    for button, moves in [("Undo", 7), ("Up", 10), ("Run", 10), ("Right", 11)]:
        ada.button(button).tap()
        ada.wait_for(f"Moves: {moves} ")


@pytest.mark.slow
def test_a_step_shows_with_no_answer_and_a_lost_link_resumes(serve, tab, stack):
    relay = stack.enter_context(Relay(serve(*CLASSIC).port, delay=0.15))
    ada = racing(tab(), relay.url.replace("ws", "http"))
    ada.wait_for(r"ping ([3-9]|\d\d+)\d\d ms")
    relay.stall()
    ada.type(ROUTE[:2])
    ada.wait_for("Moves: 2")
    relay.refusing = True
    relay.cut()
    ada.wait_for("Connection lost")
    relay.refusing = False
    ada.wait_for("^(?!.*Connection lost)")
    ada.type(ROUTE[2:])
    ada.wait_for("Ada wins")


@pytest.mark.slow
def test_in_fog_a_reload_keeps_the_seat_and_leaving_gives_it_up(serve, tab):
    server = serve(*CLASSIC, "--fog", 1)
    watcher = tab().join(page_url(server), "", "Watch")
    ada = racing(tab(PHONE), page_url(server))
    watcher.wait_for("Without the host key")
    ada.type(ROUTE[:12])
    server.wait_for_steps(12)
    ada.page.reload()
    ada.wait_for("Moves: 12")
    ada.type(ROUTE[12:])
    watcher.wait_for("Ada wins")
    ada.click("Leave")
    server.wait_for("Ada left")
    assert server.log.count("starts with 1 racing") == 1


@pytest.mark.slow
def test_a_host_makes_a_room_shares_it_starts_and_kicks(serve, tab):
    server, host, name = serve("--password", "sésame"), tab(), "<img src=x>🙂"
    host.join(page_url(server), "Host").wait_for("needs a password. Ask the host")
    host.field("Password").fill("sésame")
    host.click("Make a room")
    host.field("Size").select_option("Other…")
    host.field("Other Size").fill("999x5")
    host.click("Make the room")
    host.wait_for("Size in a guest's room is at most 201x201")
    host.check_access()
    host.field("Other Size").fill("201x101")
    host.click("Make the room")
    host.wait_for(r"Room code \w{6}")
    link = "http://" + host.page.locator(".invitation-link").inner_text()
    assert link == host.page.url
    host.page.wait_for_function("() => document.querySelector('.qr').width < 100")
    guest = tab(PHONE).join(link, name)
    guest.field("Password").fill("sésame")
    guest.click("Race")
    host.button(name).wait_for()
    host.click("Start now")
    guest.wait_for("Moves: 0")
    host.click(name)
    host.click("Kick")
    guest.wait_for("The host removed you", ".home .error")
    assert host.page.locator("img").count() == 0


@pytest.mark.slow
def test_a_replay_has_a_page_with_a_scrub_bar(serve, tab):
    server, ada = serve(*CLASSIC), tab()
    racing(ada, page_url(server)).type(ROUTE)
    with ada.page.expect_request(re.compile("api/replays")) as asked:
        ada.click("Replay")
    viewer = tab()
    viewer.page.goto(asked.value.url.replace("api/replays", "replay"))
    viewer.button("Again").wait_for()
    viewer.click("Ada")
    viewer.wait_for("Ada: 30 moves")
    viewer.field("Time").fill("0")
    viewer.wait_for("Ada: 0 moves")
    viewer.page.goto(page_url(server, "/replay/nothing"))
    viewer.wait_for("There is no replay with that id. Check the link")
    viewer.join(page_url(server, "/room/AAAAAA")).wait_for("There is no room with that code")


@pytest.mark.slow
def test_under_tls(serve, tab, certificate):
    server = serve(*CLASSIC, "--tls-cert", certificate[0], "--tls-key", certificate[0])
    ada = racing(tab(ignore_https_errors=True), server.url.replace("ws", "http"))
    ada.type(ROUTE)
    ada.wait_for("Ada wins")


@pytest.mark.slow
def test_a_listed_room_plays_a_match_with_chat_and_the_role_passes_on(serve, tab):
    server, host, guest = serve(), tab(), tab(PHONE)
    host.page.goto(page_url(server))
    host.field("Name").fill("Host")
    host.click("Make a room")
    host.page.get_by_role("button", name="Sprint").click()
    host.field("List the room").check()
    host.click("Make the room")
    host.wait_for("Next: 21×15 maze")
    guest.page.goto(page_url(server))
    guest.field("Name").fill("Ada")
    guest.page.get_by_role("link", name=re.compile(r"^Room \w{6}")).click()
    guest.click("Chat", "One more?", "Close")
    host.was_shown("Ada: One more?", ".bubbles")
    host.click("Leave")
    host.click("Give up my seat")
    guest.was_shown("You are now the host", ".notice")
    guest.click("Options")
    guest.field("Match").select_option("Other…")
    guest.field("Other Match").fill("1")
    guest.page.get_by_text("More options").click()
    guest.field("Built-in maze").select_option("Classic")
    guest.field("Countdown").select_option("1 s")
    guest.check_access()
    guest.click("Apply")
    guest.wait_for("Next: round 1 of 1, the classic maze")
    guest.click("Ready")
    guest.wait_for("Moves: 0")
    guest.swipe(SWIPES)
    guest.wait_for("Ada wins the match Ada 1st 1 point")
    guest.check_access()
    guest.click("Bigger")
    guest.wait_for("Moves: 0")


@pytest.mark.slow
def test_letters_being_typed_do_not_steer_when_the_race_starts(serve, tab):
    ada = tab()
    server = serve(*CLASSIC)
    ada.join(page_url(server)).click("Chat")
    ada.field("Say something").click()
    with ada.clock_stopped():  # so that there is no pause in the word
        ada.page.keyboard.type("so")
        ada.page.get_by_text("Ready", exact=True).dispatch_event("click")
        ada.wait_for("Moves:", ".facts")
        ada.page.keyboard.type("sss")
    ada.type("S")
    ada.wait_for("You can go up, down. The goal is 8 right, 1 up")


@pytest.mark.slow
def test_gems_are_kept_through_a_reload_and_open_the_goal(serve, tab):
    server = serve(*CLASSIC, "--gems", 2, "--seed", 1, "--fog", 2)
    ada = tab().join(page_url(server))
    route = shortest_route(CourseFactory.of(RaceOptions(maze="classic", gems=2)).maze(1))
    ada.click("Ready")
    ada.wait_for("Gems: 0/2")
    ada.type(route[:-1])
    ada.wait_for("Gems: 2/2.*The goal is (1 right, 0|0 right, 1)")
    server.wait_for_steps(len(route) - 1)
    ada.page.reload()
    ada.wait_for("Gems: 2/2")
    ada.type(route[-1])
    ada.wait_for("is over")
    ada.click("More")
    ada.wait_for(f"Shortest route, {len(route)} steps")


@pytest.mark.slow
def test_a_rated_race_a_players_page_a_ghost_and_a_player_carried_to_a_phone(serve, tab, stack):
    server = serve(
        "--size", "3x9", "--start", "1,1", "--goal", "1,7", "--countdown", 0, "--min-players", 2
    )
    bob = stack.enter_context(
        Terminal("maze-client", "--host", server.url, "--name", "Bob", "--ready")
    )
    ada = tab().join(page_url(server))
    ada.wait_for("Next: .*, rated")
    ada.click("Ready")
    ada.wait_for("Moves: 0")
    ada.type("S" * 6)
    bob.wait_for("Ada wins")
    bob.type("S\x7f")
    bob.wait_for(r"Your rating so far is 1342 \(-158\)")
    ada.wait_for(r"Your rating so far is 1658 \(\+158\)")
    bob.type("y")
    phone = tab(PHONE)
    phone.page.goto(page_url(server, f"/#player={bob.wait_for('[0-9a-f]{32}')[0]}"))
    phone.button(re.compile("^Race as .?Bob")).click()
    phone.click("Daily maze")
    phone.wait_for("Gems: 0/5")
    assert "player" not in phone.page.url
    phone.click("Leave")
    phone.click("Give up my seat")
    phone.click("Leaderboard")  # it opens on the first table that has someone in it
    phone.wait_for(r"1 Ada 1658\? 1 1 2 Bob 1342\?")
    phone.click("You")
    phone.wait_for("Bob 1342 provisional")
    phone.check_access()
    phone.page.goto(phone.page.get_by_role("link", name="Watch replay").get_attribute("href"))
    phone.click("Race this run")
    phone.wait_for("Ada ghost")
    phone.swipe("S")
    phone.wait_for("(behind|beat|Level with) the ghost")
    phone.click("Options")
    phone.page.get_by_text("More options").click()
    phone.field("Ghost").select_option("None")
    phone.click("Apply")
    phone.wait_for("Next: 39×21 maze ")


@pytest.mark.slow
def test_a_long_name_wraps_in_the_leaderboard_and_its_figures_do_not(serve, tab):
    ada = tab(SMALL_PHONE)
    row = {"player": "a", "name": "W" * 16, "rating": 1658, "races": 1234, "wins": 567}
    board = {"people": [row | {"provisional": True, "place": 1}], "bots": []}
    ada.page.route("**/api/leaderboard?*", lambda route: route.fulfill(json=board))
    ada.page.goto(page_url(serve()))
    ada.click("Leaderboard")
    ada.click("People")
    ada.wait_for("1658")
    wrapped = """(cells) => cells.map((cell) => {
        const range = new Range();
        range.selectNodeContents(cell);
        return new Set([...range.getClientRects()].map(({ top }) => top)).size > 1;
    })"""
    assert ada.page.locator("td").evaluate_all(wrapped) == [False, True, False, False, False]


@pytest.mark.slow
def test_each_retry_has_the_same_maze_and_its_results_promise_a_new_one(serve, tab):
    ada = tab()
    ada.page.goto(page_url(serve()))
    ada.field("Name").fill("Ada")
    ada.click("Make a room")
    ada.field("Size").select_option("15 × 11")
    ada.page.get_by_text("More options").click()
    ada.field("Countdown").select_option("1 s")
    ada.click("Make the room")
    seeds = set()
    for button in ("Ready", "Retry with ghost", "Retry with ghost"):
        ada.click(button)
        ada.wait_for("You can go", ".announcer")
        ada.type("NESW")
        ada.wait_for("Moves: [1-9]")
        ada.click("More", "Stop", "End it for everyone")
        ada.wait_for("Next: 15×11 maze ")
        ada.click("More")
        seeds.add(ada.wait_for(r"Seed (\d+)")[1])
        ada.click("Close")
    assert len(seeds) == 1


@pytest.mark.slow
def test_a_change_to_the_daily_keeps_the_rest_of_the_course_shown(serve, tab):
    ada = tab().join(page_url(serve()), button="Make a room")
    ada.page.get_by_text("More options").click()
    ada.field("Daily maze").select_option("Today's")
    ada.click("Make the room")
    ada.click("Options")
    ada.field("Fog").select_option("See 5 tiles")
    ada.click("Apply")
    ada.wait_for("Next: 39×21 maze, loops, fog, 5 gems, 10 steps")


@pytest.mark.slow
def test_the_daily_line_to_share_shows_without_scrolling_on_small_screens(serve, tab):
    def add_the_line(socket):
        """To a short race, since the daily itself takes 20 s at its pace."""
        line = '"type":"summary","share":"Maze Race daily 2026-01-31: 21.4 s, 100% efficient"'
        server = socket.connect_to_server()
        server.on_message(lambda text: socket.send(text.replace('"type":"summary"', line)))

    ada = tab(SMALL_PHONE)
    ada.page.route_web_socket("**", add_the_line)
    racing(ada, page_url(serve(*CLASSIC))).type(ROUTE)
    ada.wait_for("efficient .*Copy the result")
    for width, height in [(320, 520), (667, 320), (844, 340)]:
        ada.page.set_viewport_size({"width": width, "height": height})
        assert ada.shows_all_of(".verdict-card button"), (width, height)
