"""How much of a maze is shown, and how large."""

from math import ceil, floor
from typing import NamedTuple

from maze_client.terminal.drawing.canvas import Area, Capabilities
from maze_shared.mazes.grid import Grid, Point

_WIDEST_TILE = 8  # columns


class Zoom(NamedTuple):
    """A block of `across` × `down` tiles takes `columns` × `rows` cells.

    Where `rows` ends in a half, two rows of tiles share a row of half blocks.
    """

    columns: int
    rows: float
    across: int = 1
    down: int = 1

    def size(self, grid: Grid) -> Point:
        """The cells that a whole grid takes."""
        width = ceil(grid.width / self.across) * self.columns
        return width, ceil(ceil(grid.height / self.down) * self.rows)

    def fits(self, grid: Grid, area: Area) -> bool:
        width, height = self.size(grid)
        return width <= area.width and height <= area.height

    def whole_rows(self, block: int) -> range:
        """The rows of cells that a row of blocks has to itself."""
        return range(ceil(block * self.rows), floor((block + 1) * self.rows))


SQUARE = Zoom(2, 1)
NARROW = Zoom(1, 1)
HALF_BLOCKS = Zoom(1, 1, 1, 2)
BRAILLE = Zoom(1, 1, 2, 4)


def whole(
    grid: Grid, area: Area, capabilities: Capabilities, *, narrow_first: bool = False
) -> Zoom:
    """The largest zoom that shows all of a grid."""
    halves = capabilities.half_blocks
    columns = min(area.width // grid.width, 2 * area.height // grid.height, _WIDEST_TILE)
    if not halves:
        columns -= columns % 2
    if columns >= SQUARE.columns:
        return Zoom(columns, columns / 2)
    small = [HALF_BLOCKS, NARROW] if halves else [NARROW]
    for zoom in reversed(small) if narrow_first else small:
        if zoom.fits(grid, area):
            return zoom
    return BRAILLE if capabilities.braille and BRAILLE.fits(grid, area) else overview(grid, area)


def overview(grid: Grid, area: Area) -> Zoom:
    """A zoom that shows where things are, but no walls."""
    across = ceil(grid.width / max(area.width, 1))
    down = ceil(grid.height / max(2 * area.height, 1))
    scale = max(across, down, 2)
    return Zoom(1, 1, scale, 2 * scale)
