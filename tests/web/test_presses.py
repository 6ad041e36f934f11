"""A press does what it was meant to, and what was typed is kept."""

import pytest

from tests.support.browser import CLASSIC, PHONE, ROUTE, page_url, racing
from tests.support.servers import HOUR_MS


@pytest.mark.slow
def test_the_pad_stays_under_the_finger_that_finishes_a_race(serve, tab):
    ada = racing(tab(PHONE), page_url(serve(*CLASSIC)))
    ada.type(ROUTE[:-1])
    ada.wait_for("Moves: 29")
    up, touch = ada.button("Up").bounding_box(), ada.context.new_cdp_session(ada.page)
    finger = [{"x": up["x"] + 20, "y": up["y"] + 20}]
    touch.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": finger})
    ada.wait_for("Race 1 is over")
    assert (ada.button("Up").is_visible(), ada.button("Ready").is_visible()) == (True, False)
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    ada.button("Ready").wait_for()
    assert ada.button("Ready").get_attribute("aria-pressed") == "false"


@pytest.mark.slow
def test_no_button_moves_when_a_host_is_ready_or_has_finished(serve, tab):
    server = serve(*CLASSIC, "--host-key", "key", "--hold")
    bob, ada = tab().join(page_url(server), "Bob"), tab()
    ada.page.goto(page_url(server))
    ada.page.get_by_text("I have a code").click()
    ada.field("Host key").fill("key")
    ada.click("Race")
    ada.wait_for("Bob not yet")

    def places():
        names = ("Ready", "Replay", "Options", "Start now", "Stop")
        return [ada.button(name).bounding_box() for name in names]

    before = places()
    ada.click("Ready")
    bob.wait_for("✓ ready")
    assert places() == before
    ada.click("Start now")
    ada.wait_for("Moves: 0")
    ada.type(ROUTE)
    ada.wait_for(r"wins ·")
    assert places() == before


@pytest.mark.slow
def test_a_slow_swipe_from_the_standings_steers(serve, tab):
    ada = racing(tab(PHONE), page_url(serve(*CLASSIC)))
    box, touch = (
        ada.page.locator("#standings").bounding_box(),
        ada.context.new_cdp_session(ada.page),
    )
    for kind, far in [("touchStart", 0), *(("touchMove", far) for far in range(2, 62, 2))]:
        points = [{"x": box["x"] + 150, "y": box["y"] + 5 + far}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    assert ada.wait_for("Moves: 4")


def test_chat_keeps_the_focus_a_refused_line_and_joined_emoji(serve, tab):
    server = serve(*CLASSIC, limits={"maze_server.people.chat._IN_MS": HOUR_MS})
    ada = tab().join(page_url(server), "👩‍🚀 Ada")
    ada.field("Say something").click()
    for line in range(20):
        ada.page.keyboard.insert_text(f"می‌روم {line}")
        ada.page.keyboard.press("Enter")
        ada.page.wait_for_function(
            "([log, box, n]) => log.children.length > n || box.value",
            arg=[*map(ada.page.query_selector, ("#chat-log", "#chat-text")), line],
        )
        if kept := ada.field("Say something").input_value():
            break
    assert kept == f"می‌روم {line}"
    assert "👩‍🚀 Ada: می‌روم 1" in ada.page.inner_text("#chat-log")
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
    ada.wait_for("at most 201x201", "#dialog")
    ada.field("Other Size").fill("11x11")
    ada.page.evaluate("document.getElementById('start').click()")
    ada.wait_for("Moves: 0|Gems|of 1")
    ada.click("Leave")
    ada.click("End it for everyone")
    ada.click("Options")
    ada.click("Apply")
    assert ada.wait_for("Next: 11×11 prim, fog 5")


@pytest.mark.slow
def test_the_password_prompt_goes_on_with_what_was_asked_for(serve, tab):
    ada = tab(PHONE).join(page_url(serve("--password", "open")), button="Daily maze")
    ada.field("Password").fill("open")
    ada.click("Race")
    assert ada.wait_for("Gems: 0/5")
