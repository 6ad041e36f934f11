"""Where the gems go. A seed must give the same gems for good, so nothing here may change."""

from dataclasses import replace

from maze_shared.errors import BadInput, BadOption
from maze_shared.mazes.generators import is_cell
from maze_shared.mazes.grid import Maze
from maze_shared.mazes.limits import MAX_GEMS
from maze_shared.mazes.routes import UNREACHABLE, distances_from
from maze_shared.mazes.seeded_random import SeededRandom

_TILES_TO_A_GEM = 3
_CANDIDATES = 8  # for each gem, of which the one farthest from the others is taken


def check_gems_fit(gems: int, floor: int) -> None:
    """`floor` counts the tiles that can be reached, with the goals as one."""
    most = max(floor // _TILES_TO_A_GEM - 1, 0)
    if gems > most:
        raise BadOption(f"this maze is too small for --gems {gems}: it has room for {most}", "gems")


def scatter_gems(maze: Maze, count: int, rng: SeededRandom) -> Maze:
    """Spread gems out, away from every shortest route wherever the maze allows that."""
    from_start = distances_from(maze, [maze.start])
    to_goal = distances_from(maze, maze.goals)
    free = [
        tile for tile, steps in enumerate(from_start) if 0 < steps < UNREACHABLE and to_goal[tile]
    ]
    check_gems_fit(count, len(free) + 2)
    aside = [tile for tile in free if from_start[tile] + to_goal[tile] > to_goal[maze.start]]
    cells = [tile for tile in aside if is_cell(maze.point(tile))]
    taken = [maze.point(maze.start), maze.point(min(maze.goals))]

    def clearance(tile: int) -> int:
        x, y = maze.point(tile)
        return min((x - other_x) ** 2 + (y - other_y) ** 2 for other_x, other_y in taken)

    gems: list[int] = []
    for pool in (cells, aside, free):
        pool[:] = (tile for tile in pool if tile not in gems)
        while pool and len(gems) < count:
            gems.append(max((rng.pick(pool) for _ in range(_CANDIDATES)), key=clearance))
            pool.remove(gems[-1])
            taken.append(maze.point(gems[-1]))
    return replace(maze, gems=tuple(sorted(gems)))


def with_drawn_gems(maze: Maze, gems: tuple[int, ...]) -> Maze:
    """With a file's gems, less any that an end has been moved onto."""
    ends = {maze.start, *maze.goals}
    return replace(maze, gems=tuple(gem for gem in gems if gem not in ends))


def goals_as_gems(maze: Maze) -> Maze:
    """With a gem on each goal, beside any that it has."""
    gems = sorted({*maze.gems, *maze.goals})
    if len(gems) > MAX_GEMS:
        what = "goals and gems" if maze.gems else "goals"
        raise BadInput(
            f"--gems all takes up to {MAX_GEMS} {what}, and this maze has {len(gems)}: "
            "the best order through more takes too long to find"
        )
    return replace(maze, gems=tuple(gems))
