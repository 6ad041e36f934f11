"""Telling searches apart by the order in which they first expand each tile.

Counts cannot tell them apart: in most mazes Dijkstra expands hardly more than A*. But each search
always takes the best of the tiles that wait, by a measure of its own, however it breaks ties.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from maze_shared.mazes.grid import Maze
from maze_shared.mazes.search import HEURISTICS

ANY_GUESS = "cost + any guess that is never too high"
_GUESSES = [(heuristic, goal) for heuristic in HEURISTICS for goal in ("nearest", "first")]
_ROUNDING = 1e-9  # two sums that differ by less are a tie


@dataclass
class _Waiting:
    """A tile that is beside an expanded one, and has not been expanded itself."""

    steps: int  # of the shortest way to it that has been found
    cost: int  # of the cheapest
    first_found: int  # the number of that expansion
    last_found: int
    guesses: dict[tuple[str, str], float]  # at the rest of the way, for each of `_GUESSES`


class Order(NamedTuple):
    """A search, and a measure by which it always expands the least."""

    search: str | None
    measure: Callable[[_Waiting], float]
    at_most: Callable[[_Waiting], float] | None = None  # if `measure` is only its lower bound


def _guess(which: tuple[str, str], tile: _Waiting) -> float:
    return tile.guesses[which]


def _cost_and_guess(which: tuple[str, str], tile: _Waiting) -> float:
    return tile.cost + tile.guesses[which]


ORDERS = {
    "steps": Order("bfs", lambda tile: tile.steps),
    "cost": Order("dijkstra", lambda tile: tile.cost),
    "a stack that marks on push": Order("dfs", lambda tile: -tile.first_found),
    "a stack that marks on pop, or recursion": Order("dfs", lambda tile: -tile.last_found),
    **{str(each): Order("greedy", partial(_guess, each)) for each in _GUESSES},
    **{f"cost + {each}": Order("astar", partial(_cost_and_guess, each)) for each in _GUESSES},
    # Dijkstra follows this too, so by itself it names no search.
    ANY_GUESS: Order(
        None, lambda tile: tile.cost, partial(_cost_and_guess, ("manhattan", "first"))
    ),
}


def orders_followed(maze: Maze, costs: bytes, expanded: Iterable[int]) -> frozenset[str]:
    """The keys of the orders that these expansions follow."""
    followed = set(ORDERS)
    waiting = {maze.start: _Waiting(0, 0, 0, 0, _guesses(maze, maze.start))}
    # A search may stop on finding a goal, on taking it, or never, so goals say nothing.
    done = set(maze.goals)
    for number, tile in enumerate(expanded, 1):
        if tile in done:
            continue
        if tile not in waiting:
            return frozenset()
        chosen = waiting.pop(tile)
        done.add(tile)
        followed = {name for name in followed if _is_least(chosen, waiting.values(), ORDERS[name])}
        for onward in maze.exits(tile):
            steps = chosen.steps + 1
            cost = chosen.cost + costs[onward]
            if known := waiting.get(onward):
                known.steps = min(known.steps, steps)
                known.cost = min(known.cost, cost)
                known.last_found = number
            elif onward not in done:
                waiting[onward] = _Waiting(steps, cost, number, number, _guesses(maze, onward))
    return frozenset(followed)


def _is_least(chosen: _Waiting, others: Iterable[_Waiting], order: Order) -> bool:
    least = order.measure(chosen) - _ROUNDING
    measure = order.at_most or order.measure
    return all(measure(other) >= least for other in others)


def _guesses(maze: Maze, tile: int) -> dict[tuple[str, str], float]:
    x, y = maze.point(tile)
    gaps = [(abs(goal_x - x), abs(goal_y - y)) for goal_x, goal_y in maze.goal_points()]
    guesses = {}
    for name, heuristic in HEURISTICS.items():
        guesses[name, "nearest"] = min(heuristic(*gap) for gap in gaps)
        guesses[name, "first"] = heuristic(*gaps[0])
    return guesses
