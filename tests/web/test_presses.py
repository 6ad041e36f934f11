"""A press does what it was meant to, and what was typed is kept."""

import time

import pytest

from maze_shared.protocol import messages as m
from tests.support.browser import CLASSIC, PHONE, page_url, racing
from tests.support.servers import HOUR_MS
from tests.web.made_up import Scenes, feed, sent, watch_made_up


def tap(tab, box, at_seconds):
    """At a time of the test's choosing, so that a slow machine cannot part a double tap."""
    touch = tab.context.new_cdp_session(tab.page)
    finger = [{"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}]
    for kind, points in (("touchStart", finger), ("touchEnd", [])):
        event = {"type": kind, "touchPoints": points, "timestamp": at_seconds}
        touch.send("Input.dispatchTouchEvent", event)


def test_the_second_half_of_a_double_tap_lands_on_nothing(plain_server, tab):
    ada = watch_made_up(tab(PHONE), page_url(plain_server))
    ada.click("Make a room")
    ada.button("Make the room").wait_for()
    spot, now = ada.button("Make the room").bounding_box(), time.time() + 1
    tap(ada, spot, now)
    feed(ada, *Scenes(2).lobby())
    tap(ada, spot, now + 0.35)
    tap(ada, spot, now + 2)  # and this shows that Ready was under it
    ada.page.wait_for_function("() => sent.length > 1")
    feed(ada)
    assert [message["type"] for message in sent(ada)] == ["hello", "ready"]


def test_a_tap_too_many_on_the_pad_does_not_land_on_ready(fed):
    feed(fed, *Scenes(2).race())
    spot, now = fed.button("Down").bounding_box(), time.time() + 1
    tap(fed, spot, now)
    feed(fed, *Scenes(2).results())
    sent(fed)
    tap(fed, spot, now + 0.8)
    tap(fed, spot, now + 3)
    fed.page.wait_for_function("() => sent.length")
    feed(fed)
    assert [message["type"] for message in sent(fed)] == ["ready"]


def test_notices_take_turns_in_front_of_a_dialog(fed):
    fed.click("More")
    feed(fed, m.Notice("You are now the host."), m.Notice("The lock has lapsed."))
    fed.was_shown("now the host", ".notice")
    assert fed.wait_for("The lock has lapsed", "dialog .notice")


def test_back_asks_first_in_a_race_and_the_phone_stays_awake_until_it_leaves(fed):
    feed(fed, *Scenes(2).race())
    fed.page.evaluate("history.back()")
    fed.click("Keep racing")
    assert fed.page.evaluate("locks") == 1
    fed.page.evaluate("history.back()")
    fed.click("Give up my seat")
    fed.wait_for("Start a party")
    assert fed.page.evaluate("[locks, document.querySelectorAll('main').length]") == [0, 1]
    fed.click("Race")


def test_the_servers_question_comes_before_a_start_and_starting_over_asks(fed):
    feed(fed, *Scenes(2).lobby(ask="On your own?", can_restart=True))
    fed.wait_for("counts for your month")
    fed.click("Ready")
    fed.wait_for("On your own", "dialog")
    fed.click("Not yet", "Start now", "Start", "More", "Start over")
    assert sent(fed) == [{"type": "start"}]
    fed.click("Start over")
    assert sent(fed) == [{"type": "new_match"}]


def test_taking_a_seat_over_asks_and_a_kick_says_whom_else_it_takes(fed):
    def twin(id, name, of):
        return m.Player(id, name, False, False, True, 0, twin=of, host=id == 1 or None)

    feed(fed, *Scenes(4).lobby(), m.Players([twin(1, "Kit", 2), twin(3, "Sam", 4)], []))
    fed.click("Sam")
    fed.wait_for("Kick all on their device")
    fed.page.get_by_role("button", name="Take over").click()
    assert fed.wait_for("You give this seat up", "dialog")


def test_the_podium_keeps_its_teams_and_starting_over_drops_their_points(fed):
    scenes = Scenes(2, teams=2)
    feed(
        fed, *scenes.results(5), m.Players([m.Player(2, "Max", False, False, True, 0, team=1)], [])
    )
    fed.wait_for("^[^ ]+ Max", ".standings")  # with the leading team, as it was
    feed(fed, *scenes.results(2), m.Lobby(1, settings={"teams": 2}, match=m.MatchTable(1, 5, [])))
    assert fed.wait_for("Circles 1 racer", ".team-table")


def test_a_profile_that_a_race_interrupts_is_sent_when_it_is_over(fed):
    fed.click("Me")
    fed.field("dragon").check()
    fed.field("Your name").fill("Zoe")
    feed(fed, *Scenes(2).race())
    fed.was_shown("What you chose is kept", ".notice")
    assert sent(fed) == []
    feed(fed, *Scenes(2).results())
    assert sent(fed) == [{"type": "profile", "name": "Zoe", "colour": 1, "character": 11}]


def test_a_partys_options_show_only_what_it_takes(fed):
    fed.click("Options")
    fed.wait_for("^Options Close Pace", "dialog")
    fed.field("Party").uncheck()
    fed.field("Fog").select_option("See 5 tiles")
    fed.field("Party").check()
    fed.field("Lock the room").check()
    fed.click("Apply")
    assert sent(fed) == [{"type": "configure", "settings": {"locked": True}}]


def test_ready_keeps_its_place_whatever_is_said_above_it(fed):
    before = fed.button("Ready").bounding_box()
    for messages in (Scenes(8).results(can_wait=None), Scenes(8).results(5, again=True)):
        feed(fed, *messages)
        assert fed.button("Ready").bounding_box() == before


@pytest.mark.slow
def test_a_slow_swipe_from_the_standings_steers(serve, tab):
    ada = racing(tab(PHONE), page_url(serve(*CLASSIC)))
    box, touch = (
        ada.page.locator(".standings").bounding_box(),
        ada.context.new_cdp_session(ada.page),
    )
    for kind, far in [("touchStart", 0), *(("touchMove", far) for far in range(2, 62, 2))]:
        points = [{"x": box["x"] + 150, "y": box["y"] + 5 + far}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    assert ada.wait_for("Moves: 4")


@pytest.mark.slow
def test_chat_keeps_the_focus_a_refused_line_and_joined_emoji(serve, tab):
    server = serve(*CLASSIC, limits={"maze_server.people.chat._IN_MS": HOUR_MS})
    ada = tab().join(page_url(server), "👩‍🚀 Ada")
    ada.click("Chat")
    ada.field("Say something").click()
    for line in range(20):
        ada.page.keyboard.insert_text(f"می‌روم {line}")
        ada.page.keyboard.press("Enter")
        ada.page.wait_for_function(
            "([log, box, n]) => log.children.length > n || box.value",
            arg=[*map(ada.page.query_selector, (".chat-log", ".chat input")), line],
        )
        if kept := ada.field("Say something").input_value():
            break
    assert kept == f"می‌روم {line}"
    assert "👩‍🚀 Ada: می‌روم 1" in ada.page.inner_text(".chat-log")
    ada.click("Close")
    assert ada.button("Ready").get_attribute("aria-pressed") == "false"


@pytest.mark.slow
def test_options_keep_their_edits_through_a_refusal_and_a_race(serve, tab):
    ada = tab().join(page_url(serve()), button="Make a room")
    ada.click("Make the room")
    ada.click("Options")
    ada.field("Fog").select_option("See 5 tiles")
    ada.field("Size").select_option("Other…")
    ada.field("Other Size").fill("999x5")
    ada.click("Apply")
    ada.wait_for("at most 201x201", "dialog")
    ada.field("Other Size").fill("11x11")
    ada.page.get_by_text("Start now").dispatch_event("click")
    ada.wait_for("Moves: 0|Gems|of 1")
    ada.click("Leave")
    ada.click("End it for everyone")
    ada.click("Options")
    ada.click("Apply")
    assert ada.wait_for("Next: 11×11 maze, fog")


@pytest.mark.slow
def test_the_password_prompt_goes_on_with_what_was_asked_for(serve, tab):
    ada = tab(PHONE).join(page_url(serve("--password", "open")), button="Daily maze")
    ada.field("Password").fill("open")
    ada.click("Race")
    assert ada.wait_for("Gems: 0/5")
