"""The outside of a student's search: it answers each expansion, and then checks the route."""

from collections.abc import Callable
from typing import NamedTuple, cast

from maze_shared.bots.failure import BotFailure
from maze_shared.bots.problem import Neighbours
from maze_shared.bots.stuck import WAYS
from maze_shared.bots.view import Step
from maze_shared.mazes.grid import HEADINGS, WALL, Maze
from maze_shared.mazes.mud import cost_of
from maze_shared.mazes.search import SOLVERS, search, tuned

_EXPANSIONS_A_TILE, _SPARE_EXPANSIONS = 10, 1000  # past which it is going round in circles

Expand = Callable[[int, int], Neighbours | None]  # None says that it has had too many


class Effort(NamedTuple):
    cost: int | None  # None if it found no route
    expanded: int


def effort_of(solver: str, maze: Maze, costs: bytes) -> Effort:
    done = search(maze, tuned(solver, costs)).finish()
    return Effort(cost_of(done.path(), costs) if done.found else None, done.expanded)


def built_in_efforts(maze: Maze, costs: bytes) -> dict[str, Effort]:
    return {name: effort_of(name, maze, costs) for name in SOLVERS}


class SearchJudge:
    def __init__(self, maze: Maze, costs: bytes) -> None:
        self.maze, self._costs = maze, costs
        self.expanded: list[int] = []  # tiles, in order
        self._most = _EXPANSIONS_A_TILE * len(maze.tiles) + _SPARE_EXPANSIONS

    def expand(self, x: int, y: int) -> Neighbours | None:
        maze = self.maze
        if len(self.expanded) >= self._most:
            return None
        self.expanded.append(tile := max(maze.tile_at(x, y), 0))
        exits = [] if maze.tiles[tile] == WALL else maze.exits(tile)
        return [
            (maze.point(to), cast(Step, maze.heading(tile, to)), self._costs[to]) for to in exits
        ]

    def route(self, steps: str) -> list[int]:
        """Its tiles. It must be legal, and have been found and not known beforehand."""
        maze, tiles, looked = self.maze, [self.maze.start], set(self.expanded)
        if not looked:
            raise BotFailure("never called problem.neighbours, so it did not search")
        for number, step in enumerate(steps, 1):
            here = tiles[-1]
            where = "{},{}".format(*maze.point(here))
            if step not in HEADINGS or maze.kind(to := maze.beside(here, step)) == WALL:
                way = WAYS.get(step, "nowhere")
                raise BotFailure(
                    f"returned a route whose step {number} goes {way} from {where}, into a wall"
                )
            if looked.isdisjoint((here, to)):
                raise BotFailure(f"returned a route through {where}, which it never expanded")
            tiles.append(to)
        if tiles[-1] not in maze.goals:
            raise BotFailure(
                "returned a route that ends at {},{}, which is no goal".format(
                    *maze.point(tiles[-1])
                )
            )
        return tiles
