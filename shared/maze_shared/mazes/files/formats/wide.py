"""A tile grid with two characters to a tile, as on the game's own screen."""

from maze_shared.mazes.files.formats.grid import rows_and_walls
from maze_shared.mazes.files.glyph_grid import GlyphGrid
from maze_shared.mazes.files.lines import MARK_GLYPHS, Line
from maze_shared.mazes.files.source import Source


def _pairs(text: str) -> list[tuple[str, str]]:
    return list(zip(text[::2], text[1::2] + " ", strict=False))


def claims(source: Source) -> bool:
    rows, walls = rows_and_walls(source)
    for row in rows:
        for left, right in set(_pairs(row.text)):
            two_marks = left != right and left in MARK_GLYPHS and right in MARK_GLYPHS
            if (left in walls) != (right in walls) or two_marks:
                return False
    # With no wall inside it, or with its rows doubled too, it is a grid with wide corridors.
    shapes = [[glyph in walls for glyph in row.text] for row in rows]
    if len(rows) < 3 or max(map(len, shapes)) < 5:  # a maze is at least three tiles each way
        return False
    return any(map(any, shapes[1:-1])) and shapes[::2] != shapes[1::2]


def read(source: Source) -> GlyphGrid:
    rows, walls = rows_and_walls(source)
    narrow = [
        Line(number, "".join(b if b in MARK_GLYPHS else a for a, b in _pairs(text)))
        for number, text in rows
    ]
    doubt = "if each character is a tile, give --format grid"
    return GlyphGrid("a wide tile grid", narrow, walls, len(source.lines) - len(rows), doubt)
