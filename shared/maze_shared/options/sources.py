"""Where a course comes from. A race's options describe exactly one of these."""

from typing import NamedTuple

from maze_shared.mazes.grid import Point


class Generated(NamedTuple):
    """A maze that is made from a seed."""

    size: Point
    algorithm: str
    loops: float


class FromFile(NamedTuple):
    """A maze file, or a built-in maze."""

    path: str  # or the name of a built-in maze
    wall: str | None
    format: str | None


class Daily(NamedTuple):
    """The course of one day."""

    date: str | None  # None is the day on which the race starts


class FromReplay(NamedTuple):
    """The course that a ghost was raced on."""

    replay: str  # an id, a file, or LATEST_BEST


Source = Generated | FromFile | Daily | FromReplay
