"""The grid of tiles. A tile is named by its number, `y * width + x`."""

from dataclasses import dataclass

Point = tuple[int, int]

FLOOR = 0
WALL = 1
UNSEEN = 2
NOWHERE = -1
HEADINGS: dict[str, Point] = {"N": (0, -1), "E": (1, 0), "S": (0, 1), "W": (-1, 0)}
OPPOSITE = {"N": "S", "E": "W", "S": "N", "W": "E"}

_TO_DIGITS = bytes.maketrans(b"\0\1", b"01")
_FROM_DIGITS = bytes.maketrans(b"01", b"\0\1")


@dataclass(frozen=True, slots=True)
class Grid:
    """Walls and floor. What a racer knows under fog also has tiles that are still unseen."""

    width: int
    height: int
    tiles: bytes | bytearray | memoryview

    def point(self, tile: int) -> Point:
        return tile % self.width, tile // self.width

    def tile_at(self, x: int, y: int) -> int:
        if 0 <= x < self.width and 0 <= y < self.height:
            return y * self.width + x
        return NOWHERE

    def beside(self, tile: int, heading: str) -> int:
        width = self.width
        if heading == "E":
            return tile + 1 if (tile + 1) % width else NOWHERE
        if heading == "W":
            return tile - 1 if tile % width else NOWHERE
        if heading == "N":
            return tile - width if tile >= width else NOWHERE
        return tile + width if tile + width < width * self.height else NOWHERE

    def kind(self, tile: int) -> int:
        return WALL if tile == NOWHERE else self.tiles[tile]

    def exits(self, tile: int) -> list[int]:
        """The neighbours that are not known to be wall: east, south, west, north."""
        tiles = self.tiles
        width = self.width
        x = tile % width
        found = []
        if x + 1 < width and tiles[tile + 1] != WALL:
            found.append(tile + 1)
        if tile + width < len(tiles) and tiles[tile + width] != WALL:
            found.append(tile + width)
        if x and tiles[tile - 1] != WALL:
            found.append(tile - 1)
        if tile >= width and tiles[tile - width] != WALL:
            found.append(tile - width)
        return found

    def heading(self, tile: int, neighbour: int) -> str:
        """The step from a tile to its neighbour."""
        if abs(neighbour - tile) == self.width:
            return "S" if neighbour > tile else "N"
        return "E" if neighbour > tile else "W"


@dataclass(frozen=True, slots=True)
class Maze(Grid):
    """A grid with a start, goals, and gems to collect before a goal counts."""

    start: int
    goals: frozenset[int]
    gems: tuple[int, ...] = ()  # a set of them is a mask, with bit i for gem i

    @property
    def all_gems(self) -> int:
        return (1 << len(self.gems)) - 1

    def gems_left(self, held: int) -> list[int]:
        return [gem for index, gem in enumerate(self.gems) if not held >> index & 1]

    def targets(self, held: int) -> list[int]:
        """Where a racer who holds these gems may go next: to the other gems, or else to a goal."""
        return self.gems_left(held) or sorted(self.goals)

    def goal_points(self) -> list[Point]:
        return [self.point(goal) for goal in sorted(self.goals)]

    def with_tiles(self, tiles: bytes | bytearray) -> "Maze":
        return Maze(self.width, self.height, tiles, self.start, self.goals, self.gems)


def pack_bits(flags: bytes | bytearray | memoryview) -> bytes:
    """Bytes of 0 and 1 as a bitmap, high bit first."""
    digits = bytes(flags).translate(_TO_DIGITS) + b"0" * (-len(flags) % 8)
    return int(digits, 2).to_bytes(len(digits) // 8)


def unpack_bits(bitmap: bytes, count: int) -> bytes:
    if len(bitmap) != (count + 7) // 8:
        raise ValueError("its walls do not match its size")
    digits = format(int.from_bytes(bitmap), f"0{len(bitmap) * 8}b")
    return digits[:count].encode().translate(_FROM_DIGITS)
