"""What a search is given."""

from collections.abc import Callable, Iterable

from maze_shared.bots.view import Step
from maze_shared.mazes.grid import Point

Neighbours = list[tuple[Point, Step, int]]


class Problem:
    """A maze that shows its walls only through `neighbours`. Points are `(x, y)`."""

    __slots__ = ("_expand", "goals", "height", "start", "width")

    def __init__(
        self,
        size: Point,
        start: Point,
        goals: Iterable[Point],
        expand: Callable[[int, int], Neighbours],
    ) -> None:
        self.width, self.height = size
        self.start = start
        self.goals = tuple(goals)
        self._expand = expand

    def is_goal(self, point: Point) -> bool:
        return tuple(point) in self.goals

    def neighbours(self, point: Point) -> Neighbours:
        """Each `(point, step, cost)` that is one step away. Each call counts as an expansion."""
        match point:
            case (int(x), int(y)):
                return self._expand(x, y) if 0 <= x < self.width and 0 <= y < self.height else []
        raise TypeError(f"neighbours takes a point such as (1, 1), not {point!r:.60}")
