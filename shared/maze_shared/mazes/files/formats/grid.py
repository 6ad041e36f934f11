"""A tile grid, in which each character is one tile."""

from collections import Counter

from maze_shared.errors import BadInput
from maze_shared.mazes.files.border import is_enclosed
from maze_shared.mazes.files.glyph_grid import GlyphGrid
from maze_shared.mazes.files.lines import MARK_GLYPHS, WALL_GLYPHS, Line
from maze_shared.mazes.files.source import Source
from maze_shared.mazes.files.tile_rows import tile_rows
from maze_shared.mazes.files.trial import UnknownWalls, wall_candidates


def claims(source: Source) -> bool:
    return True


def read(source: Source) -> GlyphGrid:
    rows, walls = rows_and_walls(source)
    kind = "a tile grid with walls of 0" if walls == "0" and not source.wall else "a tile grid"
    found = GlyphGrid(kind, rows, walls, len(source.lines) - len(rows))
    unknown = set(found.glyphs) - set(walls + MARK_GLYPHS + " .$")
    found.is_guess = (
        len(rows) < len(source.body)  # a line with no words in it was skipped
        or bool(unknown and not source.wall)
        or (" " in found.glyphs and not is_enclosed(found.grid))  # blank edges may have been lost
    )
    return found


def rows_and_walls(source: Source) -> tuple[list[Line], str]:
    walls = _wall_glyphs(source)
    return tile_rows(source.body, walls, is_matrix=False), walls


def _wall_glyphs(source: Source) -> str:
    counts = source.counts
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
    # A glyph that is rare and could be a mark is not proposed as a wall.
    marks = {glyph for glyph in MARK_GLYPHS + "23" if counts[glyph] <= 2}
    tiles = Counter({glyph: n for glyph, n in counts.items() if glyph not in {*marks, *'\t,;"'}})
    raise UnknownWalls("it has no walls of #, █ or %", wall_candidates(tiles, floor=" ._"))
