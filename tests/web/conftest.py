import asyncio

import pytest

from tests.support.browser import DESKTOP, Tab, chromium
from tests.support.servers import UNHURRIED, server_process

# Fewer processes and threads, and no compiling of scripts that run for a second or two.
THRIFTY = (
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2",
    "--js-flags=--single-threaded --no-opt --no-maglev --no-sparkplug --min-semi-space-size=16",
)
UNPAINTED = 'addEventListener("DOMContentLoaded", () => document.documentElement.style.opacity = 0)'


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

    def open_tab(device=DESKTOP, lively=False, painted=False, **options):
        motion = "no-preference" if lively else "reduce"
        tabs.append(Tab(browser, device, reduced_motion=motion, **options))
        if not (lively or painted):
            tabs[-1].page.add_init_script(UNPAINTED)
        return tabs[-1]

    yield open_tab
    for each in tabs:
        each.context.close()
    assert [fault for each in tabs for fault in each.faults] == []


@pytest.fixture(scope="session")
def plain_server():
    """For tests that need only the page's files, or a room of their own making."""
    with server_process(limits=UNHURRIED) as server:
        yield server
