"""A maze on the canvas: its ground, the marks on it, and their name tags."""

from functools import cache, reduce
from operator import or_

from prompt_toolkit.layout.screen import Char

from maze_client.ui import style
from maze_client.ui.canvas import Area, Canvas, Look, cells
from maze_client.ui.lens import HALF_BLOCKS, Lens
from maze_shared.mazes.grid import FLOOR, UNSEEN, WALL, Maze, Point
from maze_shared.names import columns
from maze_shared.rules.sight import window

# An overlay has a byte for each tile, made of these.
TRAIL, ROUTE, FRONTIER, ABANDONED = 1, 2, 4, 8
_INKS = {
    TRAIL: ("·", style.TRAIL),
    ROUTE: ("∘", style.ROUTE),
    TRAIL | ROUTE: ("•", style.TRAIL),
    FRONTIER: ("+", style.ROUTE),
    ABANDONED: ("x", style.FAINT),
}
_OVERLAYS = range(16)
_KINDS = (FLOOR, WALL, UNSEEN)


def ink(overlay: int) -> tuple[str, str]:
    """The glyph and style of an overlay that has only one cell."""
    return _INKS.get(overlay) or _INKS.get(overlay & -overlay, (" ", ""))


@cache
def _blocks(look: Look, lens: Lens, row: int, dim: bool) -> list[list[tuple[Char, ...]]]:
    """One row of cells of a tile, by its kind and then by its overlay."""
    wall = ("▒" if dim and not look.colour else "█"), style.REMEMBERED if dim else style.WALL

    def floor(overlay: int) -> tuple[Char, ...]:
        inks = [ink(overlay)] if row == (lens.rows - 1) // 2 else []
        if inks and overlay == TRAIL | ROUTE and lens.columns > 1:
            inks = [_INKS[TRAIL], _INKS[ROUTE]]
        run = cells(look, " " * ((lens.columns - 1) // 2))
        run += tuple(cells(look, *each)[0] for each in inks)
        return run + cells(look, " " * (lens.columns - len(run)))

    return [
        [floor(overlay) for overlay in _OVERLAYS],
        [cells(look, wall[0] * lens.columns, wall[1])] * len(_OVERLAYS),
        [cells(look, "░" * lens.columns, style.UNSEEN)] * len(_OVERLAYS),
    ]


@cache
def _halves(look: Look) -> list[list[list[Char]]]:
    """The cell for two tiles, by the upper one's kind, the lower one's, and their overlay."""

    def cell(upper: int, lower: int, overlay: int) -> Char:
        glyph, colour = ink(overlay)
        if WALL in (upper, lower):
            behind = " bg" + colour[2:] if overlay else ""
            glyph, colour = " ▄▀█"[2 * (upper == WALL) + (lower == WALL)], style.WALL + behind
        elif UNSEEN in (upper, lower):
            glyph, colour = "░", style.UNSEEN
        return cells(look, glyph, colour)[0]

    return [[[cell(a, b, overlay) for overlay in _OVERLAYS] for b in _KINDS] for a in _KINDS]


class Board:
    def __init__(
        self, canvas: Canvas, area: Area, maze: Maze, lens: Lens, corner: Point = (0, 0)
    ) -> None:
        self.canvas, self.maze, self.lens = canvas, maze, lens
        whole_width, whole_height = lens.size(maze)
        width = max(min(whole_width, area.width // lens.columns * lens.columns), 0)
        height = max(min(whole_height, area.height // lens.rows * lens.rows), 0)
        x, y = area.x + (area.width - width) // 2, area.y + (area.height - height) // 2
        self.area = Area(x, y, width, height)
        self.xs = range(maze.width)[corner[0] :][: width // lens.columns * lens.across]
        self.ys = range(maze.height)[corner[1] :][: height // lens.rows * lens.down]
        self._taken: set[Point] = set()  # the cells that a tag must not cover

    def spot(self, tile: int) -> Point | None:
        """The top left cell of a tile, if it is in view."""
        (x, y), lens = self.maze.point(tile), self.lens
        if x not in self.xs or y not in self.ys:
            return None
        return (
            self.area.x + (x - self.xs.start) // lens.across * lens.columns,
            self.area.y + (y - self.ys.start) // lens.down * lens.rows,
        )

    def ground(self, overlay: bytes | bytearray | None, sight: Point | None = None) -> None:
        """`sight` is the tile and the radius outside of which walls are only remembered."""
        maze, lens = self.maze, self.lens
        if not self.xs:
            return
        for y in self.ys[:: lens.down]:
            span = slice(y * maze.width + self.xs.start, y * maze.width + self.xs.stop)
            if lens.down == 1:
                self._tiles(span, overlay, dim=bool(sight))
            elif spot := self.spot(span.start):
                below = range(span.start, len(maze.tiles), maze.width)[: lens.down]
                self.canvas.put(*spot, self._shrunk(below, overlay))
        for span in window(maze, *sight) if sight and lens.down == 1 else ():
            row = span.start - span.start % maze.width
            first, last = max(span.start, row + self.xs.start), min(span.stop, row + self.xs.stop)
            self._tiles(slice(first, last), overlay, dim=False)

    def goals(self) -> None:
        for goal in self.maze.goals:
            self.mark(goal, "*", style.GOAL)

    def mark(self, tile: int, glyphs: str, colour: str) -> None:
        if not (spot := self.spot(tile)):
            return
        (x, y), lens = spot, self.lens
        if columns(glyphs[0]) > lens.columns:
            glyphs = "o"
        if lens.rows > 1:
            colour += " reverse"
            block = cells(self.canvas.look, " " * lens.columns, colour)
            for row in range(lens.rows):
                self.canvas.put(x, y + row, block)
        inset = (lens.columns - 1) // 2
        text = [(colour, glyphs + " ")]
        self.canvas.write(x + inset, y + (lens.rows - 1) // 2, text, lens.columns - inset)
        self._taken.update((x + a, y + b) for a in range(lens.columns) for b in range(lens.rows))

    def tag(self, tile: int, name: str, colour: str) -> None:
        """Name a mark, in the nearest place that hides no other mark or tag."""
        if not (spot := self.spot(tile)):
            return
        (x, y), width, area = spot, columns(name), self.area
        for dy in (0, -1, 1, -2, 2, -3, 3, -4, 4):
            for left in (x + self.lens.columns, x - width):
                needed = {(left + dx, y + dy) for dx in range(width)}
                inside = area.y <= y + dy < area.y + area.height
                inside &= area.x <= left <= max(area.x + area.width - width, area.x + 2)
                if inside and needed.isdisjoint(self._taken):
                    self._taken |= needed
                    self.canvas.write(left, y + dy, [(colour + " reverse", name)])
                    return

    def _tiles(self, span: slice, overlay: bytes | bytearray | None, *, dim: bool) -> None:
        if not (spot := self.spot(span.start)):
            return
        kinds = self.maze.tiles[span]
        tiles = list(zip(kinds, overlay[span] if overlay else bytes(len(kinds)), strict=True))
        for row in range(self.lens.rows):
            blocks = _blocks(self.canvas.look, self.lens, row, dim)
            run = [cell for kind, over in tiles for cell in blocks[kind][over]]
            self.canvas.put(spot[0], spot[1] + row, run)

    def _shrunk(self, rows: range, overlay: bytes | bytearray | None) -> list[Char]:
        """One row of cells for the rows of tiles that start at these tiles."""
        look, width, across = self.canvas.look, len(self.xs), self.lens.across
        merged = [int.from_bytes(overlay[row : row + width]) for row in rows] if overlay else []
        overlays = reduce(or_, merged, 0).to_bytes(width)
        if self.lens == HALF_BLOCKS:
            upper, lower, *_ = [self.maze.tiles[row : row + width] for row in rows] + [bytes(width)]
            halves = _halves(look)
            return [halves[a][b][over] for a, b, over in zip(upper, lower, overlays, strict=True)]
        blocks = (reduce(or_, set(overlays[x : x + across])) for x in range(0, width, across))
        return [cells(look, *ink(b) if b else ("░", style.UNSEEN))[0] for b in blocks]
