"""A course: a maze that can be raced, with its best routes."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from maze_shared.mazes.grid import FLOOR, WALL, Maze
from maze_shared.mazes.routes import UNREACHABLE, Routes, distances_from


class Ghost(NamedTuple):
    """A run to be shown again, and the terms on which it was made."""

    name: str
    steps: str
    beats: Sequence[float]  # when each step counted
    time_ms: int
    speed: int
    fog: int


@dataclass(frozen=True, slots=True)
class Course:
    """A maze and its best routes. They are slow to find in a large maze, so are found once."""

    maze: Maze
    seed: int | None
    routes: Routes = field(compare=False)
    route: Sequence[int] = field(compare=False)  # the tiles of a best one, with both its ends
    ghost: Ghost | None = None

    @classmethod
    def of(cls, maze: Maze, seed: int | None, ghost: Ghost | None = None) -> "Course | None":
        """None if the maze has no route. A maze with no goal has a route of no steps."""
        routes = Routes(maze).finish()
        route = routes.route(maze.start) if maze.goals else [maze.start]
        return cls(maze, seed, routes, array("i", route), ghost) if route else None

    @property
    def shortest(self) -> int:
        return len(self.route) - 1

    def steps_left(self, tile: int, held: int) -> int:
        """For a racer, who can only stand where there is a route."""
        return self.routes.steps_left(tile, held) or 0

    def progress(self, tile: int, held: int) -> int:
        """From 0 at the maze's start, or farther off, to 100 at the finish."""
        gained = max(self.shortest - self.steps_left(tile, held), 0)
        return 100 * gained // (self.shortest or 1)


def without_ends(maze: Maze) -> Maze:
    """For a mode that has no goal. Floor that cannot be reached becomes wall."""
    distances = distances_from(maze, [maze.start])
    tiles = bytes(WALL if steps == UNREACHABLE else FLOOR for steps in distances)
    return Maze(maze.width, maze.height, tiles, maze.start, frozenset())
