"""pyamaze's CSV: (row, column) from 1, then each side, with 1 for open."""

import csv
import io
import re
from itertools import islice

from maze_shared.errors import BadInput
from maze_shared.mazes.files.cell_table import cells_in, rows_from_cells
from maze_shared.mazes.files.glyph_grid import GlyphGrid
from maze_shared.mazes.files.lines import TOO_LARGE, Line
from maze_shared.mazes.files.source import Source
from maze_shared.mazes.limits import MAX_SIDE

_NAMES = {"east": "e", "west": "w", "north": "n", "south": "s", "column": "col"}
_PLACE = re.compile(r"\( *([0-9]+)[ ,;\t]+([0-9]+) *\)")


def _header(source: Source) -> tuple[int, str, list[str]] | None:
    """The header's line, its separator, and the names of its columns."""
    for number, line in enumerate(source.text[:2000].lower().splitlines(), 1):
        for separator in ",;\t ":
            fields = next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True))
            names = [_NAMES.get(field.strip(), field.strip()) for field in fields]
            if len(set("ewns") & set(names)) > 2 and (
                "cell" in names or {"row", "col"} <= set(names)
            ):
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
            if fields and fields[columns[0] % len(fields)].isdigit() and place == ["cell"]:
                at = columns[0] % len(fields)  # the place has no brackets, and fills two fields
                fields[at : at + 2] = [":".join(fields[at : at + 2])]
            picked = [fields[at] for at in columns] if len(fields) > max(columns) else fields
            lines.append(" ".join(picked).replace(":", " "))
    except csv.Error:
        raise BadInput(f"line {len(lines) + 1} is not a row of a table: mend its quotes") from None
    return "\n".join(lines)


def claims(source: Source) -> bool:
    return bool(_header(source))


def read(source: Source) -> GlyphGrid:
    header = _header(source)
    text = _in_usual_order(source.text, *header) if header else source.text
    cells = ((n, column - 1, row - 1, sides) for n, row, column, sides in cells_in(text))
    rows = rows_from_cells(cells, "ewns", "0")
    # Its agents go from the last cell to the first.
    first = rows[1].text
    rows[1] = Line(1, f"{first[0]}e{first[2:]}")
    last = rows[-2].text
    rows[-2] = Line(1, f"{last[:-2]}s{last[-1]}")
    return GlyphGrid("pyamaze's cells (S is the last, and E the first)", rows, of_cells=True)
