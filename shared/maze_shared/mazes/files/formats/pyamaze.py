"""pyamaze's CSV: (row, column) from 1, then each side, with 1 for open."""

import re

from maze_shared.mazes.files.cell_table import cells_in, rows_from_cells
from maze_shared.mazes.files.glyph_grid import GlyphGrid
from maze_shared.mazes.files.lines import Line
from maze_shared.mazes.files.source import Source

_HEADER = re.compile(r"\bcell" + r'[ \t,;"]+([ewns])' * 4 + r"\b", re.I)


def _order(source: Source) -> str:
    header = _HEADER.search(source.text[:2000])
    order = "".join(header.groups()).lower() if header else ""
    return order if len(set(order)) == 4 else ""


def claims(source: Source) -> bool:
    return bool(_order(source))


def read(source: Source) -> GlyphGrid:
    cells = ((n, column - 1, row - 1, sides) for n, row, column, sides in cells_in(source.text))
    rows = rows_from_cells(cells, _order(source) or "ewns", "0")
    # Its agents go from the last cell to the first.
    first = rows[1].text
    rows[1] = Line(1, f"{first[0]}e{first[2:]}")
    last = rows[-2].text
    rows[-2] = Line(1, f"{last[:-2]}s{last[-1]}")
    return GlyphGrid("pyamaze's cells (S is the last, and E the first)", rows, of_cells=True)
