"""A list of lists, or of strings, as JSON, Python, C or NumPy would have it.

Its ends may be numbers beside it, such as `"start": [1, 2]`.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from maze_shared.errors import BadInput
from maze_shared.mazes.files.formats import tiles
from maze_shared.mazes.files.glyph_grid import TOO_LARGE, GlyphGrid, KeyedEnds
from maze_shared.mazes.files.source import HEAD_LENGTH, Source
from maze_shared.mazes.grid import Point
from maze_shared.mazes.limits import MAX_SIDE

_BETWEEN = r"(?:[\s,]|(?<=\s)(?:#|//)[^\r\n]*+)*+"  # blanks, commas and comments
_ROW = r"""(?:[\[({]([^][(){}]*+)[])}]|"([^"\r\n]*+)"|'([^'\r\n]*+)')"""
_BRACKET = re.compile(r"[\[({]")
_OPENING = re.compile(rf"[\[({{](?={_BETWEEN}{_ROW}{_BETWEEN}{_ROW})")
_NEXT_ROW = re.compile(_BETWEEN + _ROW)
_CLOSING = re.compile(_BETWEEN + r"[])}]")
_CELL = re.compile(r""""([^"]*)"|'([^']*)'|([^\s,]+)""")
_WORDS = {"true": "1", "false": "0", "": " "}
_MOST_BRACKETS = 40
_MOST_ROWS = 50 * MAX_SIDE  # a route beside the maze may have many more rows than the maze

_STARTS = "start|begin|source|src|origin|entrance|entry"
_GOALS = "end|goal|finish|exit|target|destination|dest"
_AXES = {"x": "x", "col": "x", "column": "x", "c": "x", "y": "y", "row": "y", "r": "y"}
_AXIS = "|".join(_AXES)
_SUFFIX = "s|pos|position|point|cell|node|tile|coords?|coordinates?|loc|location"
# A value is a number, or is in brackets that hold at most one more level of brackets.
_VALUE = r"""-?\d++|"[\d, ()]++"|[\[({](?:[^][(){}]++|[\[({][^][(){}]*+[])}])*+[])}]"""
_NUMBER = re.compile(rf"""(?:\b({_AXIS})["']?\s*+[:=]\s*+)?(-?\d{{1,9}})""")
_KEYS_WITHIN = 100_000  # characters searched, at each end of the text


def _lists(text: str) -> Iterator[tuple[int, list[re.Match[str]]]]:
    """Where each list of rows opens, and its rows."""
    at = 0
    limit = HEAD_LENGTH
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
            limit = at + HEAD_LENGTH


def _likeness(rows: list[re.Match[str]]) -> int:
    """How like a maze a list is. A list of pairs holds places, and an uneven one holds names."""
    widths = {len(row[2] or row[3] or _CELL.findall(row[1] or "")) for row in rows[:9]}
    return 0 if max(widths) < 3 else sum([True, len(widths) == 1, len(rows) > 2])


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
    for number, row in enumerate(matches, 1):
        if row[1] is None:  # a string, which may be short
            rows.append(row[2] or row[3] or "")
            continue
        rows.append(_glyphs(row[1], number))
        if len(rows[-1]) != len(rows[0]):
            raise BadInput(f"row {number} has {len(rows[-1])} cells, and row 1 has {len(rows[0])}")
    if not _CLOSING.match(text, end := matches[-1].end()):
        raise BadInput(f"the list breaks off after row {len(rows)}: mend its brackets")
    inner = Source("\n".join(rows).encode(), source.wall)
    found = tiles.read_matrix(inner) if tiles.claims_matrix(inner) else tiles.read_grid(inner)
    keys = _keyed_ends(f"{text[:opening]}\n{text[end:]}")
    found = replace(found, kind=f"a list that holds {found.kind}", keyed_ends=keys)
    found.is_guess |= sum(bool(_likeness(each)) for _, each in lists) > 1
    # An enclosed matrix has no rival, but its keys may put the ends on the 1s.
    if found.walls == "1" and not source.wall and (keys or found.rivals):
        return replace(found, rivals={"0": replace(found, walls="0")})
    return found


def _glyphs(row: str, number: int) -> str:
    cells = ["".join(groups) for groups in _CELL.findall(row)]
    cells = [cell.removesuffix(".") for cell in cells]  # NumPy writes 1.0 as "1."
    cells = [_WORDS.get(cell.lower(), cell) for cell in cells]
    if odd := next((cell for cell in cells if len(cell) > 1), None):
        raise tiles.bad_cell(f"row {number}", odd)
    return "".join(cells).replace(" ", ".")


def _keyed_ends(text: str) -> KeyedEnds:
    if len(text) > 2 * _KEYS_WITHIN:
        text = text[:_KEYS_WITHIN] + text[-_KEYS_WITHIN:]
    starts = _pairs(text.lower(), _STARTS)
    goals = _pairs(text.lower(), _GOALS)
    if not starts and not goals:
        return {}
    is_named = all(axes for axes, _ in starts + goals)
    orders = {"named axes": ""} if is_named else {"row,column": "yx", "X,Y": "xy"}

    def points(pairs: list[tuple[str, Point]], order: str) -> list[Point]:
        return [pair if (axes or order) == "xy" else pair[::-1] for axes, pair in pairs]

    return {name: (points(starts, order), points(goals, order)) for name, order in orders.items()}


def _pairs(text: str, names: str) -> list[tuple[str, Point]]:
    """Each pair of numbers under these keys, with "xy" or "yx" if the file names their axes."""
    key = rf"""(?<![a-z])(?:{names})[_ -]?(?:({_AXIS})|{_SUFFIX})?["']?\s*+[:=]\s*+({_VALUE})"""
    numbers = []
    for key_axis, value in re.findall(key, text):
        found = [(_AXES.get(axis or key_axis, ""), int(n)) for axis, n in _NUMBER.findall(value)]
        if key_axis or not len(found) % 2:
            numbers += found
    pairs = []
    for (axis, first), (other_axis, second) in zip(numbers[::2], numbers[1::2], strict=False):
        axes = axis + other_axis
        pairs.append((axes if axes in ("xy", "yx") else "", (first, second)))
    return pairs
