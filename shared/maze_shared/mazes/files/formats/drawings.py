"""Cells between evenly spaced posts, with walls of box-drawing lines or of + - and |."""

import math
import re
import unicodedata
from functools import cache
from itertools import pairwise

from maze_shared.errors import BadInput
from maze_shared.mazes.files import glyph_grid
from maze_shared.mazes.files.glyph_grid import TOO_LARGE, GlyphGrid, Line, one_glyph
from maze_shared.mazes.files.source import Source
from maze_shared.mazes.limits import MAX_SIDE

# Between two posts is a wall, or a door with usual marks or with one other glyph.
_FENCE = re.compile(r"[+o](?:[-=_ sapegfb@!*]+[+o]| *[^-=_ sapegfb@!*+o|\d] *[+o])+")
_LINE = re.compile("[\u2500-\u257f]")
_ARMS = {"UP": "n", "DOWN": "s", "LEFT": "w", "RIGHT": "e", "VERTICAL": "ns", "HORIZONTAL": "ew"}


def claims_box(source: Source) -> bool:
    glyphs = set("".join(line.text for line in _lines_of_box(source)))
    return not source.wall and bool(glyphs) and glyphs.isdisjoint(glyph_grid.WALL_GLYPHS)


def read_box(source: Source) -> GlyphGrid:
    if not (drawing := _lines_of_box(source)):
        raise BadInput("it has no box-drawing lines, such as ┌─┐")
    width = max(len(line.text) for line in drawing)
    texts = [line.text.ljust(width) for line in drawing]
    ys = _posts(texts, "s", "n")
    if len(ys) > MAX_SIDE:
        raise BadInput(TOO_LARGE)
    xs = _posts(["".join(column) for column in zip(*texts, strict=True)], "e", "w")
    skipped = len(source.lines) - len(drawing)
    if ys.step == 1 and set("".join(texts)) & set(glyph_grid.MARK_GLYPHS):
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
            tiles = ""
            for x in xs:
                tiles += _between("".join(text[x] for text in band), "s", "n")
                tiles += one_glyph("".join(text[x + 1 : x + xs.step] for text in band[1:-1]))
            rows.append(Line(drawing[y + 1].number, tiles[:-1]))
    return GlyphGrid("box-drawing lines", rows, skipped=skipped, of_cells=True)


@cache
def _arms(glyph: str) -> frozenset[str]:
    """The headings in which a glyph has a line, which its Unicode name gives."""
    words = unicodedata.name(glyph).split() if _LINE.match(glyph) else []
    return frozenset("".join(_ARMS.get(word, "") for word in words))


def _has_arms_but(text: str, *plain: set[str]) -> bool:
    return any(_arms(glyph) and _arms(glyph) not in plain for glyph in set(text))


def _lines_of_box(source: Source) -> list[Line]:
    """From the first line that has an upright to the last, since a level one may be a rule."""
    level = {"e"}, {"w"}, {"e", "w"}
    upright = [index for index, (_, text) in enumerate(source.body) if _has_arms_but(text, *level)]
    return source.body[upright[0] : upright[-1] + 1] if len(upright) > 1 else []


def _posts(strips: list[str], onward: str, back: str) -> range:
    """Which rows or columns have posts: those with more than lines that cross straight over."""
    found = [index for index, strip in enumerate(strips) if _has_arms_but(strip, {onward, back})]
    if len(found) < 2:
        raise BadInput("its box-drawing lines enclose nothing: draw the maze's four sides")
    # A line that just stops does so at a post, or beside one.
    stops = []
    for index, neighbours in enumerate(pairwise(strips[found[0] : found[-1] + 1]), 1):
        pairs = set(zip(*neighbours, strict=True))
        if any((onward in _arms(first)) != (back in _arms(second)) for first, second in pairs):
            stops.append(index)
    widest = math.gcd(*(index - found[0] for index in found))
    steps = (step for step in range(widest, 0, -1) if widest % step == 0)
    step = next(step for step in steps if all(stop % step < 2 for stop in stops))
    return range(found[0], found[-1] + 1, step)


def _between(glyphs: str, onward: str, back: str) -> str:
    """The tile between two posts, which are the first glyph and the last."""
    if inside := glyphs[1:-1]:
        return "#" if any(map(_arms, inside)) else one_glyph(inside)
    return "#" if onward in _arms(glyphs[0]) and back in _arms(glyphs[1]) else " "


def claims_posts(source: Source) -> bool:
    return not source.wall and bool(_lines_of_posts(source.body))


def read_posts(source: Source) -> GlyphGrid:
    if not (drawing := _lines_of_posts(source.body)):
        raise BadInput("it has no rows of posts and walls, such as +---+---+")
    rows = _rows_between_posts(drawing)
    skipped = len(source.lines) - len(drawing)
    return GlyphGrid("posts and walls", rows, skipped=skipped, of_cells=True)


def _lines_of_posts(body: list[Line]) -> list[Line]:
    """The lines from the first row of posts to the last, if this is such a drawing."""
    texts = enumerate(line.text.strip() for line in body)
    fences = [index for index, text in texts if "-" in text and _FENCE.fullmatch(text)]
    if len(fences) < 2:
        return []
    drawing = body[fences[0] : fences[-1] + 1]
    if any(glyph in line.text for line in drawing for glyph in "█%"):
        return []
    return drawing if any("|" in line.text for line in drawing) else []


def _rows_between_posts(drawing: list[Line]) -> list[Line]:
    def posts_of(text: str) -> list[int]:
        return [column for column, glyph in enumerate(text) if glyph in "+o"]

    posts = max(posts_of(drawing[0].text), posts_of(drawing[-1].text), key=len)
    if len({right - left for left, right in pairwise(posts)}) > 1:
        raise BadInput(f"the posts on line {drawing[0].number} are unevenly spaced: line them up")

    def tile(glyphs: str, wall: str) -> str:
        return "#" if any(glyph in glyphs for glyph in wall) else one_glyph(glyphs)

    def row(texts: list[str], at_post: str, between: str) -> str:
        tiles = ""
        for left, right in pairwise([*posts, posts[-1] + 1]):
            tiles += tile("".join(text[left : left + 1] for text in texts), at_post)
            tiles += tile("".join(text[left + 1 : right] for text in texts), between)
        return tiles[:-1]

    rows: list[Line] = []
    cells: list[Line] = []
    for line in drawing:
        text = line.text.ljust(posts[-1] + 1)
        standing = sum(text[column] in "+o" for column in posts)
        uprights = {column for column, glyph in enumerate(text) if glyph == "|"}
        if not uprights.issubset(posts) or ("--" in text and not standing):
            raise BadInput(f"line {line.number} does not line up with the posts: mend its spacing")
        if "-" not in text and standing <= len(posts) / 2:
            cells.append(line)
            continue
        if rows:
            number = (cells[0] if cells else line).number
            rows.append(Line(number, row([cell.text for cell in cells], "|", "#")))
        # A post is a wall tile even where the drawing leaves it out.
        fence = row([text], "", "-=_")
        rows.append(Line(line.number, "#" + "#".join(fence[1::2]) + "#"))
        cells = []
    return rows
