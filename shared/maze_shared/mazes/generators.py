"""Perfect mazes. Cells are the tiles with odd x and y; the tile between two is their door.

A seed must give the same maze for good, so the order of every random choice here is fixed.
"""

from array import array
from collections.abc import Callable

from maze_shared.mazes.dice import Dice
from maze_shared.mazes.grid import FLOOR, WALL, Grid


class Rock:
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


def prim(rock: Rock, dice: Dice) -> None:
    """Grow from one cell, adding a random cell of the frontier each time."""
    tiles = rock.tiles
    frontier = [dice.pick(rock.cells)]
    listed = bytearray(len(tiles))
    while frontier:
        index = dice.below(len(frontier))
        cell = frontier[index]
        frontier[index] = frontier[-1]  # taking from the end keeps the whole linear
        frontier.pop()
        carved = []
        for neighbour in rock.neighbours(cell):
            if tiles[neighbour] == FLOOR:
                carved.append(neighbour)
            elif not listed[neighbour]:
                listed[neighbour] = True
                frontier.append(neighbour)
        rock.join(cell, dice.pick(carved) if carved else cell)


def backtracker(rock: Rock, dice: Dice) -> None:
    """Tunnel at random, and back up when boxed in."""
    stack = array("i", [dice.pick(rock.cells)])
    while stack:
        solid = [cell for cell in rock.neighbours(stack[-1]) if rock.tiles[cell] == WALL]
        if solid:
            cell = dice.pick(solid)
            rock.join(stack[-1], cell)
            stack.append(cell)
        else:
            stack.pop()


def kruskal(rock: Rock, dice: Dice) -> None:
    """Open doors in random order, unless their two sides are already connected."""
    leaders = array("i", range(len(rock.tiles)))

    def leader(cell: int) -> int:
        while leaders[cell] != cell:
            leaders[cell] = leaders[leaders[cell]]
            cell = leaders[cell]
        return cell

    doors = array("i", ((a + b) // 2 for a in rock.cells for b in rock.neighbours(a) if b > a))
    dice.shuffle(doors)
    for door in doors:
        across = rock.width if door % rock.width % 2 else 1
        one, other = leader(door - across), leader(door + across)
        if one != other:
            leaders[max(one, other)] = min(one, other)
            rock.join(door - across, door + across)


def wilson(rock: Rock, dice: Dice) -> None:
    """Add loop-erased random walks, which makes every perfect maze equally likely."""
    tiles = rock.tiles
    # Any root gives the same odds, and walks find the middle soonest.
    tiles[rock.grid.tile_at(rock.width // 2 | 1, rock.grid.height // 2 | 1)] = FLOOR
    last_exit = array("i", [0]) * len(tiles)
    for origin in rock.cells:
        cell = origin
        while tiles[cell] == WALL:
            onward = dice.pick(rock.neighbours(cell))
            last_exit[cell] = onward  # overwriting an earlier exit erases the loop
            cell = onward
        cell = origin
        while tiles[cell] == WALL:
            tiles[cell] = tiles[(cell + last_exit[cell]) // 2] = FLOOR
            cell = last_exit[cell]


GENERATORS: dict[str, Callable[[Rock, Dice], None]] = {
    "prim": prim,
    "backtracker": backtracker,
    "kruskal": kruskal,
    "wilson": wilson,
}


def open_dead_ends(rock: Rock, share: float, dice: Dice) -> None:
    exits = rock.grid.exits
    dead_ends = [cell for cell in rock.cells if len(exits(cell)) == 1]
    dice.shuffle(dead_ends)
    wanted = round(share * len(dead_ends))
    for cell in dead_ends:
        if wanted <= 0:
            return
        shut = [other for other in rock.neighbours(cell) if rock.tiles[(cell + other) // 2]]
        if shut and len(exits(cell)) == 1:
            other = dice.pick(shut)
            wanted -= 2 if len(exits(other)) == 1 else 1
            rock.join(cell, other)


def shape_for_micromouse(rock: Rock) -> tuple[int, frozenset[int]]:
    """Give the maze a contest's start and goal, and return them.

    The start is the bottom left cell, open only to the north. The goal is a room of four cells.
    """
    width, down = rock.width, 2 * rock.width
    start = rock.grid.tile_at(1, rock.grid.height - 2)
    rock.join(start, start - down)
    if rock.tiles[start + 1] == FLOOR:
        rock.tiles[start + 1] = WALL
        rock.join(start - down, start - down + 2)  # the way round the door just shut
        rock.join(start - down + 2, start + 2)
    corner = rock.grid.tile_at(width // 2 - 1, rock.grid.height // 2 - 1)
    room = (corner, corner + 2, corner + 2 + down, corner + down)
    for index, cell in enumerate(room):
        rock.join(cell, room[index - 1])
    return start, frozenset(room)
