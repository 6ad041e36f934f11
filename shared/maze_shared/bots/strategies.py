"""The built-in bots. Each is a `step` function like any other bot's."""

from collections.abc import Callable
from typing import cast

from maze_shared.bots.view import Step, View
from maze_shared.mazes.grid import WALL, Grid, Maze
from maze_shared.mazes.routes import Routes
from maze_shared.mazes.search import BACK, Search, Solver, a_star, breadth_first, depth_first

Strategy = Callable[[View], Step]

# House bots think on the server's event loop, so no call may take long.
_EVENTS_A_THOUGHT = 500
# A plan measures the whole maze from each gem, and under fog each new wall calls for another.
_MOST_TILES_IN_A_PLAN = 10_000

_LEFT_HAND: dict[Step, tuple[Step, ...]] = {
    "N": ("W", "N", "E", "S"),
    "E": ("N", "E", "S", "W"),
    "S": ("E", "S", "W", "N"),
    "W": ("S", "W", "N", "E"),
}


def wall_follower(view: View) -> Step:
    """Keep the left hand on the wall."""
    exits = view.exits()
    step = next(way for way in _LEFT_HAND[view.memory.get("heading", "N")] if way in exits)
    view.memory["heading"] = step
    return step


def dfs(view: View) -> Step:
    """Walk as the depth-first solver does, undoing its way out of dead ends."""
    grid, here = _locate(view)
    if _goals_changed(view) or view.memory.get("expected") != here:
        view.memory["events"] = depth_first(grid, [here], _goal_tiles(view, grid))
        next(view.memory["events"])
    kind, tile, _ = next(view.memory["events"])
    view.memory["expected"] = tile
    return "U" if kind == BACK else cast(Step, grid.heading(here, tile))


def floodfill(view: View) -> Step:
    """Flood the map from the goals, and run downhill."""
    return _follow_route(view, breadth_first, from_goals=True)


def astar(view: View) -> Step:
    """Take the route that A* finds."""
    return _follow_route(view, a_star, from_goals=False)


def planner(view: View) -> Step:
    """Take the gems in the best order for what it knows, and then the goal."""
    too_large = view.fog and len(view.tiles) * (len(view.gems) + 1) > _MOST_TILES_IN_A_PLAN
    if too_large or not view.finish:
        return astar(view)
    grid, here = _locate(view)
    memory = view.memory
    if not _can_follow_route(view):
        if "routes" not in memory:
            goals = frozenset(grid.tile_at(*goal) for goal in view.finish)
            gems = tuple(grid.tile_at(*gem) for gem in view.gems)
            memory["routes"] = Routes(Maze(grid.width, grid.height, grid.tiles, here, goals, gems))
        memory["route"] = []
        memory["routes"].advance()
        if memory["routes"].done:
            memory["route"] = memory.pop("routes").route(here)[::-1]
        return ""
    return _next_on_route(view)


def _goals_changed(view: View) -> bool:
    """Whether they differ from when this was last asked, as when a gem has been collected."""
    before = view.memory.get("goals")
    view.memory["goals"] = view.goals
    return bool(before != view.goals)


def _follow_route(view: View, solver: Solver, *, from_goals: bool) -> Step:
    """Assume that unseen tiles are floor, and search again when that proves wrong."""
    grid, here = _locate(view)
    memory = view.memory
    changed = _goals_changed(view)
    if changed or not _can_follow_route(view):
        if changed or "search" not in memory:
            goals = _goal_tiles(view, grid)
            ends = (goals, {here}) if from_goals else ({here}, goals)
            memory["search"] = Search(solver, grid, *ends)
        memory["route"] = []
        memory["search"].advance(_EVENTS_A_THOUGHT)
        if memory["search"].done:
            path = memory.pop("search").path()
            memory["route"] = path if from_goals else path[::-1]
        return ""
    return _next_on_route(view)


def _can_follow_route(view: View) -> bool:
    """Whether the route in memory leads on from here, with no wall in sight on the next stretch."""
    grid, here = _locate(view)
    route: list[int] = view.memory.get("route", [])  # the goal first, this tile last
    ahead = route[-(4 * view.fog + 2) :]
    return len(route) > 1 and route[-1] == here and all(grid.tiles[t] != WALL for t in ahead)


def _next_on_route(view: View) -> Step:
    route = view.memory["route"]
    return cast(Step, _locate(view)[0].heading(route.pop(), route[-1]))


def _locate(view: View) -> tuple[Grid, int]:
    grid = Grid(view.width, view.height, view.tiles)
    return grid, grid.tile_at(*view.position)


def _goal_tiles(view: View, grid: Grid) -> set[int]:
    return {grid.tile_at(*goal) for goal in view.goals}


STRATEGIES: dict[str, Strategy] = {
    "astar": astar,
    "dfs": dfs,
    "floodfill": floodfill,
    "planner": planner,
    "wall-follower": wall_follower,
}
