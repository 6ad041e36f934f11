"""A maze on the canvas: its ground, the marks on it, and their name tags."""

from functools import reduce
from math import ceil
from operator import or_

from maze_client.terminal.drawing import style
from maze_client.terminal.drawing.canvas import BLANK, Area, Canvas, Cell, cells
from maze_client.terminal.drawing.ground import REMEMBERED, shared_row, tile_row
from maze_client.terminal.drawing.inks import OVERLAYS, in_colour
from maze_client.terminal.drawing.shrunk import shrunk_row
from maze_client.terminal.drawing.zoom import Zoom
from maze_shared.mazes.grid import WALL, Maze, Point
from maze_shared.names import columns

Overlay = bytes | bytearray | None

_WITHOUT_COLOUR = bytes(overlay % len(OVERLAYS) for overlay in range(256))
_TAG_ROWS = (0, -1, 1, -2, 2, -3, 3, -4, 4)  # above or below its mark, the best first


class Board:
    """The part of a maze that is in view, in the middle of an area."""

    def __init__(
        self, canvas: Canvas, area: Area, maze: Maze, zoom: Zoom, corner: Point = (0, 0)
    ) -> None:
        self.canvas = canvas
        self.maze = maze
        self.zoom = zoom
        blocks_across = max(area.width // zoom.columns, 0)
        blocks_down = max(int(area.height / zoom.rows), 0)
        self.xs = range(maze.width)[corner[0] :][: blocks_across * zoom.across]
        self.ys = range(maze.height)[corner[1] :][: blocks_down * zoom.down]
        width = ceil(len(self.xs) / zoom.across) * zoom.columns
        self.area = area.middle(width, ceil(ceil(len(self.ys) / zoom.down) * zoom.rows))
        self.trail_colour: int | None = None  # of a trail that has no colour of its own
        self._taken: list[Area] = []  # what a tag must not cover

    def spot(self, tile: int) -> Area | None:
        """The cells that a tile has to itself, if it is in view."""
        x, y = self.maze.point(tile)
        if x not in self.xs or y not in self.ys:
            return None
        zoom = self.zoom
        left = self.area.x + (x - self.xs.start) // zoom.across * zoom.columns
        rows = zoom.whole_rows((y - self.ys.start) // zoom.down)
        return Area(left, self.area.y + rows.start, zoom.columns, len(rows))

    def ground(self, overlay: Overlay, sight: Point | None = None) -> None:
        """`sight` is the tile and the radius outside of which walls are only remembered."""
        if self.xs and self.zoom.down > 1:
            for row, y in enumerate(self.ys[:: self.zoom.down], self.area.y):
                self.canvas.put(self.area.x, row, self._shrunk(y, overlay))
        elif self.xs:
            self._whole_tiles(overlay, sight)

    def goals(self, held: int | None = None) -> None:
        """The gems that are not `held`, and the goals, which are shut while any are left."""
        gems = self.maze.gems_left(held or 0)
        for goal in self.maze.goals:
            if gems and held is not None:
                self.mark(goal, "⊗", style.GOAL)
            else:
                self.mark(goal, "*", style.SOLID_GOAL)
        for gem in gems:
            self.gem(gem)

    def gem(self, tile: int) -> None:
        self.mark(tile, "◆", style.SOLID_GEM if self.zoom.columns > 2 else style.GEM)

    def mark(self, tile: int, glyphs: str, look: str) -> None:
        """It fills its tile, so a solid style makes a block."""
        if not (spot := self.spot(tile)):
            return
        canvas = self.canvas
        run = cells(canvas.capabilities, glyphs, look)[: spot.width]
        space = cells(canvas.capabilities, " ", look)
        before = (spot.width - len(run)) // 2
        after = spot.width - len(run) - before
        middle = spot.y + (spot.height - 1) // 2
        for y in range(spot.y, spot.bottom):
            line = space * before + run + space * after if y == middle else space * spot.width
            canvas.put(spot.x, y, line)
        if self.zoom.rows % 1 and "reverse" in look:
            self._half_row(tile, spot, style.foreground(look))
        self._taken.append(spot)

    def tag(self, tile: int, name: str, look: str) -> None:
        """Name a mark, in the nearest place that hides no other mark or tag."""
        if not (spot := self.spot(tile)):
            return
        area = self.area
        width = columns(name)
        last_left = max(area.right - width, area.x + 3)
        for y in (spot.y + rows for rows in _TAG_ROWS if area.y <= spot.y + rows < area.bottom):
            for left in (spot.right + 1, spot.x - width - 1):
                with_gaps = Area(left - 1, y, width + 2, 1)
                if area.x <= left <= last_left and not any(map(with_gaps.overlaps, self._taken)):
                    self._taken.append(with_gaps.inset(1))
                    self.canvas.write(left, y, [(look, name)])
                    return

    def _half_row(self, tile: int, spot: Area, colour: str) -> None:
        """Colour a tile's half of the row that it shares."""
        is_upper = (self.maze.point(tile)[1] - self.ys.start) % 2 == 0
        y = spot.bottom if is_upper else spot.y - 1
        own_half, other_half = "▀▄" if is_upper else "▄▀"
        under = self.canvas.rows[y][spot.x] if y < self.canvas.height else BLANK
        look = f"fg:{colour}"
        if under.char == other_half:
            if not self.canvas.capabilities.colour:
                return
            look += f" bg:{style.foreground(under.style)}"
        self.canvas.write(spot.x, y, [(look, own_half * spot.width)])

    def _whole_tiles(self, overlay: Overlay, sight: Point | None) -> None:
        area = self.area
        zoom = self.zoom
        capabilities = self.canvas.capabilities
        bare = bytes(len(self.xs))
        kinds = [self._kinds(y, sight) for y in self.ys] + [bare]
        for index, y in enumerate(self.ys):
            rows = zoom.whole_rows(index)
            middle = rows[(len(rows) - 1) // 2]
            for row in rows:
                overlays = self._overlays(overlay, y) if overlay and row == middle else bare
                run = tile_row(capabilities, zoom.columns, kinds[index], overlays)
                self.canvas.put(area.x, area.y + row, run)
            if zoom.rows % 1 and index % 2 == 0:
                run = shared_row(capabilities, zoom.columns, kinds[index], kinds[index + 1])
                self.canvas.put(area.x, area.y + rows.stop, run)

    def _span(self, y: int) -> slice:
        """The tiles of a row that are in view."""
        first = y * self.maze.width + self.xs.start
        return slice(first, first + len(self.xs))

    def _overlays(self, overlay: bytes | bytearray, y: int) -> bytes:
        row = overlay[self._span(y)]
        return bytes(row if self.trail_colour is None else in_colour(row, self.trail_colour))

    def _kinds(self, y: int, sight: Point | None) -> bytes:
        kinds = bytes(self.maze.tiles[self._span(y)])
        if not sight:
            return kinds
        tile, radius = sight
        seer_x, seer_y = self.maze.point(tile)
        dim = kinds.replace(bytes([WALL]), bytes([REMEMBERED]))
        if abs(y - seer_y) > radius:
            return dim
        first = max(seer_x - radius - self.xs.start, 0)
        last = max(seer_x + radius + 1 - self.xs.start, 0)
        return dim[:first] + kinds[first:last] + dim[last:]

    def _shrunk(self, top: int, overlay: Overlay) -> list[Cell]:
        """One row of cells, for the rows of tiles from `top` down."""
        spans = [self._span(y) for y in range(top, self.maze.height)[: self.zoom.down]]
        # As numbers, whole rows of flags are merged at once.
        numbers = [int.from_bytes(overlay[span]) for span in spans] if overlay else []
        overlays = reduce(or_, numbers, 0).to_bytes(len(self.xs)).translate(_WITHOUT_COLOUR)
        tiles = [self.maze.tiles[span] for span in spans]
        return shrunk_row(self.canvas.capabilities, self.zoom, tiles, overlays)
