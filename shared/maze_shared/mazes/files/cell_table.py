"""Files that list each cell on a line, as two coordinates and four sides."""

import io
import re
from collections.abc import Iterable, Iterator

from maze_shared.errors import BadInput
from maze_shared.mazes.files.lines import TOO_LARGE, Line
from maze_shared.mazes.limits import MAX_SIDE

_GAP = r'[ \t,;"()]'
_CELL = re.compile(
    rf"{_GAP}*+([0-9]{{1,6}}){_GAP}++([0-9]{{1,6}})" + rf"{_GAP}++([01])" * 4 + f"{_GAP}*+"
)
_SPOILT_CELL = re.compile(rf"{_GAP}*+[0-9]++{_GAP}++[0-9]++{_GAP}++\S")
_SIDES = {"n": (0, -1), "e": (1, 0), "s": (0, 1), "w": (-1, 0)}
_MOST_TITLE_LINES = 20

Cell = tuple[int, int, int, str]  # its line, two coordinates, and a 0 or 1 for each side


def cells_in(text: str) -> Iterator[Cell]:
    """The cells, past any title above them and any words below."""
    count = others = stray = 0
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if number > MAX_SIDE**2:
            raise BadInput(TOO_LARGE)
        if cell := _CELL.fullmatch(line.rstrip()):
            if stray:
                break
            count += 1
            yield number, int(cell[1]), int(cell[2]), "".join(cell.groups()[2:])
        elif line.strip(' \t\n,;"'):
            others += 1
            spoilt = _SPOILT_CELL.match(line)
            stray = stray or (number if count or spoilt else 0)
            if others > _MOST_TITLE_LINES or spoilt or (count and line.strip()[0].isdigit()):
                break
    else:
        if count:
            return
    where = f"line {stray} is not a cell" if stray else "it lists no cells"
    raise BadInput(f"{where}: each is two numbers, then a 0 or 1 for each of four sides")


def rows_from_cells(cells: Iterable[Cell], order: str, wall: str) -> list[Line]:
    """The cells are at (x, y), from 0,0 at the top left, and `order` names their sides."""
    cells = list(cells)
    if min(min(x, y) for _, x, y, _ in cells) < 0:
        raise BadInput("it has a row or column 0: pyamaze counts them from 1")
    width = 2 * max(x for _, x, _, _ in cells) + 3
    height = 2 * max(y for _, _, y, _ in cells) + 3
    if max(width, height) > MAX_SIDE:
        raise BadInput(TOO_LARGE)
    rows = [bytearray(b"?" * width) for _ in range(height)]
    for number, x, y, sides in cells:
        if rows[2 * y + 1][2 * x + 1] != ord("?"):
            raise BadInput(f"line {number} repeats a cell: list each one once")
        rows[2 * y + 1][2 * x + 1] = ord(" ")
        for side, value in zip(order, sides, strict=True):
            across, down = _SIDES[side]
            row, column = rows[2 * y + 1 + down], 2 * x + 1 + across
            glyph = ord("#" if value == wall else " ")
            if row[column] not in (ord("?"), glyph):
                raise BadInput(
                    f"line {number} and its neighbour to the {side.upper()} disagree about the "
                    "wall between them: mend one"
                )
            row[column] = glyph
    if len(cells) != (wanted := (width // 2) * (height // 2)):
        raise BadInput(f"it lists {len(cells)} of its {wanted} cells: add the rest")
    return [Line(1, row.replace(b"?", b"#").decode()) for row in rows]
