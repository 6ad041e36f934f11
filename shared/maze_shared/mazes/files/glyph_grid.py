"""What every format gives: a grid of glyphs, one for each tile."""

from dataclasses import dataclass, field
from functools import cached_property

from maze_shared.errors import BadInput
from maze_shared.mazes.files.lines import EMPTY, TOO_LARGE, Line
from maze_shared.mazes.grid import Grid, Point
from maze_shared.mazes.limits import MAX_SIDE


@dataclass
class GlyphGrid:
    kind: str  # the format, in words
    rows: list[Line]  # in lower case; they are padded to one length
    walls: str = "#"
    skipped: int = 0  # lines of text above and below the maze
    doubt: str = ""  # another plausible reading, and the flag that chooses it
    of_cells: bool = False  # whether it could be a micromouse's maze
    is_guess: bool = False
    # The readings that other values of --wall give. One is offered only if it passes a trial.
    rivals: dict[str, "GlyphGrid"] = field(default_factory=dict)
    # Starts and goals that the file gives as numbers, for each order that the numbers may be in.
    keyed_ends: dict[str, tuple[list[Point], list[Point]]] = field(default_factory=dict)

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
        walls = set(self.walls)
        tiles = self.glyphs.translate({ord(each): int(each in walls) for each in set(self.glyphs)})
        return Grid(len(self.rows[0].text), len(self.rows), tiles.encode())
