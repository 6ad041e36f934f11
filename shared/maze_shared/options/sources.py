"""Where a course comes from. A race's options describe exactly one of these."""

from typing import NamedTuple

from maze_shared.mazes.grid import Point


class Generated(NamedTuple):
    size: Point
    algorithm: str
    loops: float


class FromFile(NamedTuple):
    path: str  # or the name of a built-in maze
    wall: str | None
    format: str | None


class Daily(NamedTuple):
    date: str | None  # None is the day on which the race starts


class FromReplay(NamedTuple):
    """The course that a ghost was raced on."""

    replay: str  # an id, a file, or LATEST_BEST


Source = Generated | FromFile | Daily | FromReplay
