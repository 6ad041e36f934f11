"""A player's page: the daily's line and replay, practice, and the host's merge by name."""

import shutil
from pathlib import Path

import pytest

from maze_server.people.seats import player_id
from maze_shared.store.details import PlayerResult, WhoRaced
from maze_shared.store.store import Store
from tests.support.browser import SMALL_PHONE, page_url

ADA, NEW = player_id("a" * 22), player_id("n" * 22)


@pytest.mark.slow
def test_a_daily_is_there_later_and_the_host_merges_by_name_after_seeing_both(serve, tab, tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "fixtures" / "v3", tmp_path / "data")
    store = Store(tmp_path / "data")
    made_up = store.leaderboards.name(NEW)
    namesake = PlayerResult("p1", f"<i>{made_up}", False, 1, 1, 9, 9, 0, False)
    store.save_who_raced(WhoRaced([namesake]))
    server = serve("--data", tmp_path / "data", "--host-key", "key")
    phone = tab(SMALL_PHONE)
    phone.page.goto(page_url(server, f"/#player={'a' * 22}"))
    phone.page.get_by_role("button", name="Race as").click()
    phone.click("Leaderboard")
    phone.click("You")
    phone.wait_for(r"15.6 s, 99% efficient http://\S+ Copy .*Daily maze, practice .*Daily maze \d")
    assert phone.page.locator("td a[href*=replay]").count() == 3

    phone.page.get_by_text("For the host: merge").click()
    phone.field("The other player's name or id").fill(made_up.lower())
    phone.field("The server's host key").fill("key")
    phone.click("Merge…")
    phone.wait_for(f"Which of these\\? {made_up}: 1 race, the last on .*<i>{made_up}: 0 races")
    phone.page.get_by_role("button", name="1 race").click()
    phone.wait_for(f"Ada \\({ADA}\\) .*Daily maze.*\\({NEW}\\) .*in a match.*cannot be undone")
    phone.check_access()
    assert store.leaderboards.merged() == {}

    asked = []
    phone.page.on("request", lambda request: asked.append(request.method))
    phone.button("Merge for good").evaluate("(button) => { button.click(); button.click(); }")
    phone.wait_for("They are one player now. Ada .*2 rated races")
    assert (asked.count("POST"), store.leaderboards.merged()) == (1, {NEW: ADA})
