from datetime import UTC, datetime
from pathlib import Path

import pytest

from maze_shared.modes.race import FirstToGoal
from maze_shared.replays.replay import record
from maze_shared.rules.mode import Rules
from maze_shared.rules.race import Race
from tests.support.mazes import course


@pytest.fixture
def version_1():
    """Files that the first release wrote, of the race below. They are never written again."""
    return Path(__file__).parents[1] / "fixtures" / "v1"


@pytest.fixture
def replay():
    """Ann wins at 400 ms, Zoë blunders and is second, and a bot joins late and runs out of time."""
    bend = course("#####", "#S#E#", "#   #", "#####", seed=7)
    race = Race(bend.maze, Rules(FirstToGoal, speed=10, fog=1, grace_ms=1000, time_limit_ms=60_000))
    race.submit(race.enter(1, "Ann"), "SEEN", 0)
    race.submit(race.enter(2, "Zoë"), "ESUSEEN", 0)
    race.advance(250)
    race.submit(race.enter(3, "dfs", bot=True, now_ms=250), "SE", 2500)
    race.advance(2000)
    return record(race, bend, datetime(2026, 1, 2, 3, 4, 5, tzinfo=UTC))
