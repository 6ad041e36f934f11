"""Which part of a large maze is in view."""

from maze_client.terminal.drawing.canvas import Area
from maze_client.terminal.drawing.zoom import SQUARE
from maze_shared.mazes.grid import Grid, Point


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
