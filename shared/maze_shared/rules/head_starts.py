"""Head starts: how much of the route each racer runs, and what its gems are worth in a rush."""

from collections.abc import Iterable

from maze_shared.mazes.course import Course
from maze_shared.rules.step import Start

LEAST_SHARE = 0.25
# Below 1, a head start makes up for most of a difference in speed, so that trying still pays.
_ROUTE_EXPONENT = 0.9
_WORTH_EXPONENT = 0.8
_FASTEST_WORTH = (
    10  # of a gem, when worths differ. It is large so that whole numbers are fine enough
)
_MOST_WORTH = 40
ASSISTED_RATIO = float(0.5 ** (1 / _ROUTE_EXPONENT))  # which gives half the route


def share_of_route(ratio: float) -> float:
    """`ratio` is a racer's speed, divided by that of the fastest."""
    return float(max(LEAST_SHARE, ratio**_ROUTE_EXPONENT))


def worth_of_gem(ratio: float) -> int:
    return min(round(_FASTEST_WORTH / float(ratio**_WORTH_EXPONENT)), _MOST_WORTH)


def start_with(course: Course, share: float) -> Start:
    """The start on the best route that leaves this share of it to run."""
    route, gems = course.route, course.maze.gems
    index = min(int(course.shortest * (1 - share) + 1e-9), course.shortest - 1)
    while index > 0 and route[index] in gems:  # nobody starts on a gem
        index -= 1
    return Start(route[index], _mask(gems, route[1:index]))


def is_a_head_start(course: Course, start: Start) -> bool:
    """Whether it lies on the best route, early enough, with the gems that come before it."""
    index = course.shortest - (course.routes.steps_left(start.tile, start.held) or 0)
    if not 0 <= index <= course.shortest * (1 - LEAST_SHARE):
        return False
    return start == Start(course.route[index], _mask(course.maze.gems, course.route[1:index]))


def _mask(gems: tuple[int, ...], tiles: Iterable[int]) -> int:
    return sum(1 << gems.index(gem) for gem in set(gems).intersection(tiles)) if gems else 0
