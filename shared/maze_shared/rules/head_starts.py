"""Head starts: how much of the route each racer runs, and what its gems are worth in a rush."""

from collections.abc import Iterable

from maze_shared.mazes.course import Course
from maze_shared.rules.step import Start

LEAST_SHARE = 0.25
_FASTEST_WORTH, _MOST_WORTH = 10, 40  # of a gem. They are large, so that whole numbers will do
ASSISTED_RATIO = 0.5


def share_of_route(ratio: float) -> float:
    """`ratio` is a racer's speed, divided by that of the fastest."""
    return max(LEAST_SHARE, ratio)


def worth_of_gem(ratio: float) -> int:
    return min(round(_FASTEST_WORTH / ratio), _MOST_WORTH)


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
