"""Box-drawing lines, which meet at posts that are evenly spaced."""

import math
import re
import unicodedata
from functools import cache
from itertools import pairwise

from maze_shared.errors import BadInput
from maze_shared.mazes.files.glyph_grid import GlyphGrid
from maze_shared.mazes.files.lines import MARK_GLYPHS, TOO_LARGE, WALL_GLYPHS, Line
from maze_shared.mazes.files.source import Source
from maze_shared.mazes.limits import MAX_SIDE

_LINE = re.compile("[\u2500-\u257f]")
_MARK = re.compile(f"[{MARK_GLYPHS}]")
_ARMS = {"UP": "n", "DOWN": "s", "LEFT": "w", "RIGHT": "e", "VERTICAL": "ns", "HORIZONTAL": "ew"}


@cache
def _arms(glyph: str) -> frozenset[str]:
    words = unicodedata.name(glyph).split() if _LINE.match(glyph) else []
    return frozenset("".join(_ARMS.get(word, "") for word in words))


def _drawing(source: Source) -> list[Line]:
    body = source.body
    upright = [
        n for n, line in enumerate(body) if any(_arms(g) - {"e", "w"} for g in set(line.text))
    ]
    return body[upright[0] : upright[-1] + 1] if len(upright) > 1 else []


def claims(source: Source) -> bool:
    text = "".join(line.text for line in _drawing(source))
    return not source.wall and bool(text) and not any(glyph in text for glyph in WALL_GLYPHS)


def read(source: Source) -> GlyphGrid:
    if not (drawing := _drawing(source)):
        raise BadInput("it has no box-drawing lines, such as ┌─┐")
    width = max(len(line.text) for line in drawing)
    texts = [line.text.ljust(width) for line in drawing]
    ys = _posts(texts, "ns")
    if len(ys) > MAX_SIDE:
        raise BadInput(TOO_LARGE)
    xs = _posts(["".join(column) for column in zip(*texts, strict=True)], "ew")
    skipped = len(source.lines) - len(drawing)
    if ys.step == 1 and any(map(_MARK.search, texts)):
        # The marks stand on the rows of the lines, so the lines are tiles.
        rows = [Line(number, _LINE.sub("#", text[xs[0] :])) for number, text in drawing]
        return GlyphGrid("box-drawing lines, each a wall tile", rows, skipped=skipped)
    if 2 * max(len(xs), len(ys)) - 1 > MAX_SIDE:
        raise BadInput(TOO_LARGE)
    rows = []
    for y in ys:
        fence = (_between(texts[y][x : x + xs.step + 1], "e", "w") for x in xs[:-1])
        rows.append(Line(drawing[y].number, f"#{'#'.join(fence)}#"))
        if y != ys[-1]:
            band = texts[y : y + ys.step + 1]
            tiles = "".join(
                _between("".join(text[x] for text in band), "s", "n")
                + _tile("".join(text[x + 1 : x + xs.step] for text in band[1:-1]), False)
                for x in xs
            )
            rows.append(Line(drawing[y + 1].number, tiles[:-1]))
    return GlyphGrid("box-drawing lines", rows, skipped=skipped, of_cells=True)


def _posts(strips: list[str], crossing: str) -> range:
    """Which strips have posts: those with more in them than lines that cross straight over."""
    plain = (frozenset(""), frozenset(crossing))
    found = [n for n, strip in enumerate(strips) if any(_arms(g) not in plain for g in set(strip))]
    if len(found) < 2:
        raise BadInput("its box-drawing lines enclose nothing: draw the maze's four sides")
    # A line that just stops does so at a post, or beside one.
    onward, back = ("s", "n") if crossing == "ns" else ("e", "w")
    stops = [
        n
        for n, (one, two) in enumerate(pairwise(strips[found[0] : found[-1] + 1]))
        if any(
            (onward in _arms(a)) != (back in _arms(b)) for a, b in set(zip(one, two, strict=True))
        )
    ]
    widest = math.gcd(*(n - found[0] for n in found))
    steps = (step for step in range(widest, 0, -1) if not widest % step)
    step = next(step for step in steps if all((n + 1) % step < 2 for n in stops))
    return range(found[0], found[-1] + 1, step)


def _between(glyphs: str, onward: str, back: str) -> str:
    """The tile between two posts, which are the first glyph and the last."""
    if inside := glyphs[1:-1]:
        return _tile(inside, any(_arms(glyph) for glyph in inside))
    return _tile("", onward in _arms(glyphs[0]) and back in _arms(glyphs[1]))


def _tile(glyphs: str, is_wall: object) -> str:
    mark = _MARK.search(glyphs)
    return "#" if is_wall else mark[0] if mark else " "
