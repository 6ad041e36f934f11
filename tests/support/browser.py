"""The page in the system's Chromium, as a desktop or as a touch phone."""

import re
import shutil
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Error, sync_playwright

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
# Each key comes up as it goes down. Over 200 ms between the two would make it a held key.
_TYPE = """(keys) => keys.forEach(([key, code]) => ["keydown", "keyup"].forEach((type) =>
    document.activeElement.dispatchEvent(
        new KeyboardEvent(type, { key, code, bubbles: true, cancelable: true }))))"""
_RELEASE_KEYS_AT_ONCE = """() => addEventListener("keydown", ({ key, code }) =>
    dispatchEvent(new KeyboardEvent("keyup", { key, code })))"""
_TEXT_ONCE_CHANGED = """async ([where, before]) => {
    const text = () => document.querySelector(where)?.innerText ?? "";
    for (let tries = 0; tries < 25 && text() === before; tries++)
        await new Promise((done) => setTimeout(done, 40));
    return text();
}"""
# Contrast is judged by what is painted, and a test may have turned painting off.
_VIOLATIONS = """async () => {
    const { style } = document.documentElement;
    const { opacity } = style;
    style.opacity = "";
    const { violations } = await axe.run({ resultTypes: ["violations"] });
    style.opacity = opacity;
    return violations;
}"""
PASSING_PARTS = (".announcer", ".bubbles", ".moment", ".notice")
_KEEP_PASSING_TEXT = f"""{{
    window.passingText = Object.fromEntries({list(PASSING_PARTS)}.map((where) => [where, []]));
    const keep = ({{ target }}) => Object.entries(passingText).forEach(([where, texts]) => {{
        if (target.matches?.(where)) texts.push(target.innerText);
    }});
    new MutationObserver((changes) => changes.forEach(keep))
        .observe(document, {{ childList: true, subtree: true }});
}}"""
_FLAGS = [
    "--disable-gpu",
    f"--host-resolver-rules=MAP {LAN_NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextmanager
def chromium(*flags):
    # The headless shell is the same browser with no windows, and opens a tab much sooner.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        skip_or_fail("Chromium is not installed, so the page is not tested")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=[*_FLAGS, *flags])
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


def _on_one_line(text):
    return " ".join(text.split()) + " "


class Tab:
    """A page of its own browser profile, unless it is `beside` another.

    Anything that it logs as an error is kept in `faults`.
    """

    def __init__(self, browser, device=DESKTOP, beside=None, **options):
        self.context = beside.context if beside else browser.new_context(**device | options)
        self.context.set_default_timeout(PATIENCE * 1000)
        self.page = self.context.new_page()
        self.page.add_init_script(_KEEP_PASSING_TEXT)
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
        """In the dialog, if one is open."""
        is_in_reach = self.page.locator("dialog *, body:not(:has(dialog)) *")
        return self.page.get_by_role("button", name=name, exact=True).and_(is_in_reach)

    def click(self, *names):
        """Each in turn. The mouse comes from afar, or two in one spot would be a double click."""
        for name in names:
            self.page.mouse.move(0, 0)
            self.button(name).click()

    def wait_for(self, pattern, where="body"):
        """Wait until the text that is shown matches, with each run of white space as one space."""
        deadline = time.monotonic() + PATIENCE
        text = None
        while True:
            try:
                text = self.page.evaluate(_TEXT_ONCE_CHANGED, [where, text])
            except Error as error:
                if "navigat" not in error.message:
                    raise
            if match := re.search(pattern, _on_one_line(text or "")):
                return match
            assert time.monotonic() < deadline, f"never saw {pattern!r}: {text}"

    def was_shown(self, pattern, where):
        """As `wait_for`, in one of the `PASSING_PARTS`. Text that has since gone also counts."""
        deadline = time.monotonic() + PATIENCE
        while True:
            texts = self.page.evaluate("(where) => passingText[where]", where)
            for text in texts:
                if match := re.search(pattern, _on_one_line(text)):
                    return match
            assert time.monotonic() < deadline, f"never saw {pattern!r}: {texts}"
            time.sleep(0.06)

    def type(self, steps):
        keys = [[ARROWS[step]] * 2 if step in ARROWS else ["u", "KeyU"] for step in steps]
        self.page.evaluate(_TYPE, keys)

    def release_keys_at_once(self):
        """From now on no real key is held, however long the machine takes to let go of it."""
        self.page.evaluate(_RELEASE_KEYS_AT_ONCE)

    @contextmanager
    def clock_stopped(self):
        self.page.evaluate("() => { const now = performance.now(); performance.now = () => now; }")
        yield
        self.page.evaluate("delete performance.now")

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
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text("utf-8") + "; null")
        found = self.page.evaluate(_VIOLATIONS)
        assert not found, [(each["id"], each["nodes"][0]["failureSummary"]) for each in found]
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "too wide"
