"""The month's table in the page: the first screen, a player's page, and merging."""

import pytest

from maze_server.people.seats import player_id
from maze_shared.options.daily import today
from maze_shared.store.details import MatchEnd, PlayerResult, WhoRaced
from maze_shared.store.store import Store
from tests.support.browser import SMALL_PHONE, page_url


@pytest.mark.slow
def test_the_first_screen_has_the_month_and_the_host_merges_from_a_players_page(
    serve, tab, tmp_path
):
    store, ids = Store(tmp_path), {name: player_id(name) for name in ("<i>Ada", "Bob", "New")}
    for date, names in (("2026-01-05", ["Bob", "New"]), (today(), ["<i>Ada", "Bob"])):
        players = [PlayerResult(ids[name], name, False, 1, 1, 9, 9, 0, False) for name in names]
        end = MatchEnd(date, date, {ids[name]: place for place, name in enumerate(names, 1)})
        store.save_who_raced(WhoRaced(players, today(), match_end=end))
    phone = tab(SMALL_PHONE)
    phone.page.goto(page_url(serve("--data", tmp_path, "--host-key", "key")))
    phone.wait_for(r"1 <i>Ada 11 points 2 Bob 9 points .*Champions: .?Bob.? \(January 2026\)")
    phone.check_access()
    phone.click("Leaderboard")
    phone.page.get_by_role("link", name="<i>Ada").click()
    phone.wait_for("Daily streak: 1 day")
    phone.page.get_by_text("For the host: merge").click()
    phone.field("The other player's name or id").fill(ids["New"])
    phone.field("The server's host key").fill("key")
    phone.click("Merge…")
    phone.wait_for("This cannot be undone")
    phone.check_access()
    assert store.leaderboards.merged() == {}
    phone.click("Merge for good")
    phone.wait_for("They are one player now")
    phone.click("Month")
    phone.click("January 2026")
    phone.wait_for("the final table .*1 Bob 10 1 2 <i>Ada 8 1")
