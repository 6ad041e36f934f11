"""What every format gives: a grid of glyphs, one for each tile."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from maze_shared.errors import BadInput
from maze_shared.mazes.grid import FLOOR, Grid, Point
from maze_shared.mazes.limits import MAX_SIDE

WALL_GLYPHS = "#█%"
FLOOR_GLYPHS = " ."
GEM_GLYPH = "$"
MARK_PAIRS = ("se", "sg", "sf", "ab", "@!", "@*", "pg")  # each a start and a goal
MARK_GLYPHS = "".join(MARK_PAIRS)
TOO_LARGE = f"it is larger than {MAX_SIDE} x {MAX_SIDE} tiles: use a smaller maze"
EMPTY = "it is empty: draw a maze with # for walls, S for start and E for goal"

# Starts and goals that a file gives as numbers, for each order that the numbers may be in.
KeyedEnds = dict[str, tuple[list[Point], list[Point]]]


class Line(NamedTuple):
    """A line of a file in lower case, with its number for messages."""

    number: int
    text: str


@dataclass
class GlyphGrid:
    """One reading of a file, before its ends are found."""

    kind: str  # the format, in words
    rows: list[Line]  # they are padded to one length
    walls: str = "#"
    skipped: int = 0  # lines of text above and below the maze
    doubt: str = ""  # another plausible reading, and the flag that chooses it
    of_cells: bool = False  # whether it could be a micromouse's maze
    is_guess: bool = False
    rivals: dict[str, "GlyphGrid"] = field(default_factory=dict)  # readings with another --wall
    keyed_ends: KeyedEnds = field(default_factory=dict)

    def __post_init__(self) -> None:
        width = max((len(row.text) for row in self.rows), default=0)
        if not width:
            raise BadInput(EMPTY)
        if max(width, len(self.rows)) > MAX_SIDE:
            raise BadInput(TOO_LARGE)
        self.rows = [Line(number, row.ljust(width)) for number, row in self.rows]

    @cached_property
    def glyphs(self) -> str:
        return "".join(row.text for row in self.rows)

    @cached_property
    def grid(self) -> Grid:
        kinds = {ord(glyph): int(glyph in self.walls) for glyph in set(self.glyphs)}
        return Grid(len(self.rows[0].text), len(self.rows), self.glyphs.translate(kinds).encode())

    def tiles_of(self, glyph: str) -> list[int]:
        """The floor tiles that are drawn with this glyph."""
        found = [] if glyph in self.walls else re.finditer(re.escape(glyph), self.glyphs)
        return [match.start() for match in found]


def one_glyph(glyphs: str) -> str:
    """The glyph for floor that is drawn with several: a mark, or else any that is not plain."""
    marks = [glyph for glyph in glyphs if glyph in MARK_GLYPHS]
    others = [glyph for glyph in glyphs if glyph not in FLOOR_GLYPHS + WALL_GLYPHS]
    return (marks or others or [" "])[0]


def border_gaps(grid: Grid) -> list[list[int]]:
    """The tiles of each opening in the border, in reading order."""
    size = len(grid.tiles)
    top = range(grid.width)
    right = range(grid.width - 1, size, grid.width)
    bottom = range(size - grid.width, size)
    left = range(0, size, grid.width)
    border = list(dict.fromkeys([*top, *right, *reversed(bottom), *reversed(left)]))
    gaps = [list(run) for kind, run in groupby(border, grid.kind) if kind == FLOOR]
    if len(gaps) > 1 and gaps[0][0] == border[0] and gaps[-1][-1] == border[-1]:
        gaps[0] += gaps.pop()  # one gap, round the top left corner
    return sorted(sorted(gap) for gap in gaps)


def share_of_border(grid: Grid, tiles: int) -> float:
    return tiles / max(1, 2 * (grid.width + grid.height) - 4)


def is_enclosed(grid: Grid) -> bool:
    """Whether a wall runs round the grid, with only doors in it."""
    gaps = border_gaps(grid)
    most_open = 0.25 if len(gaps) <= 2 else 0.1
    return share_of_border(grid, sum(map(len, gaps))) <= most_open
