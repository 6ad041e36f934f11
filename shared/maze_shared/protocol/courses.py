"""Rebuilding a maze from the fields that carry it, in a message or in a replay."""

from collections.abc import Iterable

from maze_shared.mazes.grid import FLOOR, NOWHERE, UNSEEN, WALL, Grid, Maze, unpack_bits
from maze_shared.protocol.codec import ProtocolError
from maze_shared.protocol.messages import Spot

# Indexed by `known + 2 * wall`.
_KINDS = bytes([UNSEEN, FLOOR, UNSEEN, WALL]).ljust(256, b"\0")


def spots(maze: Maze) -> tuple[Spot, list[Spot]]:
    """The start and the goals, as they travel."""
    return Spot(*maze.point(maze.start)), [Spot(*point) for point in maze.goal_points()]


def gem_spots(maze: Maze) -> list[Spot] | None:
    return [Spot(*maze.point(gem)) for gem in maze.gems] or None


def gem_indexes(held: int) -> list[int]:
    return [index for index in range(held.bit_length()) if held >> index & 1]


def gem_mask(indexes: Iterable[int] | None) -> int:
    return sum({1 << index for index in indexes or ()})


def known_maze(
    width: int,
    height: int,
    start: Spot,
    goals: Iterable[Spot],
    walls: bytes | None,
    known: bytes | None = None,
    gems: Iterable[Spot] | None = None,
) -> Maze:
    """A maze whose tiles can be filled in later. With no `walls`, all of it is unseen."""
    count = width * height
    try:
        tiles = bytes([UNSEEN]) * count if walls is None else unpack_bits(walls, count)
        if walls is not None and known is not None:
            both = int.from_bytes(unpack_bits(known, count)) + 2 * int.from_bytes(tiles)
            tiles = both.to_bytes(count).translate(_KINDS)
    except ValueError as error:
        raise ProtocolError(str(error)) from None
    grid = Grid(width, height, tiles)
    first, *last = (grid.tile_at(spot.x, spot.y) for spot in (start, *goals))
    if NOWHERE in (first, *last):
        raise ProtocolError("its start or a goal is outside the maze")
    gem_tiles = tuple(grid.tile_at(spot.x, spot.y) for spot in gems or ())
    if len({NOWHERE, first, *gem_tiles}) != len(gem_tiles) + 2:
        raise ProtocolError("a gem is outside the maze, on the start or on another gem")
    return Maze(width, height, bytearray(tiles), first, frozenset(last), gem_tiles)
