import pytest

from tests.support.browser import DESKTOP, Tab, chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def tab(browser):
    """Open tabs. The test fails if a script in one goes wrong, or breaks the security policy."""
    tabs = []

    def open_tab(device=DESKTOP, **options):
        # Animation with no GPU is much of a test's time, so it is on only where it is asked for.
        tabs.append(Tab(browser, device, **{"reduced_motion": "reduce"} | options))
        return tabs[-1]

    yield open_tab
    for each in tabs:
        each.context.close()
    assert [fault for each in tabs for fault in each.faults] == []
