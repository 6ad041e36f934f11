"""Reading a maze that is drawn as posts with walls between them."""

import re
from itertools import pairwise

from maze_shared.errors import BadInput
from maze_shared.mazes.files.glyph_grid import GlyphGrid
from maze_shared.mazes.files.lines import MARK_GLYPHS, Line
from maze_shared.mazes.files.source import Source

_POSTS = re.compile(r"[+o](?:[-=_ sapegfb@!*]+[+o])+")


def claims(source: Source) -> bool:
    return not source.wall and bool(_drawing(source.body))


def read(source: Source) -> GlyphGrid:
    if not (drawing := _drawing(source.body)):
        raise BadInput("it has no rows of posts and walls, such as +---+---+")
    skipped = len(source.lines) - len(drawing)
    return GlyphGrid("posts and walls", _rows(drawing), skipped=skipped, of_cells=True)


def _drawing(body: list[Line]) -> list[Line]:
    """The lines from the first row of posts to the last, if this is such a drawing."""
    fences = [
        index
        for index, line in enumerate(body)
        if "-" in line.text and _POSTS.fullmatch(line.text.strip())
    ]
    if len(fences) < 2:
        return []
    drawing = body[fences[0] : fences[-1] + 1]
    if any(glyph in line.text for line in drawing for glyph in "█%"):
        return []
    return drawing if any("|" in line.text for line in drawing) else []


def _rows(drawing: list[Line]) -> list[Line]:
    def posts_of(text: str) -> list[int]:
        return [column for column, glyph in enumerate(text) if glyph in "+o"]

    posts = max(posts_of(drawing[0].text), posts_of(drawing[-1].text), key=len)
    if len({right - left for left, right in pairwise(posts)}) > 1:
        raise BadInput(f"the posts on line {drawing[0].number} are unevenly spaced: line them up")

    def tile(glyphs: str, wall: str) -> str:
        if any(glyph in glyphs for glyph in wall):
            return "#"
        return next((glyph for glyph in glyphs if glyph in MARK_GLYPHS), " ")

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
        if any(glyph == "|" and column not in posts for column, glyph in enumerate(text)) or (
            "--" in text and not standing
        ):
            raise BadInput(f"line {line.number} does not line up with the posts: mend its spacing")
        if "-" not in text and 2 * standing <= len(posts):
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
