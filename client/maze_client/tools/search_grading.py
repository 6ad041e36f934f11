"""Marking a search: whether its route is legal, what it costs, and how many tiles it expanded."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

from maze_client.bot.loader import Bot
from maze_shared.bots.failure import BotFailure
from maze_shared.bots.limits import BOT_SEEDS
from maze_shared.bots.search_judge import Effort, SearchJudge, built_in_efforts
from maze_shared.mazes.grid import Maze
from maze_shared.mazes.mud import cost_of, scatter_mud
from maze_shared.mazes.search import SOLVERS


class Searched(NamedTuple):
    """One search of one maze."""

    own: Effort
    built_in: dict[str, Effort]

    @property
    def best_cost(self) -> int:
        return self.built_in["dijkstra"].cost or 0

    def figures(self) -> dict[str, Any]:
        return {"cost": self.own.cost, "best_cost": self.best_cost, "expanded": self.own.expanded}


async def search_once(
    bot: Bot, maze: Maze, seed: int, mud: float
) -> tuple[int, Searched, BotFailure | None]:
    """The steps of its route, its effort, and why it has no route."""
    costs, searcher = scatter_mud(maze, mud, seed), bot.new_searcher()
    judge, route, failure = SearchJudge(maze, costs), [maze.start], None
    try:
        route = judge.route(await searcher.search(maze, judge.expand, seed % BOT_SEEDS))
    except BotFailure as error:
        failure = error
    finally:
        await searcher.stop()
    own = Effort(None if failure else cost_of(route, costs), len(judge.expanded))
    return len(route) - 1, Searched(own, built_in_efforts(maze, costs)), failure


def search_figures(searches: Sequence[Searched]) -> dict[str, Any]:
    """Over those that gave a legal route."""
    if not (legal := [each for each in searches if each.own.cost is not None]):
        return {
            "mean_ratio": None,
            "best_routes": 0,
            "mean_expanded": None,
            "expanded_ratio": None,
            "like": None,
        }
    expanded = fmean(each.own.expanded for each in legal)
    unlike = {name: _unlikeness(legal, name) for name in SOLVERS}
    return {
        "mean_ratio": round(fmean((each.own.cost or 0) / each.best_cost for each in legal), 3),
        "best_routes": sum(each.own.cost == each.best_cost for each in legal),
        "mean_expanded": round(expanded, 1),
        "expanded_ratio": round(expanded / fmean(e.built_in["astar"].expanded for e in legal), 3),
        "like": " or ".join(name for name in unlike if unlike[name] == min(unlike.values())),
    }


def _unlikeness(searches: Sequence[Searched], name: str) -> tuple[bool, float]:
    """Breaking ties another way changes the expansions a little, and never the best cost.

    So a search that misses a best route is least like those that never do.
    """
    missed, other_missed, distance = False, False, 0.0
    for each in searches:
        own, other = each.own, each.built_in[name]
        misses, other_misses = own.cost != each.best_cost, other.cost != each.best_cost
        missed, other_missed = missed or misses, other_missed or other_misses
        distance += (misses != other_misses) / 4
        distance += abs(own.expanded - other.expanded) / max(own.expanded, other.expanded)
    return missed and not other_missed, distance


def built_in_rows(mazes: Sequence[tuple[int, Maze]], mud: float) -> list[dict[str, Any]]:
    efforts = [built_in_efforts(maze, scatter_mud(maze, mud, seed)) for seed, maze in mazes]
    return [
        {"name": f"({name})", "finishes": len(mazes), "runs": []}
        | search_figures([Searched(each[name], each) for each in efforts])
        for name in SOLVERS
    ]
