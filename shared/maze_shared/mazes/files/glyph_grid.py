"""From the bytes of a maze file to a grid of glyphs, one for each tile."""

import re
from dataclasses import dataclass

import webencodings

from maze_shared.errors import BadInput
from maze_shared.mazes.files.lines import (
    EMPTY,
    TOO_LARGE,
    WALL_GLYPHS,
    Line,
    between_prose,
    filled_lines,
)
from maze_shared.mazes.files.posts import post_drawing, rows_from_posts
from maze_shared.mazes.files.tile_rows import tile_rows, wall_glyphs
from maze_shared.mazes.limits import MAX_SIDE

# A 0 or 1 as spreadsheets and NumPy write it: 1.0, 1e+00 or 1.000e+00.
_DECIMALS = re.compile(r"(?<=[01])(?<![\w.#][01])(?:\.0+(?:e\+0+)?|e\+0+)(?![\w.#])", re.I)


@dataclass(frozen=True)
class GlyphGrid:
    kind: str  # which rule read it
    rows: list[Line]  # in lower case, all of one length
    walls: str
    skipped: int  # lines of text above and below the maze


def read_glyph_grid(data: bytes, wall: str | None) -> GlyphGrid:
    text, _ = webencodings.decode(data, "utf-8")
    if "\0" in text:
        raise BadInput("it is not a text file: save the maze as plain UTF-8 text")
    lines = filled_lines(_DECIMALS.sub("", text.rstrip("\x1a")))
    wall = wall and wall.lower()
    body = between_prose(lines, wall or WALL_GLYPHS)
    for number, row in body:
        if "\ufffd" in row:
            raise BadInput(f"line {number} is not UTF-8: save the maze as plain UTF-8 text")

    if not wall and (drawing := post_drawing(body)):
        kind, walls, rows, used = "posts and walls", "#", rows_from_posts(drawing), len(drawing)
    else:
        kind, walls = wall_glyphs(body, wall)
        rows = tile_rows(body, walls)
        used = len(rows)
    width = max(len(row.text) for row in rows)
    if not width:
        raise BadInput(EMPTY)
    if max(width, len(rows)) > MAX_SIDE:
        raise BadInput(TOO_LARGE)
    padded = [Line(number, row.ljust(width)) for number, row in rows]
    return GlyphGrid(kind, padded, walls, len(lines) - used)
