"""Searches as traces for the page to draw. This runs in a worker process."""

import msgspec

from maze_server.classroom.messages import Drawn, SearchStep, SearchTrace, SetUp
from maze_shared.errors import BadInput
from maze_shared.mazes.grid import FLOOR, NOWHERE, WALL, Maze
from maze_shared.mazes.mud import MUD_COST, cost_of
from maze_shared.mazes.search import BACK, HEURISTICS, QUEUE, SOLVERS, BestFirst, search, tuned

TITLES = {
    "bfs": "Breadth-first",
    "dfs": "Depth-first",
    "dijkstra": "Dijkstra",
    "greedy": "Greedy",
    "astar": "A*",
}


def maze_of(drawn: Drawn) -> tuple[Maze, bytes]:
    """With the cost of each tile."""
    glyphs = drawn.tiles
    if len(glyphs) != drawn.width * drawn.height:
        raise BadInput("That maze's tiles do not match its size.")
    on_floor = all(end < len(glyphs) and glyphs[end] != "#" for end in (drawn.start, drawn.goal))
    if drawn.start == drawn.goal or not on_floor:
        raise BadInput("The start and the goal must be two tiles of floor.")
    tiles = bytes(WALL if glyph == "#" else FLOOR for glyph in glyphs)
    costs = bytes(MUD_COST if glyph == "~" else 1 for glyph in glyphs)
    return Maze(drawn.width, drawn.height, tiles, drawn.start, frozenset([drawn.goal])), costs


def check(set_up: SetUp) -> None:
    maze_of(set_up)
    if not SOLVERS.keys() >= {*set_up.searches}:
        raise BadInput(f"A search is one of {', '.join(SOLVERS)}.")
    if set_up.heuristic not in HEURISTICS:
        raise BadInput(f"A heuristic is one of {', '.join(HEURISTICS)}.")


def traces_json(set_up: SetUp) -> bytes:
    return msgspec.json.encode([trace(set_up, name) for name in set_up.searches])


def trace(set_up: SetUp, name: str) -> SearchTrace:
    maze, costs = maze_of(set_up)
    solver = tuned(name, costs, set_up.heuristic, set_up.weight)
    best_first = solver if isinstance(solver, BestFirst) else None
    estimate = best_first.estimator(maze, maze.goals) if best_first else lambda tile: 0
    is_greedy = best_first is not None and not best_first.counts_g
    going = search(maze, solver)
    g = {maze.start: 0}  # the cost of the way to each tile

    def entry(tile: int) -> list[float]:
        h = round(estimate(tile), 2)
        f = h if is_greedy else g[tile] + h
        return [tile, g[tile], h, f]

    steps = [SearchStep(maze.start, [entry(maze.start)], [], 0)]
    while not going.done:
        for kind, tile, source in going.advance(1):
            if kind == BACK:
                steps.append(SearchStep(tile, [], [source], going.expanded))
            elif kind == QUEUE:
                if tile not in g or g[source] + costs[tile] < g[tile]:
                    g[tile] = g[source] + costs[tile]
                    steps[-1].added.append(entry(tile))
            elif name != "dfs":
                steps.append(SearchStep(tile, [], [tile], going.expanded))
            elif source != NOWHERE:  # its stack is the way that it has come
                g[tile] = g[source] + costs[tile]
                steps.append(SearchStep(tile, [entry(tile)], [], going.expanded))
    route = going.path() if going.found else []
    if best_first:
        return SearchTrace("heap", steps, route, cost_of(route, costs))
    return SearchTrace("stack" if name == "dfs" else "queue", steps, route, cost_of(route, costs))
