from types import SimpleNamespace

import pytest

from maze_server.hosting import bot_budget
from maze_server.hosting.bot_budget import BotBudget


@pytest.fixture
def think(monkeypatch):
    """Run one tick's thoughts, each as long as given, and return how many were allowed."""
    clock = SimpleNamespace(seconds=0.0)
    monkeypatch.setattr(bot_budget, "time", SimpleNamespace(perf_counter=lambda: clock.seconds))

    def run(share, tick, thought_ms):
        thoughts = 0
        while share.may_think(tick * 50):
            clock.seconds += thought_ms / 1000
            thoughts += 1
        clock.seconds += 0.05
        return thoughts

    return run


@pytest.mark.parametrize(("guests", "thoughts"), [(None, 34), (1, 7), (5, 7), (20, 2)])
def test_guests_share_what_the_servers_own_room_has_to_itself(think, guests, thoughts):
    assert think(BotBudget(guests and (lambda: guests)), 0, 0.3) == thoughts


def test_a_long_thought_is_paid_for_in_later_ticks(think):
    share = BotBudget(None)
    assert [think(share, tick, 35) for tick in range(4)] == [1, 0, 0, 1]


def test_time_left_over_is_not_saved_up(think):
    share = BotBudget(None)
    assert all(share.may_think(tick * 50) for tick in range(100))
    assert think(share, 100, 3) == 4
