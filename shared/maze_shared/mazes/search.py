"""The solvers, each a stream of events, and `Search`, which keeps the score of one.

Unseen tiles count as floor, and a tile is looked at only when the search gets to it, so the
same solvers guide bots through fog.
"""

from array import array
from collections import deque
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from heapq import heappop, heappush
from itertools import islice
from math import hypot
from operator import add
from typing import Final

from maze_shared.mazes.grid import FLOOR, NOWHERE, WALL, Grid, Maze

QUEUE: Final = 0  # the tile joins the frontier
VISIT: Final = 1  # the explorer reaches a new tile
BACK: Final = 2  # the explorer retreats to the tile
_EVENTS_AT_A_TIME = 256

Event = tuple[int, int, int]  # what happened, to which tile, coming from which tile
Solver = Callable[[Grid, Collection[int], Collection[int]], Iterator[Event]]


def depth_first(grid: Grid, starts: Collection[int], goals: Collection[int]) -> Iterator[Event]:
    seen = bytearray(len(grid.tiles))
    path = array("i", [min(starts)])
    seen[path[0]] = True
    yield VISIT, path[0], NOWHERE
    while path[-1] not in goals:
        tile = path[-1]
        for onward in grid.exits(tile):
            if not seen[onward]:
                seen[onward] = True
                path.append(onward)
                yield VISIT, onward, tile
                break
        else:
            path.pop()
            if not path:
                return
            yield BACK, path[-1], tile


def breadth_first(grid: Grid, starts: Collection[int], goals: Collection[int]) -> Iterator[Event]:
    seen = bytearray(len(grid.tiles))
    frontier: deque[Event] = deque()
    for start in sorted(starts):
        seen[start] = True
        frontier.append((VISIT, start, NOWHERE))
    while frontier:
        visit = frontier.popleft()
        yield visit
        tile = visit[1]
        if tile in goals:
            return
        for onward in grid.exits(tile):
            if not seen[onward]:
                seen[onward] = True
                frontier.append((VISIT, onward, tile))
                yield QUEUE, onward, tile


# From how far apart two tiles are, across and down, a guess at the steps between them.
HEURISTICS: dict[str, Callable[[int, int], float]] = {
    "manhattan": add,
    "euclid": hypot,
    "chebyshev": max,
}


@dataclass(frozen=True)
class BestFirst:
    """A solver that visits next the tile with the least f, where f = g + weight * h.

    g is the cost of the way to a tile, and h is the heuristic's guess at the rest.
    """

    weight: float = 1
    counts_g: bool = True
    heuristic: str = "manhattan"
    costs: bytes = b""  # of stepping onto each tile. With none, every step costs 1

    def estimator(self, grid: Grid, goals: Collection[int]) -> Callable[[int], float]:
        # The distance to the box around the goals never overestimates, however many there are.
        xs, ys = zip(*map(grid.point, goals), strict=True)
        left = min(xs)
        right = max(xs)
        top = min(ys)
        bottom = max(ys)
        distance = HEURISTICS[self.heuristic]
        weight = self.weight

        def estimate(tile: int) -> float:
            y, x = divmod(tile, grid.width)
            return weight * distance(max(left - x, x - right, 0), max(top - y, y - bottom, 0))

        return estimate

    def __call__(
        self, grid: Grid, starts: Collection[int], goals: Collection[int]
    ) -> Iterator[Event]:
        estimate = self.estimator(grid, goals)
        counts_g = self.counts_g
        costs = self.costs
        seen = bytearray(len(grid.tiles))
        # Each entry is f, h, a tile, g, and the tile that it was reached from.
        frontier = sorted((estimate(start), estimate(start), start, 0, NOWHERE) for start in starts)
        while frontier:
            _, _, tile, so_far, source = heappop(frontier)
            if seen[tile]:
                continue
            seen[tile] = True
            yield VISIT, tile, source
            if tile in goals:
                return
            for onward in grid.exits(tile):
                if not seen[onward]:
                    g = so_far + (costs[onward] if costs else 1)
                    h = estimate(onward)
                    heappush(frontier, (g + h if counts_g else h, h, onward, g, tile))
                    yield QUEUE, onward, tile


a_star = BestFirst()
SOLVERS: dict[str, Solver] = {
    "bfs": breadth_first,
    "dfs": depth_first,
    "dijkstra": BestFirst(weight=0),
    "greedy": BestFirst(counts_g=False),
    "astar": a_star,
}


def tuned(name: str, costs: bytes, heuristic: str = "manhattan", weight: float = 1) -> Solver:
    """Breadth-first and depth-first take no notice of costs, and only A* has a weight."""
    solver = SOLVERS[name]
    if not isinstance(solver, BestFirst):
        return solver
    weight = weight if solver is a_star else solver.weight
    return replace(solver, weight=weight, heuristic=heuristic, costs=costs)


class Search:
    """A solver at work. It can be run to the end, or a few events at a time."""

    def __init__(
        self, solver: Solver, grid: Grid, starts: Collection[int], goals: Collection[int]
    ) -> None:
        self._events = solver(grid, starts, goals)
        self._goals = goals
        self.came_from = array("i", [NOWHERE]) * len(grid.tiles)
        self.order = array("i")  # the tiles visited, first to last
        self.explorer = NOWHERE
        self.backtracks = 0
        self.done = False

    def advance(self, most: int) -> list[Event]:
        """Take in up to `most` more events, and return them."""
        events = list(islice(self._events, most))
        for kind, tile, source in events:
            if kind == VISIT:
                self.came_from[tile] = source
                self.order.append(tile)
                self.explorer = tile
            elif kind == BACK:
                self.backtracks += 1
                self.explorer = tile
        self.done = len(events) < most or self.found
        return events

    def finish(self) -> "Search":
        while not self.done:
            self.advance(_EVENTS_AT_A_TIME)
        return self

    @property
    def found(self) -> bool:
        return self.explorer in self._goals

    def path(self) -> list[int]:
        """The tiles from the start to the explorer, both included."""
        tiles = []
        tile = self.explorer
        while tile != NOWHERE:
            tiles.append(tile)
            tile = self.came_from[tile]
        return tiles[::-1]

    @property
    def expanded(self) -> int:
        """How many tiles' neighbours it has looked at, which a goal's never are."""
        return len(self.order) - 1 if self.found else len(self.order)

    @property
    def route(self) -> int | None:
        """The steps from start to goal, if one has been found."""
        return len(self.path()) - 1 if self.found else None


def search(maze: Maze, solver: Solver = breadth_first) -> Search:
    return Search(solver, maze, [maze.start], maze.goals)


def reachable(grid: Grid, starts: Collection[int]) -> "array[int]":
    """Every tile that can be reached, nearest first."""
    # Each generated maze needs this twice, and without events it takes half the time.
    return flood(grid.width, grid.height, bytearray(grid.tiles), starts)


def regions(grid: Grid) -> Iterator["array[int]"]:
    """Each separate stretch of floor, nearest first from its top left tile."""
    unvisited = bytearray(grid.tiles)
    first = 0
    while (first := unvisited.find(FLOOR, first)) != NOWHERE:
        yield flood(grid.width, grid.height, unvisited, [first])


def flood(width: int, height: int, tiles: bytearray, starts: Collection[int]) -> "array[int]":
    """Wall up every tile that can be reached, and return them in breadth-first order."""
    exits = Grid(width, height, tiles).exits
    order = array("i", sorted(starts))
    for start in order:
        tiles[start] = WALL
    for tile in order:
        for onward in exits(tile):
            tiles[onward] = WALL
            order.append(onward)
    return order
