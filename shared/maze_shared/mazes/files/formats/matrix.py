"""A matrix, in which 1 is wall and 0 is floor."""

from dataclasses import replace

from maze_shared.mazes.files.border import is_enclosed
from maze_shared.mazes.files.captions import without_captions
from maze_shared.mazes.files.glyph_grid import GlyphGrid
from maze_shared.mazes.files.lines import WALL_GLYPHS
from maze_shared.mazes.files.source import Source
from maze_shared.mazes.files.tile_rows import tile_rows


def claims(source: Source) -> bool:
    counts = source.counts
    if source.wall:
        return source.wall in ("0", "1") and bool(counts["0"] and counts["1"])
    numbered = "".join(text for _, text in source.body if "0" in text or "1" in text)
    drawn = sum(numbered.count(glyph) for glyph in WALL_GLYPHS if counts[glyph])
    cells = sum(n for glyph, n in counts.items() if glyph not in ' \t,;".')
    if not counts["0"] or counts["0"] + counts["1"] <= max(cells / 2, 8 * drawn):
        return False
    # Where spaces or dots are the floor, 0 is the wall.
    lengths = {sum(glyph not in ' \t,;".' for glyph in line.text) for line in source.body}
    rows = without_captions(source.body, "1", is_matrix=True)
    has_ones = any("1" in text and ("0" in text or len(text) > 3) for _, text in rows)
    return has_ones or len(lengths) == 1


def read(source: Source) -> GlyphGrid:
    walls = source.wall or "1"
    rows = tile_rows(source.body, walls, is_matrix=True)
    found = GlyphGrid("a 0/1 matrix", rows, walls, len(source.lines) - len(rows))
    # It is a guess if a line with no words in it was skipped, or an empty cell became floor.
    found.is_guess = len(rows) < len(source.body) or " " in found.glyphs
    if source.wall or is_enclosed(found.grid):
        return found
    return replace(found, rivals={"0": replace(found, walls="0")})
