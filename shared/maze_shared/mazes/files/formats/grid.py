"""A tile grid, in which each character is one tile."""

import re
from collections import Counter

from maze_shared.errors import BadInput
from maze_shared.mazes.files.glyph_grid import GlyphGrid
from maze_shared.mazes.files.lines import MARK_GLYPHS, WALL_GLYPHS, Line
from maze_shared.mazes.files.source import Source
from maze_shared.mazes.files.tile_rows import tile_rows


def claims(source: Source) -> bool:
    return True


def read(source: Source) -> GlyphGrid:
    rows, walls = rows_and_walls(source)
    kind = "a tile grid with walls of 0" if walls == "0" and not source.wall else "a tile grid"
    return GlyphGrid(kind, rows, walls, len(source.lines) - len(rows))


def rows_and_walls(source: Source) -> tuple[list[Line], str]:
    walls = _wall_glyphs(source)
    return tile_rows(source.body, walls, is_matrix=False), walls


def _wall_glyphs(source: Source) -> str:
    counts = Counter("".join(line.text for line in source.body))
    if wall := source.wall:
        if not any(counts[glyph] for glyph in wall):
            raise BadInput(f"it has no '{wall}': give --wall the glyph that its walls are made of")
        return wall
    drawn = sum(counts[glyph] for glyph in WALL_GLYPHS)
    others = Counter({glyph: n for glyph, n in counts.items() if glyph not in ' \t,;".'})
    if counts["0"] > max(others.total() / 2, 8 * drawn) and counts["0"] > 4 * counts["1"]:
        return "0"
    if drawn or (others.total() == 2 and set(others) <= set(MARK_GLYPHS)):
        return WALL_GLYPHS
    if counts["_"] and counts["|"] and counts["_"] + counts["|"] > others.total() / 2:
        raise BadInput("its walls are _ and |, with no tiles of their own: redraw it with #")
    guess = next((glyph for glyph, _ in others.most_common() if glyph not in "_ "), "X")
    if re.match(r"[-+|]", guess):
        guess = "".join(glyph for glyph in "+-|" if counts[glyph])
    raise BadInput(
        f"it has no walls of #, █ or %: name its wall glyph, as in --wall '{guess.upper()}'"
    )
