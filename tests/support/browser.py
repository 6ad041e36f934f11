"""The page in the system's Chromium, as a desktop or as a touch phone."""

import re
import shutil
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

from maze_shared.mazes.grid import HEADINGS
from tests.support.programs import skip_or_fail
from tests.support.servers import PATIENCE

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
ARROWS = {"N": "ArrowUp", "E": "ArrowRight", "S": "ArrowDown", "W": "ArrowLeft"}
DESKTOP = {"viewport": {"width": 1280, "height": 720}}
PHONE = {
    "viewport": {"width": 390, "height": 664},
    "has_touch": True,
    "is_mobile": True,
}
SMALL_PHONE = PHONE | {"viewport": {"width": 320, "height": 520}}
CLASSIC = ("--maze", "classic", "--countdown", 0, "--speed", 100)
ROUTE = "SSSSEENNNEESSSSSSSEEEENNNNNNNN"
SWIPES = "SENESSE"  # one for each junction on that route, all made early
# Browsers trust loopback as they do TLS. By this name, a page is as it is on a plain network.
LAN_NAME = "maze.test"
_SHARE_IN_VIEW = """(part) => new Promise((done) =>
    new IntersectionObserver(([seen]) => done(seen.intersectionRatio)).observe(part))"""
_FLAGS = [
    "--disable-gpu",
    f"--host-resolver-rules=MAP {LAN_NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextmanager
def chromium():
    # The headless shell is the same browser with no windows, and opens a tab much sooner.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        skip_or_fail("Chromium is not installed, so the page is not tested")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_FLAGS)
        try:
            yield browser
        finally:
            browser.close()


def page_url(server, path="/"):
    return f"http://{LAN_NAME}:{server.port}{path}"


def racing(tab, url, name="Ada"):
    tab.join(url, name).click("Ready")
    tab.wait_for("Moves: 0")
    return tab


class Tab:
    """A page of its own browser profile, unless it is `beside` another.

    Anything that it logs as an error is kept in `faults`.
    """

    def __init__(self, browser, device=DESKTOP, beside=None, **options):
        self.context = beside.context if beside else browser.new_context(**device | options)
        self.context.set_default_timeout(PATIENCE * 1000)
        self.page = self.context.new_page()
        self.faults = []
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on("console", self._note)

    def _note(self, message):
        network = (
            "Failed to load resource" in message.text or "WebSocket connection" in message.text
        )
        if message.type == "error" and not network:
            self.faults.append(message.text)

    def join(self, url, name="Ada", button="Race"):
        self.page.goto(url)
        self.field("Name").fill(name)
        self.click(button)
        return self

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def click(self, name):
        self.button(name).click()

    def wait_for(self, pattern, where="body"):
        """Wait until the text that is shown matches, with each run of white space as one space."""
        deadline = time.monotonic() + PATIENCE
        while True:
            text = " ".join(self.page.inner_text(where).split()) + " "
            if match := re.search(pattern, text):
                return match
            assert time.monotonic() < deadline, f"never saw {pattern!r}: {text}"
            time.sleep(0.06)

    def type(self, steps):
        for step in steps:
            self.page.keyboard.press(ARROWS.get(step, "u"))

    def swipe(self, steps):
        touch = self.context.new_cdp_session(self.page)
        for step in steps:
            dx, dy = HEADINGS[step]
            for kind, far in (("touchStart", 0), ("touchMove", 30), ("touchMove", 60)):
                points = [{"x": 160 + dx * far, "y": 200 + dy * far}]
                touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
            touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def shows_all_of(self, selector):
        """Whether the first such element is in the window, and no scrolling box cuts it off."""
        return self.page.locator(selector).first.evaluate(_SHARE_IN_VIEW) > 0.98

    def check_access(self):
        """Nothing that axe-core objects to, and nothing wider than the window."""
        if not AXE.exists():
            skip_or_fail("axe-core is not installed (npm install), so access is not tested")
        self.page.evaluate(AXE.read_text("utf-8"))
        found = self.page.evaluate("axe.run()")["violations"]
        assert not found, [(each["id"], each["nodes"][0]["failureSummary"]) for each in found]
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "too wide"
