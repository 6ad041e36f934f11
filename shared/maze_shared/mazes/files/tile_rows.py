"""Reading a tile grid or a 0/1 matrix, in which each glyph is one tile."""

import csv
import textwrap

from maze_shared.errors import BadInput
from maze_shared.mazes.files.captions import counts_up, without_captions
from maze_shared.mazes.files.lines import Line


def tile_rows(body: list[Line], walls: str, *, is_matrix: bool) -> list[Line]:
    if is_matrix:  # a matrix may be pasted from a program, with a row in brackets
        bare = [Line(number, _without_brackets(text)) for number, text in body]
        body = [line for line in bare if line.text] or body
    body = without_captions(body, walls, is_matrix=is_matrix)
    rows = _without_separators(body, walls, is_matrix)
    for line, row in zip(body, rows, strict=True):
        if "\t" in row:
            raise BadInput(f"line {line.number} has a tab, whose width is unclear: use spaces")
    return [Line(line.number, row) for line, row in zip(body, rows, strict=True)]


def _without_brackets(text: str) -> str:
    return text.strip("[]{},; \t") if set(text) & set("[]{}") else text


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
            if counts_up([cells[0] if cells else "" for cells in table]):  # the rows' numbers
                table = [cells[1:] for cells in table]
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
