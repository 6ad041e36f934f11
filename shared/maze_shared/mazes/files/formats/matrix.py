"""A matrix, in which 1 is wall and 0 is floor."""

from collections import Counter

from maze_shared.mazes.files.glyph_grid import GlyphGrid
from maze_shared.mazes.files.lines import WALL_GLYPHS
from maze_shared.mazes.files.source import Source
from maze_shared.mazes.files.tile_rows import tile_rows


def claims(source: Source) -> bool:
    counts = Counter("".join(line.text for line in source.body))
    if source.wall:
        return source.wall in ("0", "1") and bool(counts["0"] and counts["1"])
    drawn = sum(counts[glyph] for glyph in WALL_GLYPHS)
    cells = sum(n for glyph, n in counts.items() if glyph not in ' \t,;".')
    if not counts["0"] or counts["0"] + counts["1"] <= max(cells / 2, 8 * drawn):
        return False
    # Where spaces or dots are the floor, 0 is the wall.
    lengths = {sum(glyph not in ' \t,;".' for glyph in line.text) for line in source.body}
    has_ones = any("1" in text and ("0" in text or len(text) > 3) for _, text in source.body)
    return has_ones or len(lengths) == 1


def read(source: Source) -> GlyphGrid:
    walls = source.wall or "1"
    rows = tile_rows(source.body, walls, is_matrix=True)
    texts = [row.text for row in rows]
    border = texts[0] + texts[-1] + "".join(text[:1] + text[-1:] for text in texts)
    inverted = not source.wall and 2 * border.count("0") > len(border)
    doubt = "if 0 is its wall, give --wall 0" if inverted else ""
    return GlyphGrid("a 0/1 matrix", rows, walls, len(source.lines) - len(rows), doubt)
