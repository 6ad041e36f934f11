"""A maze file as the formats look at it: its bytes, its text, and the lines that hold a drawing."""

import re
from dataclasses import dataclass
from functools import cached_property

import webencodings

from maze_shared.errors import BadInput
from maze_shared.mazes.files.lines import WALL_GLYPHS, Line, between_prose, filled_lines

# A small number as spreadsheets and NumPy write it: 1.0, 1e+00 or 1.000e+00.
_DECIMALS = re.compile(r"(?<=[0-3])(?<![\w.#][0-3])(?:\.0+(?:e\+0+)?|e\+0+)(?![\w.#])", re.I)


@dataclass(frozen=True)
class Source:
    data: bytes
    wall: str | None  # as given with --wall, in lower case

    @cached_property
    def text(self) -> str:
        text, _ = webencodings.decode(self.data, "utf-8")
        if "\0" in text:
            raise BadInput("it is not a text file: save the maze as plain UTF-8 text, or as a PNG")
        return _DECIMALS.sub("", text.rstrip("\x1a"))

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
