"""Closing a tab, opening a second, changing device, and a server that has restarted."""

import json
import re

import pytest

from tests.support.browser import CLASSIC, PHONE, ROUTE, page_url, racing
from tests.support.redis import reserved_port
from tests.support.relay import Relay

HOLD_BACK_MESSAGES = """
window.heldBack = [];
window.letThrough = () => { heldBack.forEach((hand) => hand()); heldBack = null; };
const { set } = Object.getOwnPropertyDescriptor(WebSocket.prototype, "onmessage");
Object.defineProperty(WebSocket.prototype, "onmessage", { set(take) {
    set.call(this, take && ((event) => heldBack ? heldBack.push(() => take(event)) : take(event)));
} });"""


@pytest.mark.slow
def test_a_closed_tab_comes_back_to_its_seat_in_the_middle_of_a_race(serve, tab):
    server = serve(*CLASSIC)
    first = racing(tab(), page_url(server))
    first.type(ROUTE[:12])
    first.wait_for("Moves: 12")
    watcher = tab().join(page_url(server), "", "Watch")
    watcher.wait_for(r"Ada.* 40%")
    first.page.close()
    watcher.wait_for("Ada away")
    again = tab(beside=first)
    again.page.goto(page_url(server))
    assert again.field("Name").input_value() == "Ada"
    again.click("Race")
    again.wait_for("Moves: 12")
    again.type(ROUTE[12:])
    watcher.wait_for("Ada wins", ".verdict")
    assert watcher.page.locator(".racer").count() == 1


@pytest.mark.slow
def test_a_reload_tries_again_when_its_first_connection_fails(serve, tab):
    server = serve(*CLASSIC)
    ada = racing(tab(), page_url(server))
    ada.type(ROUTE[:3])
    server.wait_for_steps(3)
    ada.page.add_init_script("""
        let tries = 0;
        window.WebSocket = new Proxy(WebSocket, {
            construct: (Real, [url, protocol]) => new Real(tries++ ? url : `${url}no`, protocol),
        });""")
    ada.page.reload()
    assert ada.wait_for("Moves: 3 .*Ada you")


def hellos_of(tab):
    """A list that gains each `hello` that this tab sends."""
    hellos = []

    def keep(text):
        if '"hello"' in text:
            hellos.append(json.loads(text))

    tab.page.on("websocket", lambda socket: socket.on("framesent", keep))
    return hellos


@pytest.mark.slow
def test_a_second_tab_takes_the_seat_under_its_name_and_is_another_person_otherwise(serve, tab):
    server = serve(*CLASSIC)
    first = racing(tab(), page_url(server))
    first.type(ROUTE[:3])
    server.wait_for_steps(3)
    second = tab(beside=first).join(page_url(server))
    second.wait_for("Moves: 3 .*Ada you")
    first.click("Take it back")
    first.wait_for("Moves: 3 .*Ada you")
    second.wait_for("taken over from another tab", ".home .error")
    second.field("Name").fill("Bob")
    second.click("Race")
    second.wait_for("Moves: 0 .*Bob you")
    first.wait_for("Ada you.*Bob", ".standings")
    assert first.page.locator(".racer").count() == 2
    third = tab(beside=first)
    third.page.goto(page_url(server))
    assert third.field("Name").input_value() == "Ada"  # or Race would rename Ada everywhere


def test_a_second_tap_on_race_while_the_page_rejoins_keeps_the_seat(serve, tab):
    server = serve(*CLASSIC)
    ada = racing(tab(PHONE), page_url(server))
    ada.type(ROUTE[:3])
    server.wait_for_steps(3)
    ada.page.add_init_script(HOLD_BACK_MESSAGES)
    hellos = hellos_of(ada)
    ada.page.reload()
    ada.page.wait_for_function("() => heldBack.length")
    ada.click("Race", "Race")
    ada.page.evaluate("document.querySelector('form').requestSubmit(); letThrough()")
    ada.wait_for("Moves: 3 ")
    ada.type(ROUTE[3:])
    ada.wait_for("Ada wins")
    assert (len(hellos), "Ada left" in server.log) == (1, False)


@pytest.mark.slow
def test_a_host_is_asked_before_leaving_and_gets_back_into_a_locked_room(serve, tab):
    ada = tab(PHONE).join(page_url(serve()), button="Make a room")
    ada.field("Lock the room").check()
    ada.click("Make the room")
    code = ada.wait_for(r"Room code (\w{6})")[1]
    link = ada.page.url
    ada.click("Leave")
    ada.click("Give up my seat")
    ada.page.get_by_text("I have a code").click()
    ada.field("Room code").fill(f"{link}).")
    ada.click("Race")
    assert ada.wait_for(f"Room code {code}.*Ada you · host")


@pytest.mark.slow
def test_a_watcher_joins_the_race_and_the_host_sees_and_kicks_watchers(serve, tab):
    host = tab().join(page_url(serve()), "Host", "Make a room")
    host.click("Make the room")
    host.wait_for("Room code")
    keen, rude = (tab().join(f"{host.page.url}/", name, "Watch") for name in ("Keen", "Rude"))
    keen.click("Join the race")
    host.wait_for("Keen Rude watching")
    host.click("Rude")
    host.click("Kick")
    rude.wait_for("The host removed you", ".home .error")
    rude.field("Name").fill("Host")
    rude.click("Watch")
    rude.wait_for("removed you", ".home .error")
    assert "watching" not in host.page.inner_text(".standings")


@pytest.mark.slow
def test_after_a_change_of_player_no_tab_pairs_the_new_secret_with_the_old_name(serve, tab):
    server = serve(*CLASSIC)
    url, ann, bob = page_url(server), tab(), tab(PHONE)
    for each, name in ((ann, "Ann"), (bob, "Bob")):
        racing(each, url, name).type(ROUTE)
        each.wait_for("is over")
        if each is ann:
            ann.click("Leave")
    anns, bobs = (each.page.evaluate("localStorage['maze.secret']") for each in (ann, bob))
    waiting, linked = tab(beside=bob), tab(beside=bob)
    waiting.page.goto(url)
    assert waiting.field("Name").input_value() == "Bob"
    linked.page.goto(f"{url}#player={anns[:-3]}")
    linked.wait_for("no player by that link, so nothing was changed")
    linked.page.goto(f"{url}#player={anns}.")
    linked.wait_for("Race as Ann.*races as Bob now", "dialog")
    linked.click("Race as Ann")
    assert linked.field("Name").input_value() == "Ann"

    by_bob, by_waiting = hellos_of(bob), hellos_of(waiting)
    bob.page.reload()
    bob.wait_for("Bob you")
    waiting.click("Race")
    waiting.wait_for("Ann you")
    linked.click("Leaderboard", "You", "Switch back to Bob")
    assert linked.field("Name").input_value() == "Bob"
    waiting.page.reload()
    waiting.wait_for("Ann you")
    assert {(hello["secret"], hello["name"]) for hello in by_bob} == {(bobs, "Bob")}
    assert {(hello["secret"], hello["name"]) for hello in by_waiting} == {(anns, "")}


@pytest.mark.slow
def test_a_made_up_name_is_shown_but_never_sent_or_stored_as_typed(plain_server, tab):
    nameless = tab()
    hellos = hellos_of(nameless)
    nameless.join(page_url(plain_server), "")
    name = nameless.wait_for(r"(\w+ \w+) you", ".standings")[1]
    nameless.click("Me")
    nameless.field("teal").check()
    nameless.click("That's me", "Leave")
    nameless.page.reload()
    assert nameless.field("Name").input_value() == name
    nameless.click("Race")
    nameless.wait_for(f"{name} you")
    assert [hello["name"] for hello in hellos] == ["", ""]
    assert nameless.page.evaluate("localStorage['maze.name']") is None


def test_a_phone_and_a_tv_come_back_after_a_crash_with_the_same_points(serve, tab, stack, tmp_path):
    port = stack.enter_context(reserved_port())
    options = (*CLASSIC, "--port", port, "--data", tmp_path, "--match", 3)
    server = serve(*options)
    ada, tv = racing(tab(PHONE), page_url(server)), tab()
    tv.page.goto(page_url(server, "/tv"))
    tv.wait_for("Ada")
    ada.type(ROUTE)
    for each in (ada, tv):
        each.wait_for("Round 1 of 3 is over")
    server.process.kill()
    for each in (ada, tv):
        each.wait_for("Connection lost")
    serve(*options)
    ada.was_shown("server has restarted. Your room and your points are as they were", ".notice")
    for each in (ada, tv):
        assert each.wait_for("^(?!.*Connection lost).*Ada .*1 pt .*Next: round 2 of 3")


@pytest.mark.slow
def test_taps_made_while_disconnected_are_not_played_later(serve, tab, stack):
    relay = stack.enter_context(Relay(serve(*CLASSIC).port))
    ada = racing(tab(PHONE), relay.url.replace("ws", "http"))
    relay.refusing = True
    relay.cut()
    ada.wait_for("Connection lost")
    ada.button("Down").tap()
    relay.refusing = False
    ada.wait_for("^(?!.*Connection lost)")
    ada.type("S")
    ada.wait_for("Moves: 1 ")
    ada.page.wait_for_timeout(200)
    assert "Moves: 1" in ada.page.inner_text(".facts")


@pytest.mark.slow
def test_the_daily_says_what_counts_and_a_closed_tab_is_offered_its_try_back(serve, tab):
    server = serve()
    first = tab(PHONE).join(page_url(server), button="Daily maze")
    first.was_shown("your one try for the day", ".notice")
    first.wait_for("Gems: 0/5")
    link = first.page.url
    first.page.close()
    again = tab(beside=first)
    again.page.goto(page_url(server))
    again.button(re.compile("^Back to room")).click()
    again.wait_for("Gems: 0/5")
    assert (again.page.url, again.page.locator(".racer").count()) == (link, 1)
