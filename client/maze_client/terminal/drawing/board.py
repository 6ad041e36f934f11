"""A maze on the canvas: its ground, the marks on it, and their name tags."""

from functools import cache, reduce
from operator import or_

from prompt_toolkit.layout.screen import Char

from maze_client.terminal.drawing import style
from maze_client.terminal.drawing.canvas import Area, Canvas, Capabilities, cells
from maze_client.terminal.drawing.inks import OVERLAYS, ROUTE, TRAIL, ink
from maze_client.terminal.drawing.shrunk import shrunk_row
from maze_client.terminal.drawing.zoom import Zoom
from maze_shared.mazes.grid import Maze, Point
from maze_shared.names import columns
from maze_shared.rules.sight import window


@cache
def _blocks(
    capabilities: Capabilities, zoom: Zoom, row: int, dim: bool
) -> list[list[tuple[Char, ...]]]:
    """One row of cells of a tile, by its kind and then by its overlay."""
    wall = (
        ("▒" if dim and not capabilities.colour else "█"),
        style.REMEMBERED if dim else style.WALL,
    )

    def floor(overlay: int) -> tuple[Char, ...]:
        inks = [ink(overlay)] if row == (zoom.rows - 1) // 2 else []
        if inks and overlay == TRAIL | ROUTE and zoom.columns > 1:
            inks = [ink(TRAIL), ink(ROUTE)]
        run = cells(capabilities, " " * ((zoom.columns - 1) // 2))
        run += tuple(cells(capabilities, *each)[0] for each in inks)
        return run + cells(capabilities, " " * (zoom.columns - len(run)))

    return [
        [floor(overlay) for overlay in OVERLAYS],
        [cells(capabilities, wall[0] * zoom.columns, wall[1])] * len(OVERLAYS),
        [cells(capabilities, "░" * zoom.columns, style.UNSEEN)] * len(OVERLAYS),
    ]


class Board:
    def __init__(
        self, canvas: Canvas, area: Area, maze: Maze, zoom: Zoom, corner: Point = (0, 0)
    ) -> None:
        self.canvas, self.maze, self.zoom = canvas, maze, zoom
        whole_width, whole_height = zoom.size(maze)
        width = max(min(whole_width, area.width // zoom.columns * zoom.columns), 0)
        height = max(min(whole_height, area.height // zoom.rows * zoom.rows), 0)
        x, y = area.x + (area.width - width) // 2, area.y + (area.height - height) // 2
        self.area = Area(x, y, width, height)
        self.xs = range(maze.width)[corner[0] :][: width // zoom.columns * zoom.across]
        self.ys = range(maze.height)[corner[1] :][: height // zoom.rows * zoom.down]
        self._taken: set[Point] = set()  # the cells that a tag must not cover

    def spot(self, tile: int) -> Point | None:
        """The top left cell of a tile, if it is in view."""
        (x, y), zoom = self.maze.point(tile), self.zoom
        if x not in self.xs or y not in self.ys:
            return None
        return (
            self.area.x + (x - self.xs.start) // zoom.across * zoom.columns,
            self.area.y + (y - self.ys.start) // zoom.down * zoom.rows,
        )

    def ground(self, overlay: bytes | bytearray | None, sight: Point | None = None) -> None:
        """`sight` is the tile and the radius outside of which walls are only remembered."""
        maze, zoom = self.maze, self.zoom
        if not self.xs:
            return
        for y in self.ys[:: zoom.down]:
            span = slice(y * maze.width + self.xs.start, y * maze.width + self.xs.stop)
            if zoom.down == 1:
                self._tiles(span, overlay, dim=bool(sight))
            elif spot := self.spot(span.start):
                below = range(span.start, len(maze.tiles), maze.width)[: zoom.down]
                self.canvas.put(*spot, self._shrunk(below, overlay))
        for span in window(maze, *sight) if sight and zoom.down == 1 else ():
            row = span.start - span.start % maze.width
            first, last = max(span.start, row + self.xs.start), min(span.stop, row + self.xs.stop)
            self._tiles(slice(first, last), overlay, dim=False)

    def goals(self, held: int | None = None) -> None:
        """The gems that are not `held`, and the goals, which are shut while any are left."""
        gems = self.maze.gems_left(held or 0)
        for goal in self.maze.goals:
            self.mark(goal, "⊗" if gems and held is not None else "*", style.GOAL)
        for gem in gems:
            self.mark(gem, "◆", style.GEM)

    def mark(self, tile: int, glyphs: str, colour: str) -> None:
        if not (spot := self.spot(tile)):
            return
        (x, y), zoom = spot, self.zoom
        if columns(glyphs[0]) > zoom.columns:
            glyphs = "o"
        if zoom.rows > 1:
            colour += " reverse"
            block = cells(self.canvas.capabilities, " " * zoom.columns, colour)
            for row in range(zoom.rows):
                self.canvas.put(x, y + row, block)
        inset = (zoom.columns - 1) // 2
        text = [(colour, glyphs + " ")]
        self.canvas.write(x + inset, y + (zoom.rows - 1) // 2, text, zoom.columns - inset)
        self._taken.update((x + a, y + b) for a in range(zoom.columns) for b in range(zoom.rows))

    def dot(self, tile: int, colour: str) -> None:
        if spot := self.spot(tile):
            x, y = spot[0] + (self.zoom.columns - 1) // 2, spot[1] + (self.zoom.rows - 1) // 2
            self.canvas.write(x, y, [(colour, "·")])

    def tag(self, tile: int, name: str, colour: str) -> None:
        """Name a mark, in the nearest place that hides no other mark or tag."""
        if not (spot := self.spot(tile)):
            return
        (x, y), width, area = spot, columns(name), self.area
        for dy in (0, -1, 1, -2, 2, -3, 3, -4, 4):
            for left in (x + self.zoom.columns + 1, x - width - 1):
                needed = {(left + dx, y + dy) for dx in range(-1, width + 1)}  # and a gap each side
                inside = area.y <= y + dy < area.y + area.height
                inside &= area.x <= left <= max(area.x + area.width - width, area.x + 3)
                if inside and needed.isdisjoint(self._taken):
                    self._taken.update((left + dx, y + dy) for dx in range(width))
                    self.canvas.write(left, y + dy, [(colour + " reverse", name)])
                    return

    def _tiles(self, span: slice, overlay: bytes | bytearray | None, *, dim: bool) -> None:
        if not (spot := self.spot(span.start)):
            return
        kinds = self.maze.tiles[span]
        tiles = list(zip(kinds, overlay[span] if overlay else bytes(len(kinds)), strict=True))
        for row in range(self.zoom.rows):
            blocks = _blocks(self.canvas.capabilities, self.zoom, row, dim)
            run = [cell for kind, over in tiles for cell in blocks[kind][over]]
            self.canvas.put(spot[0], spot[1] + row, run)

    def _shrunk(self, rows: range, overlay: bytes | bytearray | None) -> list[Char]:
        """One row of cells for the rows of tiles that start at these tiles."""
        width = len(self.xs)
        merged = [int.from_bytes(overlay[row : row + width]) for row in rows] if overlay else []
        overlays = reduce(or_, merged, 0).to_bytes(width)
        tiles = [self.maze.tiles[row : row + width] for row in rows]
        return shrunk_row(self.canvas.capabilities, self.zoom, tiles, overlays)
