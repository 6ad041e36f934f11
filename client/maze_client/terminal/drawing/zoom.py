"""How much of a maze is shown, and how large."""

from typing import NamedTuple

from maze_client.terminal.drawing.canvas import Area, Capabilities
from maze_shared.mazes.grid import Grid, Point


class Zoom(NamedTuple):
    """A block of `across` × `down` tiles takes `columns` × `rows` cells."""

    columns: int
    rows: int
    across: int = 1
    down: int = 1

    def size(self, grid: Grid) -> Point:
        """The cells that a whole grid takes."""
        blocks = -(-grid.width // self.across), -(-grid.height // self.down)
        return blocks[0] * self.columns, blocks[1] * self.rows

    def fits(self, grid: Grid, area: Area) -> bool:
        width, height = self.size(grid)
        return width <= area.width and height <= area.height


SQUARE = Zoom(2, 1)
NARROW = Zoom(1, 1)
HALF_BLOCKS = Zoom(1, 1, 1, 2)
BRAILLE = Zoom(1, 1, 2, 4)
_ZOOMS = (Zoom(6, 3), Zoom(4, 2), SQUARE)


def whole(
    grid: Grid, area: Area, capabilities: Capabilities, *, narrow_first: bool = False
) -> Zoom:
    """The largest zoom that shows all of a grid."""
    small = [HALF_BLOCKS, NARROW] if capabilities.half_blocks else [NARROW]
    for zoom in (*_ZOOMS, *(reversed(small) if narrow_first else small)):
        if zoom.fits(grid, area):
            return zoom
    return BRAILLE if capabilities.braille and BRAILLE.fits(grid, area) else overview(grid, area)


def overview(grid: Grid, area: Area) -> Zoom:
    """A zoom that shows where things are, but no walls."""
    scale = max(-(-grid.width // max(area.width, 1)), -(-grid.height // max(2 * area.height, 1)), 2)
    return Zoom(1, 1, scale, 2 * scale)
