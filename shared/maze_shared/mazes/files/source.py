"""A maze file as the formats look at it: its bytes, its text, and the lines that hold a drawing."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import webencodings

from maze_shared.errors import BadInput
from maze_shared.mazes.files.captions import MOST_CAPTIONS, without_captions
from maze_shared.mazes.files.lines import (
    TOO_LARGE,
    WALL_GLYPHS,
    Line,
    between_prose,
    filled_lines,
    usual_length,
)
from maze_shared.mazes.limits import MAX_SIDE

# A small number as spreadsheets and NumPy write it: 1.0, 1e+00 or 1.000e+00.
_DECIMALS = re.compile(r"(?<=[0-3])(?<![\w.#][0-3])(?:\.0+(?:e\+0+)?|e\+0+)(?![\w.#])", re.I)


@dataclass(frozen=True)
class Source:
    data: bytes
    wall: str | None  # as given with --wall, in lower case

    @cached_property
    def raw_text(self) -> str:
        text, _ = webencodings.decode(self.data, "utf-8")
        if "\0" in text:
            raise BadInput("it is not a text file: save the maze as plain UTF-8 text, or as a PNG")
        return str(text).rstrip("\x1a")

    @cached_property
    def text(self) -> str:
        return _DECIMALS.sub("", self.raw_text)

    @cached_property
    def lines(self) -> list[Line]:
        return filled_lines(self.text)

    @cached_property
    def body(self) -> list[Line]:
        body = between_prose(self.lines, self.wall or WALL_GLYPHS)
        for number, row in body:
            if "\ufffd" in row:
                raise BadInput(f"line {number} is not UTF-8: save the maze as plain UTF-8 text")
        return body

    @cached_property
    def counts(self) -> Counter[str]:
        """How often a grid of tiles has each glyph, less wall glyphs that only its title has."""
        if len(self.body) > MAX_SIDE + 2 * MOST_CAPTIONS:
            raise BadInput(TOO_LARGE)
        counts = Counter("".join(line.text for line in self.body))
        if any(counts[glyph] for glyph in WALL_GLYPHS):
            rows = without_captions(self.body, self.wall or WALL_GLYPHS, is_matrix=False)
            if rows[0].number > 1 and len(rows[0].text) != usual_length(rows):
                rows = rows[not rows[0].text.strip(WALL_GLYPHS + " ") :]  # a title's underline
            if not any(glyph in text for _, text in rows for glyph in WALL_GLYPHS):
                for glyph in WALL_GLYPHS:
                    del counts[glyph]
        return counts
