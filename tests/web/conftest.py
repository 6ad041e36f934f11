from contextlib import ExitStack

import pytest

from tests.support.browser import DESKTOP, Tab, chromium
from tests.support.servers import server_process


@pytest.fixture
def stack():
    with ExitStack() as opened:
        yield opened


@pytest.fixture
def serve(stack):
    return lambda *args: stack.enter_context(server_process(*args))


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def tab(browser):
    """Open tabs. The test fails if a script in one goes wrong, or breaks the security policy."""
    tabs = []

    def open_tab(device=DESKTOP, **options):
        tabs.append(Tab(browser, device, **options))
        return tabs[-1]

    yield open_tab
    for each in tabs:
        each.context.close()
    assert [fault for each in tabs for fault in each.faults] == []
