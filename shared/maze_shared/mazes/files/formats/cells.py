"""Tables with a line for each cell: two coordinates and four sides.

mms has X Y N E S W from the bottom left, with 1 for wall. pyamaze has a header, then
(row, column) from 1 and each side, with 1 for open.
"""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from maze_shared.errors import BadInput
from maze_shared.mazes.files.glyph_grid import TOO_LARGE, GlyphGrid, Line, border_gaps
from maze_shared.mazes.files.source import HEAD_LENGTH, Source
from maze_shared.mazes.grid import HEADINGS
from maze_shared.mazes.limits import MAX_SIDE

_GAP = r'[ \t,;"()]'
_CELL = re.compile(
    rf"{_GAP}*+([0-9]{{1,6}}){_GAP}++([0-9]{{1,6}})" + rf"{_GAP}++([01])" * 4 + f"{_GAP}*+"
)
_SPOILT_CELL = re.compile(rf"{_GAP}*+[0-9]++{_GAP}++[0-9]++{_GAP}++\S")
_MOST_TITLE_LINES = 20
_NAMES = {"east": "e", "west": "w", "north": "n", "south": "s", "column": "col"}
_PLACE = re.compile(r"\( *([0-9]+)[ ,;\t]+([0-9]+) *\)")

Cell = tuple[int, int, int, str]  # its line, two coordinates, and a 0 or 1 for each side


def _cells_in(text: str) -> Iterator[Cell]:
    """The cells, past any title above them and any words below."""
    has_cells = False
    other_lines = 0
    bad_line = 0  # the first that is no cell, and cannot be part of a title
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if number > MAX_SIDE**2:
            raise BadInput(TOO_LARGE)
        if cell := _CELL.fullmatch(line.rstrip()):
            if bad_line:
                break
            has_cells = True
            yield number, int(cell[1]), int(cell[2]), "".join(cell.groups()[2:])
        elif line.strip(' \t\n,;"'):
            other_lines += 1
            is_spoilt = _SPOILT_CELL.match(line) or (has_cells and line.strip()[0].isdigit())
            if not bad_line and (has_cells or is_spoilt):
                bad_line = number
            if is_spoilt or other_lines > _MOST_TITLE_LINES:
                break
    else:
        if has_cells:
            return
    where = f"line {bad_line} is not a cell" if bad_line else "it lists no cells"
    raise BadInput(f"{where}: each is two numbers, then a 0 or 1 for each of four sides")


def _rows_from_cells(cells: list[Cell], order: str, wall: str) -> list[Line]:
    """The cells are at (x, y), from 0,0 at the top left, and `order` names their sides."""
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
            across, down = HEADINGS[side.upper()]
            row = rows[2 * y + 1 + down]
            column = 2 * x + 1 + across
            glyph = ord("#" if value == wall else " ")
            if row[column] not in (ord("?"), glyph):
                both = f"line {number} and its neighbour to the {side.upper()}"
                raise BadInput(f"{both} disagree about the wall between them: mend one")
            row[column] = glyph
    if len(cells) != (wanted := (width // 2) * (height // 2)):
        raise BadInput(f"it lists {len(cells)} of its {wanted} cells: add the rest")
    return [Line(1, row.replace(b"?", b"#").decode()) for row in rows]


def claims_mms(source: Source) -> bool:
    if source.wall:
        return False
    try:
        first = list(islice(_cells_in(source.text), 9))
        places = {(x, y) for _, x, y, _ in first}
        if len(places) == 9:  # more than a matrix's two columns of 0 and 1 could give
            return True
        return len(places) > 1 and not border_gaps(read_mms(source).grid)
    except BadInput:
        return False


def read_mms(source: Source) -> GlyphGrid:
    cells = list(_cells_in(source.text))
    top = max(y for _, _, y, _ in cells)
    rows = _rows_from_cells([(line, x, top - y, sides) for line, x, y, sides in cells], "nesw", "1")
    small = all(max(x, y) < 2 for _, x, y, _ in cells)
    doubt = "if it is a 0/1 matrix, give --format matrix" if small else ""
    return GlyphGrid("mms's numbers", rows, doubt=doubt, of_cells=True)


def _pyamaze_header(source: Source) -> tuple[int, str, list[str]] | None:
    """The header's line, its separator, and the names of its columns."""
    for number, line in enumerate(source.text[:HEAD_LENGTH].lower().splitlines(), 1):
        for separator in ",;\t ":
            fields = next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True))
            names = [_NAMES.get(field.strip(), field.strip()) for field in fields]
            has_place = "cell" in names or {"row", "col"} <= set(names)
            if has_place and len(set("ewns") & set(names)) > 2:
                return number, separator, names
    return None


def _in_usual_order(text: str, header: int, separator: str, names: list[str]) -> str:
    """The table with only a cell's place and E, W, N and S on each line."""
    if text.count("\n") > MAX_SIDE**2 // 2:  # room for a blank line after each cell
        raise BadInput(TOO_LARGE)
    if missing := set("ewns") - set(names):
        raise BadInput(f"its header on line {header} has no column {missing.pop().upper()}: add it")
    place = ["cell"] if "cell" in names else ["row", "col"]
    columns = [names.index(name) for name in (*place, *"ewns")]
    lines = [""] * header
    table = io.StringIO(_PLACE.sub(r"\1:\2", text), newline=None)
    rows = (line.strip(" ") for line in islice(table, header, MAX_SIDE**2 + 1))
    try:
        for fields in csv.reader(rows, delimiter=separator, skipinitialspace=True):
            at = columns[0] % max(1, len(fields))
            if fields and place == ["cell"] and fields[at].isdigit():  # it has no brackets
                fields[at : at + 2] = [":".join(fields[at : at + 2])]
            picked = [fields[at] for at in columns] if len(fields) > max(columns) else fields
            lines.append(" ".join(picked).replace(":", " "))
    except csv.Error:
        raise BadInput(f"line {len(lines) + 1} is not a row of a table: mend its quotes") from None
    return "\n".join(lines)


def claims_pyamaze(source: Source) -> bool:
    return bool(_pyamaze_header(source))


def read_pyamaze(source: Source) -> GlyphGrid:
    header = _pyamaze_header(source)
    text = _in_usual_order(source.text, *header) if header else source.text
    cells = [(line, column - 1, row - 1, sides) for line, row, column, sides in _cells_in(text)]
    rows = _rows_from_cells(cells, "ewns", "0")
    # Its agents go from the last cell to the first.
    first = rows[1].text
    rows[1] = Line(1, f"{first[0]}e{first[2:]}")
    last = rows[-2].text
    rows[-2] = Line(1, f"{last[:-2]}s{last[-1]}")
    return GlyphGrid("pyamaze's cells (S is the last, and E the first)", rows, of_cells=True)
