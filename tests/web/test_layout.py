"""Every screen at every size: each row can be reached, nothing overlaps, and no text is small.

With SHOTS set to a folder, a picture of each is saved there.
"""

import os
from pathlib import Path

import pytest

from tests.web.made_up import CARD, Scenes, feed, made_up_replay

# Each run has some sizes of a phone or a computer, and some of a TV. The tightest come first.
RUNS = [
    pytest.param([(320, 568), (568, 320)], [(1280, 720)], id="tightest"),
    pytest.param(
        [(390, 664), (844, 390), (768, 1024), (1280, 720)],
        [(1920, 1080), (1024, 768), (320, 568), (568, 320)],
        id="others",
        marks=pytest.mark.slow,
    ),
]
LEAST_TV_WIDTH = 1024  # from here up, all of a TV's screen shows with no scrolling
CROWDS = (2, 8, 30)
CRASH = "crashed: AttributeError: 'View' object has no attribute 'neighbours', at line 14 of bot.py"
CHECK = (Path(__file__).parent / "layout.js").read_text("utf-8")
SHOTS = os.environ.get("SHOTS")
_PRESS = """async (name) => {
    const buttons = (document.querySelector("dialog") ?? document).querySelectorAll("button");
    [...buttons].find((each) => (each.ariaLabel ?? each.textContent) === name).click();
}"""


def screens_of_a_room(watching):
    for racers in (*CROWDS, 10) if watching else CROWDS:
        scenes = Scenes(racers, watching=watching)
        yield f"lobby of {racers}", scenes.lobby()
        yield f"race of {racers}", scenes.race()
        yield f"results of {racers}", scenes.results()
        yield f"podium of {racers}", scenes.results(5)
        if watching:
            yield f"fog of {racers}", scenes.race(fog=3)
    if watching:
        yield "podium of 12", Scenes(12, teams=2, watching=True).results(5)
        yield "final of 30", Scenes(30, watching=True).race(row={"out": CRASH})
    scenes = Scenes(8, watching=watching)
    yield "card", scenes.race(-600_000, round=CARD)
    yield "pick", scenes.picking()
    if not watching:
        yield "home early", scenes.home_early()
        yield "alone", Scenes(1).results(0, again=True, show_round=None, can_wait=None)
    for racers, teams in ((8, 2), (30, 4)):
        scenes = Scenes(racers, teams=teams, watching=watching)
        yield f"lobby of {teams} teams", scenes.lobby(can_change_team=True)
        yield f"race of {teams} teams", scenes.race(together=True, row={"gems": 5, "took": 1})
        yield f"results of {teams} teams", scenes.results()
        yield f"podium of {teams} teams", scenes.results(5)


class Inspector:
    def __init__(self, tab, kind):
        self.faults = {}
        self._page = tab.page
        self._kind = kind
        self._page.evaluate(CHECK + "; null")

    def resize(self, width, height):
        self._size = width, height
        self._page.set_viewport_size({"width": width, "height": height})

    def look_at(self, screen):
        name = f"{self._kind} {self._size[0]}x{self._size[1]} {screen}"
        shows_all = self._kind == "tv" and self._size[0] >= LEAST_TV_WIDTH
        if SHOTS:
            self._page.wait_for_timeout(50)
            self._page.screenshot(path=Path(SHOTS) / f"{name}.png")
        if faults := self._page.evaluate("(all) => layoutFaults(all)", shows_all):
            self.faults[name] = faults[:3]

    def look_in(self, name, part):
        """At what a button opens, once that has this part."""
        self._page.evaluate(_PRESS, name)
        self._page.wait_for_selector(part, state="attached")
        self.look_at(name)
        self._page.evaluate(_PRESS, "Close" if part.startswith("dialog") else "Back")


@pytest.mark.parametrize(("sizes", "tv_sizes"), RUNS)
def test_every_screen_at_every_size(fed, fed_tv, sizes, tv_sizes):
    phone, tv = fed, fed_tv
    on_phone, on_tv = Inspector(phone, "phone"), Inspector(tv, "tv")
    phone.page.route("**/api/replays/abc", lambda route: route.fulfill(json=made_up_replay()))
    for size in sizes:
        on_phone.resize(*size)
        for screen, messages in screens_of_a_room(watching=False):
            feed(phone, *messages)
            on_phone.look_at(screen)
        for name in ("More", "Chat", "Invite", "Help", "Leave"):
            on_phone.look_in(name, "dialog")
        on_phone.look_in("Me", "dialog form")
        on_phone.look_in("Options", "dialog form")
        on_phone.look_in("Replay", ".replay")
        phone.click("Leave", "Give up my seat")
        on_phone.look_at("first screen")
        on_phone.look_in("Make a room", "dialog form")
        on_phone.look_in("Party in teams", "dialog")
        on_phone.look_in("Leaderboard", "dialog h3")
        phone.click("Race")
    for size in tv_sizes:
        on_tv.resize(*size)
        for screen, messages in screens_of_a_room(watching=True):
            feed(tv, *messages)
            on_tv.look_at(screen)
    faults = on_phone.faults | on_tv.faults
    assert not faults, "\n".join(f"{screen}: {found}" for screen, found in faults.items())
