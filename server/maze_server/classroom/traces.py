"""Searches as traces for the page to draw. This runs in a worker process."""

import msgspec

from maze_shared.classroom.messages import Drawn, SearchStep, SearchTrace, SetUp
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
    glyphs, ends = drawn.tiles, (drawn.start, drawn.goal)
    if len(glyphs) != drawn.width * drawn.height:
        raise BadInput("That maze's tiles do not match its size.")
    if drawn.start == drawn.goal or any(glyphs[end : end + 1] in ("", "#") for end in ends):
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
    going, g, steps = search(maze, solver), {maze.start: 0}, list[SearchStep]()

    def entry(tile: int) -> list[float]:
        h = round(estimate(tile), 2)
        return [tile, g[tile], h, h if best_first and not best_first.counts_g else g[tile] + h]

    steps.append(SearchStep(maze.start, [entry(maze.start)], [], 0))
    while not going.done:
        for kind, tile, source in going.advance(1):
            if kind == BACK:
                steps.append(SearchStep(tile, [], [source], going.expanded))
            elif kind == QUEUE:
                if g[source] + costs[tile] < g.get(tile, 2**31):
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
