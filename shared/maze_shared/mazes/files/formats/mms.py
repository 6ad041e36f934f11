"""The mms simulator's numbers: X Y N E S W for each cell, from the bottom left, with 1 for wall."""

from itertools import islice

from maze_shared.errors import BadInput
from maze_shared.mazes.files.border import border_gaps
from maze_shared.mazes.files.cell_table import cells_in, rows_from_cells
from maze_shared.mazes.files.glyph_grid import GlyphGrid
from maze_shared.mazes.files.source import Source


def claims(source: Source) -> bool:
    if source.wall:
        return False
    try:
        first = list(islice(cells_in(source.text), 9))
        places = {(x, y) for _, x, y, _ in first}
        if len(places) == 9:  # more than a matrix's two columns of 0 and 1 could give
            return True
        return len(places) > 1 and not border_gaps(read(source).grid)
    except BadInput:
        return False


def read(source: Source) -> GlyphGrid:
    cells = list(cells_in(source.text))
    top = max(y for _, _, y, _ in cells)
    rows = rows_from_cells(((n, x, top - y, sides) for n, x, y, sides in cells), "nesw", "1")
    small = all(max(x, y) < 2 for _, x, y, _ in cells)
    doubt = "if it is a 0/1 matrix, give --format matrix" if small else ""
    return GlyphGrid("mms's numbers", rows, doubt=doubt, of_cells=True)
