import pytest

from maze_shared.options.daily import DAILY
from maze_shared.options.form import with_course_shown
from maze_shared.options.race_options import changed_options, parse_options
from maze_shared.options.room_options import RoomOptions, public_settings


@pytest.mark.parametrize(
    ("changes", "wanted"),
    [
        ({"fog": 5}, DAILY | {"fog": 5, "daily": False}),
        ({"daily": False}, DAILY | {"daily": False}),
        ({"countdown": 1, "ghost": "best"}, DAILY | {"daily": True}),
        ({"maze": "classic"}, {"maze": "classic", "fog": 3, "gems": 5}),
        ({"micromouse": True}, {"micromouse": True, "algorithm": "kruskal"}),
        ({"daily": False, "ghost": "abcd"}, {"ghost": "abcd", "fog": 0}),
    ],
)
def test_a_change_to_the_daily_keeps_the_rest_of_the_course_shown(changes, wanted):
    daily = parse_options({"daily": True})
    sent = with_course_shown(public_settings(daily, RoomOptions()), changes)
    assert wanted.items() <= changed_options(daily, daily, sent).by_name().items()
