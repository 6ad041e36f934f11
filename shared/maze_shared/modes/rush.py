"""Rush: a few gems are out, the first to reach one takes it, and the highest score wins."""

from collections.abc import Mapping
from typing import Any, ClassVar

from maze_shared.mazes.course import Course
from maze_shared.mazes.seeded_random import SeededRandom
from maze_shared.protocol.messages import Round
from maze_shared.rules.entry import HeadStart, Result, Role
from maze_shared.rules.scored import ScoredMode
from maze_shared.rules.step import Start

_FEWEST_GEMS = 3
_MOST_GEMS = 14
# With head starts. They are large, so that whole numbers will do.
_FASTEST_WORTH = 10
_MOST_WORTH = 40
_LEAST_GEMS_TAKEN = 0.5  # so that no speed is zero


class Rush(ScoredMode):
    """Racers start apart, in a maze with no goal, and play until the time limit."""

    name = "rush"
    label = "Rush for gems"
    title = "Gem rush"
    defaults: ClassVar[Mapping[str, Any]] = {
        "size": (25, 17),
        "algorithm": "kruskal",
        "loops": 0.8,
        "speed": 9,
        "time_limit": 60,
    }
    has_goal = False
    speed_kinds = ("gems", "tiles")
    racer = Role("racer", "Grab the gems.")

    @classmethod
    def card(cls, role: Role | None, *, fog: bool, gems: bool) -> Round:
        text = "The first to reach a gem takes it, and the highest score at the whistle wins."
        return Round(cls.title, f"{text} The fog hides them." if fog else text)

    @classmethod
    def gems_out(cls, asked: int, racers: int) -> int:
        return asked or min(_FEWEST_GEMS + racers // 2, _MOST_GEMS)

    @classmethod
    def head_start(cls, course: Course, ratio: float) -> HeadStart:
        """A racer who is half as fast gets twice as much for a gem."""
        return HeadStart(worth=_worth(ratio))

    @classmethod
    def shown_head_start(cls, ratio: float) -> tuple[int | None, int | None]:
        return None, _worth(ratio)

    def start_of(self, id: int, role: Role) -> Start:
        return Start(self.floor_tile(SeededRandom(self.rules.seed + 2 + id)))

    def speed_of(self, result: Result) -> float | None:
        if result.entry.role.hunts:
            return None
        return max(result.entry.gems_taken, _LEAST_GEMS_TAKEN) / result.seconds


def _worth(ratio: float) -> int:
    return min(round(_FASTEST_WORTH / ratio), _MOST_WORTH)
