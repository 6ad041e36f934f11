"""Perfect mazes. Cells are the tiles with odd x and y; the tile between two is their door.

A seed must give the same maze for good, so the order of every random choice here is fixed.
"""

from array import array
from collections.abc import Callable

from maze_shared.mazes.grid import FLOOR, WALL, Grid, Point
from maze_shared.mazes.seeded_random import SeededRandom


def is_cell(point: Point) -> bool:
    x, y = point
    return x % 2 == 1 and y % 2 == 1


class Carver:
    """A solid grid, being carved."""

    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.tiles = bytearray([WALL]) * (width * height)
        self.grid = Grid(width, height, self.tiles)
        self.cells = array("i")
        for y in range(1, height, 2):
            self.cells.extend(range(y * width + 1, (y + 1) * width, 2))

    def neighbours(self, cell: int) -> list[int]:
        width = self.width
        x = cell % width
        found = []
        if x + 2 < width:
            found.append(cell + 2)
        if cell + 2 * width < len(self.tiles):
            found.append(cell + 2 * width)
        if x > 1:
            found.append(cell - 2)
        if cell > 2 * width:
            found.append(cell - 2 * width)
        return found

    def join(self, cell: int, neighbour: int) -> None:
        self.tiles[cell] = self.tiles[(cell + neighbour) // 2] = self.tiles[neighbour] = FLOOR


def prim(carver: Carver, rng: SeededRandom) -> None:
    """Grow from one cell, adding a random cell of the frontier each time."""
    tiles = carver.tiles
    frontier = [rng.pick(carver.cells)]
    listed = bytearray(len(tiles))
    while frontier:
        index = rng.below(len(frontier))
        cell = frontier[index]
        frontier[index] = frontier[-1]  # taking from the end keeps the whole linear
        frontier.pop()
        carved = []
        for neighbour in carver.neighbours(cell):
            if tiles[neighbour] == FLOOR:
                carved.append(neighbour)
            elif not listed[neighbour]:
                listed[neighbour] = True
                frontier.append(neighbour)
        carver.join(cell, rng.pick(carved) if carved else cell)


def backtracker(carver: Carver, rng: SeededRandom) -> None:
    """Tunnel at random, and back up when boxed in."""
    stack = array("i", [rng.pick(carver.cells)])
    while stack:
        solid = [cell for cell in carver.neighbours(stack[-1]) if carver.tiles[cell] == WALL]
        if solid:
            cell = rng.pick(solid)
            carver.join(stack[-1], cell)
            stack.append(cell)
        else:
            stack.pop()


def kruskal(carver: Carver, rng: SeededRandom) -> None:
    """Open doors in random order, unless their two sides are already connected."""
    leaders = array("i", range(len(carver.tiles)))

    def leader(cell: int) -> int:
        while leaders[cell] != cell:
            leaders[cell] = leaders[leaders[cell]]
            cell = leaders[cell]
        return cell

    doors = array("i")
    for cell in carver.cells:
        for neighbour in carver.neighbours(cell):
            if neighbour > cell:
                doors.append((cell + neighbour) // 2)
    rng.shuffle(doors)
    for door in doors:
        is_between_rows = door % carver.width % 2
        across = carver.width if is_between_rows else 1
        one = leader(door - across)
        other = leader(door + across)
        if one != other:
            leaders[max(one, other)] = min(one, other)
            carver.join(door - across, door + across)


def wilson(carver: Carver, rng: SeededRandom) -> None:
    """Add loop-erased random walks, which makes every perfect maze equally likely."""
    tiles = carver.tiles
    # Any root gives the same odds, and walks find the middle soonest.
    tiles[carver.grid.tile_at(carver.width // 2 | 1, carver.grid.height // 2 | 1)] = FLOOR
    last_exit = array("i", [0]) * len(tiles)
    for origin in carver.cells:
        cell = origin
        while tiles[cell] == WALL:
            onward = rng.pick(carver.neighbours(cell))
            last_exit[cell] = onward  # overwriting an earlier exit erases the loop
            cell = onward
        cell = origin
        while tiles[cell] == WALL:
            tiles[cell] = tiles[(cell + last_exit[cell]) // 2] = FLOOR
            cell = last_exit[cell]


GENERATORS: dict[str, Callable[[Carver, SeededRandom], None]] = {
    "prim": prim,
    "backtracker": backtracker,
    "kruskal": kruskal,
    "wilson": wilson,
}


def open_dead_ends(carver: Carver, share: float, rng: SeededRandom) -> None:
    exits = carver.grid.exits
    dead_ends = [cell for cell in carver.cells if len(exits(cell)) == 1]
    rng.shuffle(dead_ends)
    wanted = round(share * len(dead_ends))
    for cell in dead_ends:
        if wanted <= 0:
            return
        shut = [other for other in carver.neighbours(cell) if carver.tiles[(cell + other) // 2]]
        if shut and len(exits(cell)) == 1:
            other = rng.pick(shut)
            wanted -= 2 if len(exits(other)) == 1 else 1
            carver.join(cell, other)


def shape_for_micromouse(carver: Carver) -> tuple[int, frozenset[int]]:
    """Give the maze a contest's start and goal, and return them.

    The start is the bottom left cell, open only to the north. The goal is a room of four cells.
    """
    width = carver.width
    down = 2 * width  # from a cell to the one below it
    start = carver.grid.tile_at(1, carver.grid.height - 2)
    carver.join(start, start - down)
    if carver.tiles[start + 1] == FLOOR:
        carver.tiles[start + 1] = WALL
        carver.join(start - down, start - down + 2)  # the way round the door just shut
        carver.join(start - down + 2, start + 2)
    corner = carver.grid.tile_at(width // 2 - 1, carver.grid.height // 2 - 1)
    room = (corner, corner + 2, corner + 2 + down, corner + down)
    for index, cell in enumerate(room):
        carver.join(cell, room[index - 1])
    return start, frozenset(room)
