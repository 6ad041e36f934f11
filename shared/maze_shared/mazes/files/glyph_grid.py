"""What every format gives: a grid of glyphs, one for each tile."""

from dataclasses import dataclass

from maze_shared.errors import BadInput
from maze_shared.mazes.files.lines import EMPTY, TOO_LARGE, Line
from maze_shared.mazes.limits import MAX_SIDE


@dataclass
class GlyphGrid:
    kind: str  # the format, in words
    rows: list[Line]  # in lower case; they are padded to one length
    walls: str = "#"
    skipped: int = 0  # lines of text above and below the maze
    doubt: str = ""  # another plausible reading, and the flag that chooses it
    of_cells: bool = False  # whether it could be a micromouse's maze

    def __post_init__(self) -> None:
        width = max((len(row.text) for row in self.rows), default=0)
        if not width:
            raise BadInput(EMPTY)
        if max(width, len(self.rows)) > MAX_SIDE:
            raise BadInput(TOO_LARGE)
        self.rows = [Line(number, row.ljust(width)) for number, row in self.rows]
