"""Where the start and the goal go."""

from array import array
from collections.abc import Collection, Sequence

from maze_shared.errors import BadInput, BadOption
from maze_shared.mazes.grid import NOWHERE, WALL, Grid, Maze, Point
from maze_shared.mazes.search import reachable, regions
from maze_shared.mazes.seeded_random import SeededRandom

PLACES = ("centre", "random", "farthest")

End = frozenset[int] | str  # tiles that are already settled, or one of PLACES


def floor_tile(grid: Grid, point: Point, option: str) -> frozenset[int]:
    tile = grid.tile_at(*point)
    if grid.kind(tile) != WALL:
        return frozenset([tile])
    why = "is in a wall: choose a floor tile, from 0,0 at the top left"
    if tile == NOWHERE:
        why = f"is outside the maze: X,Y go from 0,0 to {grid.width - 1},{grid.height - 1}"
    raise BadOption(f"{option} {point[0]},{point[1]} {why}", option.removeprefix("--"))


def place_ends(grid: Grid, start: End, goal: End, rng: SeededRandom) -> Maze:
    """Settle both ends."""
    if isinstance(start, str) and isinstance(goal, str):
        # "farthest" depends on the other end, so it goes last.
        if PLACES.index(start) <= PLACES.index(goal):
            start = _choose(grid, start, _largest_region(grid), rng)
        else:
            goal = _choose(grid, goal, _largest_region(grid), rng)
    if isinstance(start, str):
        assert not isinstance(goal, str)
        start = _away_from(grid, goal, start, rng)
    if isinstance(goal, str):
        goal = _away_from(grid, start, goal, rng)
    if start & goal:
        raise BadOption("the start is also a goal: move one of them with --start or --goal", "goal")
    return Maze(grid.width, grid.height, grid.tiles, min(start), goal)


def _away_from(grid: Grid, other: Collection[int], place: str, rng: SeededRandom) -> frozenset[int]:
    beyond = reachable(grid, other)[len(other) :]
    return _choose(grid, place, beyond, rng)


def _choose(
    grid: Grid, place: str, nearest_first: Sequence[int], rng: SeededRandom
) -> frozenset[int]:
    if not nearest_first:
        raise BadInput(f"there is no other floor tile within reach to be '{place}': give X,Y")
    if place == "farthest":
        return frozenset([nearest_first[-1]])
    if place == "random":
        return frozenset([rng.pick(nearest_first)])

    def off_centre(tile: int) -> tuple[int, int]:
        x, y = grid.point(tile)
        return (x - grid.width // 2) ** 2 + (y - grid.height // 2) ** 2, tile

    return frozenset([min(nearest_first, key=off_centre)])


def _largest_region(grid: Grid) -> Sequence[int]:
    return max(regions(grid), key=len, default=array("i"))


def contest_ends(grid: Grid) -> tuple[frozenset[int], frozenset[int]]:
    """A micromouse's start, in the bottom left cell, and its goal, the cells in the middle."""
    columns, rows = grid.width // 2, grid.height // 2
    start = frozenset([grid.tile_at(1, grid.height - 2)])
    xs = {(columns - 1) // 2, columns // 2}
    ys = {(rows - 1) // 2, rows // 2}
    goals = frozenset(grid.tile_at(2 * x + 1, 2 * y + 1) for x in xs for y in ys)
    of_cells = grid.width % 2 and grid.height % 2 and max(columns, rows) > 2
    if not of_cells or any(grid.kind(tile) == WALL for tile in start | goals):
        raise BadInput(
            "a micromouse needs a maze of at least 3 cells a side, with walls between them"
        )
    return start, goals
