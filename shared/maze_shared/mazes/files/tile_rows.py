"""Reading a tile grid or a 0/1 matrix, in which each glyph is one tile."""

import csv
import re
import textwrap

from maze_shared.errors import BadInput
from maze_shared.mazes.files.lines import (
    MARK_GLYPHS,
    Line,
    is_spoilt_row,
    usual_length,
)

_NUMBERS = re.compile(r"[\d\s,;x×]+")
_RULE = re.compile(r"([-=_~*])\1{2,}")


def tile_rows(body: list[Line], walls: str, *, is_matrix: bool) -> list[Line]:
    if is_matrix:  # a matrix may be pasted from a program, with a row in brackets
        bare = [Line(number, _without_brackets(text)) for number, text in body]
        body = [line for line in bare if line.text] or body
    while len(body) > 1 and _is_caption(body[0].text, body[1:], walls, is_matrix):
        body = body[1:]
    while len(body) > 1 and _is_caption(body[-1].text, body[:-1], walls, is_matrix):
        body = body[:-1]
    rows = _without_separators(body, walls, is_matrix)
    for line, row in zip(body, rows, strict=True):
        if "\t" in row:
            raise BadInput(f"line {line.number} has a tab, whose width is unclear: use spaces")
    return [Line(line.number, row) for line, row in zip(body, rows, strict=True)]


def _without_brackets(text: str) -> str:
    return text.strip("[]{},; \t") if set(text) & set("[]{}") else text


def _is_caption(text: str, rest: list[Line], walls: str, is_matrix: bool) -> bool:
    """Whether an outermost line is a size, a header or a rule, and no row of the maze."""
    fits = len(text) == usual_length(rest)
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
    if is_matrix:
        return (len(strange - set('0123,;\t"')) > 1 or not fits) and not is_spoilt_row(text)
    return not (fits and glyphs & set(MARK_GLYPHS + walls))


def _cell_count(text: str) -> int:
    return len(re.split(r"[,;\t] *| +", text.lstrip(" ").rstrip(",;")))


def _without_separators(body: list[Line], walls: str, is_matrix: bool) -> list[str]:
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
            if is_matrix:
                number, odd = next(
                    (line.number, cell)
                    for line, cells in zip(body, table, strict=True)
                    for cell in cells
                    if len(cell) > 1
                )
                raise BadInput(
                    f"line {number} has a cell '{odd[:20]}': use 1 for wall and 0 for floor"
                )
    if is_matrix:
        return ["".join(row.split()) for row in rows]
    rows = _dedent(rows)
    if not any(row[1::2].strip() for row in rows):
        return [row[::2] for row in rows]
    return rows


def _dedent(rows: list[str]) -> list[str]:
    return textwrap.dedent("\n".join(rows)).split("\n")
