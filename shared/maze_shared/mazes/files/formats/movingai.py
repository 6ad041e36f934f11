"""A Moving AI benchmark map: a header with its size, then a glyph for each tile's terrain."""

import re

from maze_shared.errors import BadInput
from maze_shared.mazes.files.glyph_grid import GlyphGrid, Line
from maze_shared.mazes.files.source import HEAD_LENGTH, Source

_HEADER = re.compile(
    r"\btype[ \t]+\w+\s+(?:height|width)[ \t]+(\d{1,9})\s+(?:height|width)[ \t]+(\d{1,9})\s+map\b",
    re.I,
)
_BLOCKED = "@otw"  # out of bounds, trees, and water, which cannot be entered from land
_OPEN = ".gs"  # ground and swamp


def _rows(source: Source) -> list[Line]:
    if not (header := _HEADER.search(source.text, 0, HEAD_LENGTH)):
        return []
    last = len(source.text[: header.end()].splitlines())
    rows = [Line(number, text.strip()) for number, text in source.lines if number > last]
    return [row for row in rows if row.text and not row.text.strip(_BLOCKED + _OPEN)]


def claims(source: Source) -> bool:
    rows = _rows(source)
    return bool(rows) and len(rows) > sum(line >= rows[0] for line in source.lines) / 2


def read(source: Source) -> GlyphGrid:
    rows = _rows(source)
    header = _HEADER.search(source.text)
    assert header
    sides = sorted(map(int, header.groups()))
    terrain = set(_BLOCKED + _OPEN + (source.wall or ""))
    for number, text in source.lines:
        if rows[0].number <= number <= rows[-1].number and (odd := set(text.strip()) - terrain):
            raise BadInput(f"line {number} has '{min(odd)}', which is no terrain of Moving AI's")
    if any(sorted((len(text), len(rows))) != sides for _, text in rows):
        raise BadInput(
            f"its header says {header[1]} by {header[2]} tiles, and its {len(rows)} rows do not "
            "match: mend the header or the rows"
        )
    glyphs = "".join(text for _, text in rows)
    walls = source.wall or _BLOCKED
    has_marks = glyphs.count("s") == glyphs.count("g") == 1
    if not has_marks and set(walls).isdisjoint("sg"):
        rows = [Line(number, re.sub("[sg]", ".", text)) for number, text in rows]
    if "@" not in walls:  # or else it would pass for the mark of a start
        rows = [Line(number, text.replace("@", ".")) for number, text in rows]
    has_blocked_floor = not set(glyphs) <= set(walls + _OPEN)
    return GlyphGrid("a Moving AI map", rows, walls, is_guess=has_blocked_floor)
