"""How much of a maze is shown, and how large."""

from typing import NamedTuple

from maze_client.ui.canvas import Area, Look
from maze_shared.mazes.grid import Grid, Point


class Lens(NamedTuple):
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


SQUARE = Lens(2, 1)
NARROW = Lens(1, 1)
HALF_BLOCKS = Lens(1, 1, 1, 2)
_ZOOMS = (Lens(6, 3), Lens(4, 2), SQUARE)


def whole(grid: Grid, area: Area, look: Look, *, narrow_first: bool = False) -> Lens:
    """The largest lens that shows all of a grid."""
    small = [HALF_BLOCKS] * look.half_blocks + [NARROW]
    for lens in (*_ZOOMS, *(reversed(small) if narrow_first else small)):
        if lens.fits(grid, area):
            return lens
    return overview(grid, area)


def overview(grid: Grid, area: Area) -> Lens:
    """A lens that shows where things are, but no walls."""
    scale = max(-(-grid.width // max(area.width, 1)), -(-grid.height // max(2 * area.height, 1)), 2)
    return Lens(1, 1, scale, 2 * scale)


class Camera:
    """It scrolls in jumps, because scrolling by one tile redraws the whole screen."""

    def __init__(self) -> None:
        self.corner = (0, 0)

    def follow(self, grid: Grid, tile: int, area: Area) -> Point:
        x, y = grid.point(tile)
        self.corner = (
            _keep_in_view(self.corner[0], x, area.width // SQUARE.columns, grid.width),
            _keep_in_view(self.corner[1], y, area.height, grid.height),
        )
        return self.corner


def _keep_in_view(first: int, focus: int, span: int, length: int) -> int:
    margin = span // 5
    if not first + margin <= focus < first + span - margin:
        first = focus - span // 2
    return max(min(first, length - span), 0)
