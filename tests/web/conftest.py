import asyncio
import os
from contextlib import ExitStack

import pytest

from tests.support.browser import DESKTOP, PHONE, Tab, chromium, page_url
from tests.support.servers import UNHURRIED, server_process
from tests.web.made_up import Scenes, feed, sent, watch_made_up

# Fewer processes and threads, and no compiling of scripts that run for a second or two.
THRIFTY = (
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2",
    "--js-flags=--single-threaded --no-opt --no-maglev --no-sparkplug --min-semi-space-size=16",
)
UNPAINTED = 'addEventListener("DOMContentLoaded", () => document.documentElement.style.opacity = 0)'

WAKE_LOCK = """window.locks = 0;
Object.defineProperty(navigator, "wakeLock", { value: {
    request: async () => { locks += 1; return { release: () => { locks -= 1; } }; },
} });"""


@pytest.fixture(scope="session")
def shared_browser():
    """Playwright leaves its loop marked as running, which would stop any async test's own."""
    with chromium(*THRIFTY) as running:
        loop = asyncio.get_running_loop()
        asyncio._set_running_loop(None)
        yield running, loop
        asyncio._set_running_loop(loop)


@pytest.fixture
def browser(shared_browser):
    running, loop = shared_browser
    asyncio._set_running_loop(loop)
    yield running
    asyncio._set_running_loop(None)


@pytest.fixture
def tab(browser):
    """Open tabs. The test fails if a script in one goes wrong, or breaks the security policy.

    With no GPU, pixels are much of a test's time. So unless it is `lively`, a page is laid out
    and its canvas is drawn, but nothing is animated or put on a screen.
    """
    tabs = []

    def open_tab(device=DESKTOP, lively=False, **options):
        motion = "no-preference" if lively else "reduce"
        tabs.append(Tab(browser, device, reduced_motion=motion, **options))
        if not lively:
            tabs[-1].page.add_init_script(UNPAINTED)
        return tabs[-1]

    yield open_tab
    for each in tabs:
        each.context.close()
    assert [fault for each in tabs for fault in each.faults] == []


@pytest.fixture(scope="session")
def plain_server(tmp_path_factory):
    """For tests that need only the page's files, or a room of their own making."""
    with ExitStack() as stack:
        with pytest.MonkeyPatch.context() as patch:  # it starts before `own_home` has acted
            for name in [name for name in os.environ if name.startswith("MAZE_")]:
                patch.delenv(name)
            data = tmp_path_factory.mktemp("data")
            server = stack.enter_context(server_process("--data", data, limits=UNHURRIED))
        yield server


@pytest.fixture(scope="session")
def shared_pages():
    return {}


@pytest.fixture
def made_up_page(browser, plain_server, shared_pages):
    """Opening a page costs more than most tests, so those with made-up rooms share one."""

    def page_at(path):
        if path not in shared_pages:
            opened = Tab(browser, PHONE, reduced_motion="reduce")
            opened.page.add_init_script(WAKE_LOCK)
            if not os.environ.get("SHOTS"):
                opened.page.add_init_script(UNPAINTED)
            shared_pages[path] = watch_made_up(opened, page_url(plain_server, path))
        used.append(shared_pages[path])
        return shared_pages[path]

    used = []
    yield page_at
    for each in used:
        each.page.keyboard.press("Escape")
        feed(each, *Scenes(2, watching=each is shared_pages.get("/tv")).lobby(starts_in_ms=None))
        faults = each.faults.copy()
        each.faults.clear()
        assert faults == []


@pytest.fixture
def fed(made_up_page):
    """A phone in the lobby of a made-up room."""
    phone = made_up_page("/")
    phone.page.set_viewport_size(PHONE["viewport"])
    if phone.page.locator(".home").count():
        phone.click("Race")
    feed(phone, *Scenes(2).lobby())
    sent(phone)
    return phone


@pytest.fixture
def fed_tv(made_up_page):
    tv = made_up_page("/tv")
    tv.page.set_viewport_size(DESKTOP["viewport"])
    return tv
