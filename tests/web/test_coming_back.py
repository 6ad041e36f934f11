"""Closing a tab, opening a second, changing device, and a server that has restarted."""

import re

import pytest

from tests.support.browser import CLASSIC, PHONE, ROUTE, page_url, racing
from tests.support.redis import reserved_port
from tests.support.relay import Relay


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
    watcher.wait_for("Ada wins")
    assert watcher.page.locator(".racer").count() == 1


@pytest.mark.slow
def test_a_reload_tries_again_when_its_first_connection_fails(serve, tab):
    ada = racing(tab(), page_url(serve(*CLASSIC)))
    ada.type(ROUTE[:3])
    ada.wait_for("Moves: 3")
    ada.page.add_init_script("""
        let tries = 0;
        window.WebSocket = new Proxy(WebSocket, {
            construct: (Real, [url, protocol]) => new Real(tries++ ? url : `${url}no`, protocol),
        });""")
    ada.page.reload()
    assert ada.wait_for("Moves: 3 .*Ada you")


def test_a_second_tab_is_told_that_it_is_unrated_and_can_take_the_seat_over(serve, tab):
    server = serve(*CLASSIC)
    first = racing(tab(), page_url(server))
    first.type(ROUTE[:3])
    first.wait_for("Moves: 3")
    second = tab(beside=first).join(page_url(server))
    second.wait_for("Second seat: unrated")
    second.button(re.compile("^Take over")).click()
    first.wait_for("Carry on there", "#join-error")
    second.wait_for("Moves: 3")
    assert "Ada 2" not in second.wait_for("Ada you.*").string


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
    host.wait_for("Keen not yet.*Rude watching")
    host.click("Rude")
    host.click("Kick")
    rude.wait_for("The host removed you", "#join-error")
    rude.field("Name").fill("Host")
    rude.click("Watch")
    rude.wait_for("removed you", "#join-error")
    assert "watching" not in host.page.inner_text("#standings")


@pytest.mark.slow
def test_a_players_link_asks_names_both_and_keeps_a_way_back(serve, tab):
    server = serve(*CLASSIC)
    ada, bob = tab(), tab(PHONE)
    for each, name in ((ada, "Ada"), (bob, "Bob")):
        racing(each, page_url(server), name).type(ROUTE)
        each.wait_for("is over")
        each.click("Leave")
    secret = ada.page.evaluate("Object.values(localStorage).find((v) => /^[0-9a-f]{32}$/.test(v))")
    bob.page.goto(page_url(server, f"/#player={secret[:-3]}"))
    bob.wait_for("no player by that link, so nothing was changed")
    bob.page.goto(page_url(server, f"/#player={secret}."))
    bob.wait_for("Race as .?Ada.*races as .?Bob.? now", "#dialog")
    bob.check_access()
    bob.button(re.compile("^Race as")).click()
    assert bob.field("Name").input_value() == "Ada"
    bob.click("Leaderboard")
    bob.click("You")
    bob.click("Switch back to Bob")
    assert bob.field("Name").input_value() == "Bob"


@pytest.mark.slow
def test_a_made_up_name_is_remembered(serve, tab):
    server = serve()
    nameless = tab().join(page_url(server), "")
    name = nameless.wait_for(r"(\w+ \w+) you", "#standings")[1]
    nameless.click("Leave")
    nameless.page.reload()
    assert nameless.field("Name").input_value() == name


@pytest.mark.slow
def test_after_a_crash_the_page_says_what_was_lost(serve, tab, stack):
    port = stack.enter_context(reserved_port())
    server = serve("--port", port)
    ada, bob = tab().join(page_url(server)), tab().join(page_url(server), "Bob", "Make a room")
    bob.click("Make the room")
    for each in (ada, bob):
        each.wait_for("Friends can join")
    server.process.kill()
    ada.wait_for("Connection lost")
    serve("--port", port)
    assert ada.was_shown("server has restarted.*lost", "#notice")
    assert bob.wait_for("server has restarted.*lost", "#join-error")


@pytest.mark.slow
def test_taps_made_while_disconnected_are_not_played_later(serve, tab, stack):
    relay = stack.enter_context(Relay(serve(*CLASSIC).port))
    ada = racing(tab(PHONE), relay.url.replace("ws", "http"))
    relay.refusing = True
    relay.cut()
    ada.wait_for("Connection lost")
    ada.button("Down").tap()
    relay.refusing = False
    ada.wait_for("Reach the star")
    ada.type("S")
    ada.wait_for("Moves: 1 ")
    ada.page.wait_for_timeout(200)
    assert "Moves: 1" in ada.page.inner_text("#facts")


@pytest.mark.slow
def test_the_daily_says_what_counts_and_a_closed_tab_is_offered_its_try_back(serve, tab):
    server = serve()
    first = tab(PHONE).join(page_url(server), button="Daily maze")
    first.was_shown("Only your first try", "#notice")
    first.wait_for("Gems: 0/5")
    link = first.page.url
    first.page.close()
    again = tab(beside=first)
    again.page.goto(page_url(server))
    again.button(re.compile("^Back to room")).click()
    again.wait_for("Gems: 0/5")
    assert (again.page.url, again.page.locator(".racer").count()) == (link, 1)
