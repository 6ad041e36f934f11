"""A list of lists, or of strings, as JSON, Python, C or NumPy would have it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from maze_shared.errors import BadInput
from maze_shared.mazes.files.formats import grid, matrix
from maze_shared.mazes.files.glyph_grid import GlyphGrid
from maze_shared.mazes.files.keyed_ends import keyed_ends
from maze_shared.mazes.files.lines import TOO_LARGE
from maze_shared.mazes.files.source import Source
from maze_shared.mazes.limits import MAX_SIDE

_BETWEEN = r"(?:[\s,]|(?<=\s)(?:#|//)[^\r\n]*+)*+"
_ROW = r"""(?:[\[({]([^][(){}]*+)[])}]|"([^"\r\n]*+)"|'([^'\r\n]*+)')"""
_BRACKET = re.compile(r"[\[({]")
_OPENING = re.compile(rf"[\[({{](?={_BETWEEN}{_ROW}{_BETWEEN}{_ROW})")
_NEXT_ROW = re.compile(_BETWEEN + _ROW)
_CLOSING = re.compile(_BETWEEN + r"[])}]")
_CELL = re.compile(r""""([^"]*)"|'([^']*)'|([^\s,]+)""")
_WORDS = {"true": "1", "false": "0", "": " "}
_LONGEST_PREAMBLE = 2000
_MOST_BRACKETS = 40
_MOST_ROWS = 50 * MAX_SIDE  # a route beside the maze may have many more rows than the maze


def _lists(text: str) -> Iterator[tuple[int, list[re.Match[str]]]]:
    """Where each list of rows opens, and its rows."""
    at, limit = 0, _LONGEST_PREAMBLE
    for _ in range(_MOST_BRACKETS):
        if not (bracket := _BRACKET.search(text, at, limit)):
            return
        at = bracket.end()
        if _OPENING.match(text, bracket.start()):
            rows: list[re.Match[str]] = []
            while row := _NEXT_ROW.match(text, at):
                if len(rows) == _MOST_ROWS or len(row[0]) > 100 * MAX_SIDE:
                    raise BadInput(TOO_LARGE)
                rows.append(row)
                at = row.end()
            yield bracket.start(), rows
            limit = at + _LONGEST_PREAMBLE


def _likeness(rows: list[re.Match[str]]) -> int:
    """How like a maze a list is. A list of pairs holds places, and an uneven one holds names."""
    widths = {len(row[2] or row[3] or _CELL.findall(row[1] or "")) for row in rows[:9]}
    return 0 if max(widths) < 3 else 1 + (len(widths) == 1) + (len(rows) > 2)


def claims(source: Source) -> bool:
    return not set(source.wall or "") & set("[](){}") and any(_lists(source.text))


def read(source: Source) -> GlyphGrid:
    text = source.text
    lists = list(_lists(text))
    opening, matches = max(lists, key=lambda found: _likeness(found[1]), default=(0, []))
    if not matches:
        raise BadInput("it has no list of rows, such as [[1, 0, 1], [1, 0, 1]]")
    if len(matches) > MAX_SIDE:
        raise BadInput(TOO_LARGE)
    rows: list[str] = []
    for row in matches:
        rows.append(row[2] or row[3] or "" if row[1] is None else _glyphs(row[1], len(rows) + 1))
        if row[1] is not None and len(rows[-1]) != len(rows[0]):
            raise BadInput(
                f"row {len(rows)} has {len(rows[-1])} cells, and row 1 has {len(rows[0])}"
            )
    if not _CLOSING.match(text, end := matches[-1].end()):
        raise BadInput(f"the list breaks off after row {len(rows)}: mend its brackets")
    inner = Source("\n".join(rows).encode(), source.wall)
    found = matrix.read(inner) if matrix.claims(inner) else grid.read(inner)
    keys = keyed_ends(f"{text[:opening]}\n{text[end:]}")
    found = replace(found, kind=f"a list that holds {found.kind}", keyed_ends=keys)
    found.is_guess |= sum(bool(_likeness(each)) for _, each in lists) > 1
    # An enclosed matrix has no rival, but its keys may put the ends on the 1s.
    if found.walls == "1" and not source.wall and (keys or found.rivals):
        return replace(found, rivals={"0": replace(found, walls="0")})
    return found


def _glyphs(row: str, number: int) -> str:
    cells = [
        "".join(groups).removesuffix(".") or groups[0] or groups[1] for groups in _CELL.findall(row)
    ]
    cells = [_WORDS.get(cell.lower(), cell) for cell in cells]
    if odd := next((cell for cell in cells if len(cell) > 1), None):
        raise BadInput(f"row {number} has a cell '{odd[:20]}': use 1 for wall and 0 for floor")
    return "".join(cells).replace(" ", ".")
