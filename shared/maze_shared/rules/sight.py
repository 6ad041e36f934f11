"""What a racer can see in fog: the square of tiles within a radius of where it stands."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache

from maze_shared.mazes.grid import Grid

MAX_PEERS_IN_SIGHT = 16
_STRIDE = 2**16  # wider than any maze, so that no offset leads round into the next row


def is_in_sight(grid: Grid, tile: int, other: int, radius: int) -> bool:
    y, x = divmod(tile, grid.width)
    other_y, other_x = divmod(other, grid.width)
    return abs(other_x - x) <= radius and abs(other_y - y) <= radius


def window(grid: Grid, tile: int, radius: int) -> list[slice]:
    """The tiles in sight from one tile, as a slice of each row."""
    y, x = divmod(tile, grid.width)
    left = max(x - radius, 0)
    right = min(x + radius + 1, grid.width)
    rows = range(max(y - radius, 0), min(y + radius + 1, grid.height))
    return [slice(row * grid.width + left, row * grid.width + right) for row in rows]


def seen_from(grid: Grid, eyes: Iterable[int], radius: int, tiles: Mapping[int, int]) -> set[int]:
    """The racers in sight of any of these tiles. `tiles` has where each racer stands, by id."""
    width = grid.width
    columns: defaultdict[int, int] = defaultdict(int)  # for each row, a bit for each tile in sight
    for eye in eyes:
        y, x = divmod(eye, width)
        in_sight = (1 << x + radius + 1) - (1 << max(x - radius, 0))
        for row in range(y - radius, y + radius + 1):
            columns[row] |= in_sight
    return {id for id, tile in tiles.items() if columns[tile // width] >> tile % width & 1}


class Sight:
    """What a racer or a team has seen, as a bit for each tile of the rows that it came near."""

    __slots__ = ("_grid", "_radius", "_rows", "_stood")

    def __init__(self, grid: Grid, radius: int) -> None:
        self._grid = grid
        self._radius = radius
        self._rows: dict[int, int] = {}
        self._stood: dict[int, int] = {}  # likewise, the tiles that it has looked from

    def look(self, tile: int) -> list[int]:
        """Look around from a tile, and return what had not been seen before."""
        y, x = divmod(tile, self._grid.width)
        stood = self._stood.get(y, 0)
        if stood >> x & 1:
            return []
        self._stood[y] = stood | 1 << x
        width = self._grid.width
        radius = self._radius
        fresh = []
        in_sight = (1 << min(x + radius + 1, width)) - (1 << max(x - radius, 0))
        end = min((y + radius + 1) * width, len(self._grid.tiles))
        for row in range(max(y - radius, 0) * width, end, width):
            seen = self._rows.get(row, 0)
            if new := in_sight & ~seen:
                self._rows[row] = seen | new
                while new:
                    lowest_bit = new & -new
                    fresh.append(row + lowest_bit.bit_length() - 1)
                    new ^= lowest_bit
        return fresh

    def flags(self) -> bytes:
        """A byte for each tile of the maze: 1 if it has been seen."""
        width = self._grid.width
        digits = bytearray(b"0") * len(self._grid.tiles)
        for row, seen in self._rows.items():
            digits[row : row + width] = format(seen, f"0{width}b")[::-1].encode()
        return bytes(digits).translate(bytes.maketrans(b"01", b"\0\1"))


def nearest_racers(grid: Grid, tiles: Mapping[int, int], radius: int) -> dict[int, list[int]]:
    """For each occupied tile, the nearest racers: enough for one of them and its peers.

    `tiles` maps each racer's id to its tile.
    """
    standing: defaultdict[int, list[int]] = defaultdict(list)
    for racer, tile in tiles.items():
        standing[tile].append(racer)
    # Only tiles in neighbouring blocks of this size can be within the radius.
    blocks: defaultdict[tuple[int, int], list[tuple[int, int]]] = defaultdict(list)
    for tile in standing:
        x, y = grid.point(tile)
        blocks[x // radius, y // radius].append((y * _STRIDE + x, tile))
    distances = _distances(radius)
    nearest = {}
    for (column, row), occupied in blocks.items():
        around = [
            other
            for dx in (-1, 0, 1)
            for dy in (-1, 0, 1)
            for other in blocks.get((column + dx, row + dy), ())
        ]
        for here, tile in occupied:
            racers: list[int] = []
            near = [(distances[at - here], other) for at, other in around if at - here in distances]
            for _, other in sorted(near):
                racers += standing[other]
                if len(racers) > MAX_PEERS_IN_SIGHT:
                    break
            nearest[tile] = racers[: MAX_PEERS_IN_SIGHT + 1]
    return nearest


@cache
def _distances(radius: int) -> dict[int, int]:
    """By the offset from a tile to each that is in sight of it, in rows of `_STRIDE`."""
    span = range(-radius, radius + 1)
    return {dy * _STRIDE + dx: max(abs(dx), abs(dy)) for dy in span for dx in span}
