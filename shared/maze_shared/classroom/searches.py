"""Judging a search from outside: answering its expansions, checking its route, and its figures."""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any, NamedTuple, cast

from maze_shared.bots.failure import BotFailure, NoRoute
from maze_shared.bots.problem import Neighbours
from maze_shared.bots.stuck import WAYS, point_in_words
from maze_shared.bots.view import Step
from maze_shared.classroom.advice import MISSING_RETURN
from maze_shared.classroom.search_orders import ANY_GUESS, ORDERS, orders_followed
from maze_shared.mazes.grid import HEADINGS, WALL, Maze
from maze_shared.mazes.mud import cost_of
from maze_shared.mazes.search import SOLVERS, search, tuned

# Past these it is going round in circles.
_EXPANSIONS_A_TILE = 10
_SPARE_EXPANSIONS = 1000
_FOLLOW_THE_ROUTE = (
    "Follow the steps from the start. If they were gathered from the goal backwards, reverse the "
    "list."
)

Expand = Callable[[int, int], Neighbours | None]  # None says that it has had too many


class Effort(NamedTuple):
    """What one search of one maze came to."""

    cost: int | None  # None if it found no route
    steps: int
    expanded: int  # each time counts
    tiles_expanded: int


class Searched(NamedTuple):
    """One search of one maze, beside what the built-in ones do there."""

    own: Effort
    orders: frozenset[str]  # the keys of `ORDERS` that its expansions followed
    bfs: Effort
    dijkstra: Effort
    astar: Effort

    @property
    def best_cost(self) -> int:
        return self.dijkstra.cost or 0


class SearchJudge:
    """It holds the walls of one maze, and shows them to a search one tile at a time."""

    def __init__(self, maze: Maze, costs: bytes) -> None:
        self.expanded: list[int] = []  # tiles, in order
        self._maze = maze
        self._costs = costs
        self._most = _EXPANSIONS_A_TILE * len(maze.tiles) + _SPARE_EXPANSIONS

    def expand(self, x: int, y: int) -> Neighbours | None:
        maze = self._maze
        if len(self.expanded) >= self._most:
            return None
        tile = max(maze.tile_at(x, y), 0)
        self.expanded.append(tile)
        exits = [] if maze.tiles[tile] == WALL else maze.exits(tile)
        return [
            (maze.point(to), cast(Step, maze.heading(tile, to)), self._costs[to]) for to in exits
        ]

    def route(self, steps: str | None) -> list[int]:
        """Its tiles. It must be legal, and have been found and not known beforehand."""
        maze = self._maze
        expanded = set(self.expanded)
        if steps is None:
            reason = "returned None, not a list of steps such as ['E', 'S']"
            raise NoRoute(reason, advice=MISSING_RETURN)
        if not expanded:
            raise BotFailure("never called problem.neighbours, so it did not search")
        if not steps:
            raise NoRoute("returned a route with no steps", advice=_FOLLOW_THE_ROUTE)
        tiles = [maze.start]
        for number, step in enumerate(steps, 1):
            here = tiles[-1]
            where = point_in_words(maze, here)
            if step not in HEADINGS or maze.kind(maze.beside(here, step)) == WALL:
                way = WAYS.get(step, "nowhere")
                raise _bad_route(f"whose step {number} goes {way} from {where}, into a wall")
            tiles.append(maze.beside(here, step))
            if expanded.isdisjoint(tiles[-2:]):
                raise _bad_route(f"through {where}, which it never expanded")
        if tiles[-1] not in maze.goals:
            raise _bad_route(f"that ends at {point_in_words(maze, tiles[-1])}, which is no goal")
        return tiles

    def verdict(self, route: Sequence[int]) -> Searched:
        """The route is one from `route`, or is empty if the search failed."""
        return _verdict(self._maze, self._costs, self.expanded, route)


def _bad_route(how: str) -> BotFailure:
    return BotFailure(f"returned a route {how}", advice=_FOLLOW_THE_ROUTE)


def _solve(solver: str, maze: Maze, costs: bytes) -> tuple[Sequence[int], Sequence[int]]:
    """The expansions of a built-in search, and its route."""
    done = search(maze, tuned(solver, costs)).finish()
    return done.order[: done.expanded], done.path() if done.found else []


def _effort(expanded: Sequence[int], route: Sequence[int], costs: bytes) -> Effort:
    cost = cost_of(route, costs) if route else None
    return Effort(cost, len(route[1:]), len(expanded), len(set(expanded)))


def built_in_effort(solver: str, maze: Maze, costs: bytes) -> Effort:
    return _effort(*_solve(solver, maze, costs), costs)


def built_in_verdict(solver: str, maze: Maze, costs: bytes) -> Searched:
    return _verdict(maze, costs, *_solve(solver, maze, costs))


def _verdict(maze: Maze, costs: bytes, expanded: Sequence[int], route: Sequence[int]) -> Searched:
    return Searched(
        own=_effort(expanded, route, costs),
        orders=orders_followed(maze, costs, expanded),
        bfs=built_in_effort("bfs", maze, costs),
        dijkstra=built_in_effort("dijkstra", maze, costs),
        astar=built_in_effort("astar", maze, costs),
    )


def search_figures(searches: Sequence[Searched]) -> dict[str, Any]:
    """One search's figures, over the mazes for which it gave a legal route."""
    legal = [each for each in searches if each.own.cost is not None]
    if not legal:
        return {
            "mean_ratio": None,
            "best_routes": 0,
            "mean_expanded": None,
            "expanded_ratio": None,
            "like": None,
        }
    expanded = fmean(each.own.expanded for each in legal)
    return {
        "mean_ratio": round(fmean((each.own.cost or 0) / each.best_cost for each in legal), 3),
        "best_routes": sum(each.own.cost == each.best_cost for each in legal),
        "mean_expanded": round(expanded, 1),
        "expanded_ratio": round(expanded / fmean(each.astar.expanded for each in legal), 3),
        "like": " or ".join(likeness(legal)) or None,
    }


def likeness(searches: Sequence[Searched]) -> list[str]:
    """The built-in searches whose order it followed on every maze, and whose promise it kept."""
    orders = frozenset.intersection(*(each.orders for each in searches))
    names = {ORDERS[order].search for order in orders}
    own_tiles = sum(each.own.tiles_expanded for each in searches)
    dijkstras_tiles = sum(each.dijkstra.tiles_expanded for each in searches)
    if orders == {ANY_GUESS} and own_tiles < dijkstras_tiles:
        names.add("astar")  # with a guess of its own
    if any(each.own.cost != each.best_cost for each in searches):
        names -= {"dijkstra", "astar"}
    if any(each.own.steps != each.bfs.steps for each in searches):
        names -= {"bfs"}
    return [name for name in SOLVERS if name in names]
