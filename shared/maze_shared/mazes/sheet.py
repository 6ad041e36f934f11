"""From the bytes of a maze file to a sheet of glyphs, one for each tile."""

import csv
import re
import textwrap
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

import webencodings

from maze_shared.problems import BadInput
from maze_shared.protocol.limits import MAX_SIDE

WALL_GLYPHS = "#█%"
MARK_GLYPHS = "segfab@!*p"

_MAX_LINES = 5 * MAX_SIDE  # room for a title, and for cells that are drawn several lines tall
_MAX_COLUMNS = 8 * MAX_SIDE
_TOO_LARGE = f"it is larger than {MAX_SIDE} x {MAX_SIDE} tiles: use a smaller maze"
_EMPTY = "it is empty: draw a maze with # for walls, S for start and E for goal"
_WORD = re.compile(r"[^\W\d_]{3,}")
_NUMBERS = re.compile(r"[\d\s,;x×]+")
_RULE = re.compile(r"([-=_~*])\1{2,}")
# A 0 or 1 as spreadsheets and NumPy write it: 1.0, 1e+00 or 1.000e+00.
_DECIMALS = re.compile(r"(?<=[01])(?<![\w.#][01])(?:\.0+(?:e\+0+)?|e\+0+)(?![\w.#])", re.I)
_LOOK_ALIKES = str.maketrans("\xa0０１", " 01")
_POSTS = re.compile(r"[+o](?:[-=_ sapegfb@!*]+[+o])+")


class Line(NamedTuple):
    number: int
    text: str


@dataclass(frozen=True)
class Sheet:
    kind: str  # which rule read it
    rows: list[Line]  # in lower case, all of one length
    walls: str
    skipped: int  # lines of text above and below the maze


def read_sheet(data: bytes, wall: str | None) -> Sheet:
    text, _ = webencodings.decode(data, "utf-8")
    if "\0" in text:
        raise BadInput("it is not a text file: save the maze as plain UTF-8 text")
    lines = _lines(_DECIMALS.sub("", text.rstrip("\x1a")))
    wall = wall and wall.lower()
    body = _between_prose(lines, wall or WALL_GLYPHS)
    for number, row in body:
        if "\ufffd" in row:
            raise BadInput(f"line {number} is not UTF-8: save the maze as plain UTF-8 text")

    if not wall and (drawing := _post_drawing(body)):
        kind, walls, rows, used = "posts and walls", "#", _from_posts(drawing), len(drawing)
    else:
        kind, walls = _wall_glyphs(body, wall)
        rows = _tile_rows(body, walls)
        used = len(rows)
    width = max(len(row.text) for row in rows)
    if not width:
        raise BadInput(_EMPTY)
    if max(width, len(rows)) > MAX_SIDE:
        raise BadInput(_TOO_LARGE)
    padded = [Line(number, row.ljust(width)) for number, row in rows]
    return Sheet(kind, padded, walls, len(lines) - used)


def _lines(text: str) -> list[Line]:
    """The lines that are not blank. A spreadsheet's row of bare separators is blank too."""
    everything = text.splitlines()
    if sum(map(bool, everything)) > 2 * _MAX_LINES or len(everything) > 20 * _MAX_LINES:
        raise BadInput(_TOO_LARGE)
    lines = [
        Line(number, line.translate(_LOOK_ALIKES).lower())
        for number, line in enumerate(everything, 1)
    ]
    filled = [line for line in lines if line.text.strip(' \t,;"\x1a')]
    if not filled:
        raise BadInput(_EMPTY)
    width = max(len(line.text.rstrip()) for line in filled)
    if len(filled) > _MAX_LINES or width > _MAX_COLUMNS:
        raise BadInput(_TOO_LARGE)
    # Spaces from one side of the maze to the other are a row of floor.
    usual = _usual_length(filled)
    inside = lines[filled[0].number : filled[-1].number]
    filled += [line for line in inside if line.text == " " * usual]
    return [Line(number, line.rstrip()) for number, line in sorted(filled)]


def _usual_length(lines: list[Line]) -> int:
    return Counter(len(line.text.rstrip()) for line in reversed(lines)).most_common(1)[0][0]


def _between_prose(lines: list[Line], walls: str) -> list[Line]:
    """The longest run of lines with no words in it."""
    usual = _usual_length(lines)

    def is_prose(line: Line) -> bool:
        if line.text.startswith("sep="):  # Excel's note of the separator
            return True
        fits = len(line.text) == usual
        if not line.text or (fits and line.text[0] in walls and line.text[-1] in walls):
            return False
        words = [set(word) - set(walls) for word in _WORD.findall(line.text)]
        # A word such as "Base" is all marks, so only its line's length gives it away.
        wordy = any(
            len(word - set(MARK_GLYPHS)) > 1 or (len(word) > 2 and not fits) for word in words
        )
        return wordy and not _is_spoilt_row(line.text)

    runs = [list(run) for prose, run in groupby(lines, is_prose) if not prose]
    if not runs:
        raise BadInput("it has words but no maze: draw one with # for walls, S and E")
    body = max(reversed(runs), key=len)
    for run in runs:
        if run is not body and sum(len(line.text) == usual for line in run) > 1:
            earlier = min(run, body)
            between = lines[lines.index(earlier[-1]) + 1].number
            raise BadInput(f"line {between} is text between rows: keep one maze in the file")
    return body


def _is_spoilt_row(text: str) -> bool:
    """Whether a line is a matrix's row with one bad cell, which must not pass for a title."""
    cells = [cell.strip(' "') for cell in re.split("[,;\t]", text)]
    return cells.count("0") + cells.count("1") > 2 and sum(len(cell) > 1 for cell in cells) == 1


def _wall_glyphs(body: list[Line], wall: str | None) -> tuple[str, str]:
    counts = Counter("".join(line.text for line in body))
    if wall:
        if not any(counts[glyph] for glyph in wall):
            raise BadInput(f"it has no '{wall}': give --wall the glyph that its walls are made of")
        return "a tile grid", wall
    drawn = sum(counts[glyph] for glyph in WALL_GLYPHS)
    others = Counter({glyph: n for glyph, n in counts.items() if glyph not in ' \t,;".'})
    if counts["0"] and counts["0"] + counts["1"] > max(others.total() / 2, 8 * drawn):
        return "a 0/1 matrix", "1"
    if drawn or (others.total() == 2 and set(others) <= set(MARK_GLYPHS)):
        return "a tile grid", WALL_GLYPHS
    guess = next((glyph for glyph, _ in others.most_common() if glyph not in "_ "), "X")
    raise BadInput(
        f"it has no walls of #, █ or %: name its wall glyph, as in --wall '{guess.upper()}'"
    )


def _tile_rows(body: list[Line], walls: str) -> list[Line]:
    if walls == "1":  # a matrix may be pasted from a program, as a list of lists
        bare = [Line(number, _without_brackets(text)) for number, text in body]
        body = [line for line in bare if line.text] or body
    while len(body) > 1 and _is_caption(body[0].text, body[1:], walls):
        body = body[1:]
    while len(body) > 1 and _is_caption(body[-1].text, body[:-1], walls):
        body = body[:-1]
    rows = _without_separators(body, walls)
    for line, row in zip(body, rows, strict=True):
        if "\t" in row:
            raise BadInput(f"line {line.number} has a tab, whose width is unclear: use spaces")
    return [Line(line.number, row) for line, row in zip(body, rows, strict=True)]


def _without_brackets(text: str) -> str:
    return text.strip("[]{},; \t") if set(text) & set("[]{}") else text


def _is_caption(text: str, rest: list[Line], walls: str) -> bool:
    """Whether an outermost line is a size, a header or a rule, and no row of the maze."""
    fits = len(text) == _usual_length(rest)
    if _RULE.fullmatch(text) and all(text[0] not in line.text for line in rest):
        return text[0] not in walls
    # Above a matrix, "11" is a size and "11111" a wall.
    if not fits and _NUMBERS.fullmatch(text) and (len(text) < 4 or not set(text) <= set(walls)):
        cells = _cell_count(text)
        return cells < 3 or cells != _cell_count(rest[len(rest) // 2].text)
    glyphs = set(text)
    strange = glyphs - set(MARK_GLYPHS + walls + " .")
    if not any(all(glyph not in line.text for line in rest) for glyph in strange):
        return False
    if walls == "1":
        return (len(strange - set('0,;\t"')) > 1 or not fits) and not _is_spoilt_row(text)
    return not (fits and glyphs & set(MARK_GLYPHS + walls))


def _cell_count(text: str) -> int:
    return len(re.split(r"[,;\t] *| +", text.lstrip(" ").rstrip(",;")))


def _without_separators(body: list[Line], walls: str) -> list[str]:
    rows = [line.text for line in body]
    for separator in ",;\t":
        if separator not in walls and 2 * sum(separator in row.lstrip() for row in rows) > len(
            rows
        ):
            table = [
                [cell.strip() for cell in next(csv.reader([row], delimiter=separator), [])]
                for row in rows
            ]
            if all(len(cell) <= 1 for cells in table for cell in cells):
                rows = ["".join(cell or " " for cell in cells).rstrip() for cells in table]
                return _dedent(rows)
            if walls == "1":
                number, odd = next(
                    (line.number, cell)
                    for line, cells in zip(body, table, strict=True)
                    for cell in cells
                    if len(cell) > 1
                )
                raise BadInput(
                    f"line {number} has a cell '{odd[:20]}': use 1 for wall and 0 for floor"
                )
    if walls == "1":
        return ["".join(row.split()) for row in rows]
    rows = _dedent(rows)
    if not any(row[1::2].strip() for row in rows):
        return [row[::2] for row in rows]
    return rows


def _dedent(rows: list[str]) -> list[str]:
    return textwrap.dedent("\n".join(rows)).split("\n")


def _post_drawing(body: list[Line]) -> list[Line]:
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


def _from_posts(drawing: list[Line]) -> list[Line]:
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
