"""A list of lists, or of strings, as JSON, Python, C or NumPy would have it."""

import re
from dataclasses import replace

from maze_shared.errors import BadInput
from maze_shared.mazes.files.formats import grid, matrix
from maze_shared.mazes.files.glyph_grid import GlyphGrid
from maze_shared.mazes.files.lines import TOO_LARGE
from maze_shared.mazes.files.source import Source
from maze_shared.mazes.limits import MAX_SIDE

_BETWEEN = r"(?:[\s,]|(?<=\s)(?:#|//)[^\r\n]*+)*+"
_ROW = r"""(?:[\[({]([^][(){}]*+)[])}]|"([^"\r\n]*+)"|'([^'\r\n]*+)')"""
_OPENING = re.compile(rf"[\[({{](?={_BETWEEN}{_ROW}{_BETWEEN}{_ROW})")
_NEXT_ROW = re.compile(_BETWEEN + _ROW)
_CLOSING = re.compile(_BETWEEN + r"[])}]")
_CELL = re.compile(r""""([^"]*)"|'([^']*)'|([^\s,]+)""")
_WORDS = {"true": "1", "false": "0", "": " "}
_LONGEST_PREAMBLE = 2000


def _opening(source: Source) -> re.Match[str] | None:
    brackets = re.finditer(r"[\[({]", source.text[:_LONGEST_PREAMBLE])
    tries = (
        _OPENING.match(source.text, each.start())
        for _, each in zip(range(9), brackets, strict=False)
    )
    return next(filter(None, tries), None)


def claims(source: Source) -> bool:
    return not set(source.wall or "") & set("[](){}") and bool(_opening(source))


def read(source: Source) -> GlyphGrid:
    text, opening = source.text, _opening(source)
    if not opening:
        raise BadInput("it has no list of rows, such as [[1, 0, 1], [1, 0, 1]]")
    rows: list[str] = []
    end = opening.end()
    while row := _NEXT_ROW.match(text, end):
        end = row.end()
        if len(rows) == MAX_SIDE or len(row[0]) > 100 * MAX_SIDE:
            raise BadInput(TOO_LARGE)
        rows.append(row[2] or row[3] or "" if row[1] is None else _glyphs(row[1], len(rows) + 1))
        if row[1] is not None and len(rows[-1]) != len(rows[0]):
            raise BadInput(
                f"row {len(rows)} has {len(rows[-1])} cells, and row 1 has {len(rows[0])}"
            )
    if not _CLOSING.match(text, end):
        raise BadInput(f"the list breaks off after row {len(rows)}: mend its brackets")
    inner = Source("\n".join(rows).encode(), source.wall)
    found = matrix.read(inner) if matrix.claims(inner) else grid.read(inner)
    return replace(found, kind=f"a list that holds {found.kind}")


def _glyphs(row: str, number: int) -> str:
    cells = [
        "".join(groups).removesuffix(".") or groups[0] or groups[1] for groups in _CELL.findall(row)
    ]
    cells = [_WORDS.get(cell.lower(), cell) for cell in cells]
    if odd := next((cell for cell in cells if len(cell) > 1), None):
        raise BadInput(f"row {number} has a cell '{odd[:20]}': use 1 for wall and 0 for floor")
    return "".join(cells).replace(" ", ".")
