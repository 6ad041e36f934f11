"""Writing a maze as text, or mazes side by side as an SVG or a PNG.

In a picture, lengths are in tiles, with one tile of margin.
"""

import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from maze_shared import formatting
from maze_shared.mazes.files.glyph_grid import border_gaps
from maze_shared.mazes.grid import Grid, Maze

Colour = tuple[int, int, int]
START = (0, 158, 115)
GOAL = (213, 54, 0)
GEM = (190, 90, 220)
LAYOUT_KEY = "Maze tiles"
_WALL = (0, 0, 0)
_EXPLORED = (255, 232, 166)
_ROUTE = (64, 140, 240)
_PAGE_MM = 180, 250  # inside the margins of both A4 and Letter
_PIXELS = 2000
_MM_TO_AN_INCH = 25.4
_PREVIEW_ROWS = 5
_PREVIEW_COLUMNS = 72
_CORNERS = {
    START: [(0.1, 0.05), (0.95, 0.5), (0.1, 0.95)],
    GEM: [(0.5, 0.05), (0.95, 0.5), (0.5, 0.95), (0.05, 0.5)],
    GOAL: [(0.1, 0.1), (0.9, 0.1), (0.9, 0.9), (0.1, 0.9)],
}


@dataclass(frozen=True)
class Panel:
    """One maze in a picture, with what a search did in it."""

    maze: Maze
    route: Sequence[int] = ()
    explored: Collection[int] = ()
    caption: str = ""


class _Sheet:
    """The shapes of a picture, whichever format it is saved in."""

    def __init__(self, panels: Sequence[Panel]) -> None:
        maze = panels[0].maze
        self.font = maze.width / 22 if panels[0].caption else 0
        self.width = len(panels) * (maze.width + 1) + 1
        self.height = maze.height + 2 + round(1.5 * self.font)
        self.baseline = maze.height + 1.3 + self.font
        self.panels = [(1 + n * (maze.width + 1), panel) for n, panel in enumerate(panels)]

    def boxes(self) -> Iterator[tuple[Colour, float, float, float, float]]:
        """Each one's colour, left, top, right and bottom."""
        for left, panel in self.panels:
            maze = panel.maze
            kinds = bytearray(maze.tiles)
            for tile in panel.explored:
                kinds[tile] = 2
            for y in range(maze.height):
                for run in re.finditer(b"\1+|\2+", kinds[y * maze.width : (y + 1) * maze.width]):
                    colour = _WALL if run[0][0] == 1 else _EXPLORED
                    yield colour, left + run.start(), y + 1, left + run.end(), y + 2
            for step in pairwise(panel.route):
                (x, y), (to_x, to_y) = map(maze.point, sorted(step))
                yield _ROUTE, left + x + 0.3, y + 1.3, left + to_x + 0.7, to_y + 1.7

    def marks(self) -> Iterator[tuple[Colour, list[tuple[float, float]]]]:
        """They differ in shape as well as in colour, for a printer with only black."""
        for left, panel in self.panels:
            maze = panel.maze
            for colour, tiles in ((GEM, maze.gems), (GOAL, maze.goals), (START, [maze.start])):
                for x, y in map(maze.point, sorted(tiles)):
                    yield colour, [(left + x + dx, 1 + y + dy) for dx, dy in _CORNERS[colour]]


def as_svg(panels: Sequence[Panel]) -> bytes:
    from html import escape

    sheet = _Sheet(panels)
    paths: dict[Colour, list[str]] = {}
    for colour, left, top, right, bottom in sheet.boxes():
        paths.setdefault(colour, []).append(f"M{left:g} {top:g}H{right:g}V{bottom:g}H{left:g}z")
    paths[_ROUTE] = paths.pop(_ROUTE, [])  # over all that was explored
    for colour, corners in sheet.marks():
        paths.setdefault(colour, []).append(f"M{' '.join(f'{x:g} {y:g}' for x, y in corners)}z")
    mm = min(_PAGE_MM[0] / sheet.width, _PAGE_MM[1] / sheet.height)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {sheet.width} {sheet.height}"',
        f' width="{sheet.width * mm:.1f}mm" height="{sheet.height * mm:.1f}mm"',
        f' font-family="sans-serif" font-size="{sheet.font:g}"><title>A maze</title>',
        '<rect width="100%" height="100%" fill="#fff"/>',
        *(f'<path fill="#{bytes(c).hex()}" d="{"".join(d)}"/>' for c, d in paths.items() if d),
        *(
            f'<text x="{left}" y="{sheet.baseline:g}">{escape(panel.caption)}</text>'
            for left, panel in sheet.panels
            if panel.caption
        ),
        "</svg>\n",
    ]
    return "\n".join(parts).encode()


def as_png(panels: Sequence[Panel]) -> bytes:
    from PIL import Image, ImageDraw, PngImagePlugin

    sheet = _Sheet(panels)
    scale = max(4, min(64, _PIXELS // max(sheet.width, sheet.height)))
    image = Image.new("RGB", (sheet.width * scale, sheet.height * scale), "white")
    draw = ImageDraw.Draw(image)
    for colour, *sides in sheet.boxes():
        left, top, right, bottom = (round(side * scale) for side in sides)
        draw.rectangle((left, top, right - 1, bottom - 1), colour)
    for colour, corners in sheet.marks():
        draw.polygon([(x * scale, y * scale) for x, y in corners], colour)
    for left, panel in sheet.panels:
        if panel.caption:
            place = left * scale, sheet.baseline * scale
            draw.text(place, panel.caption, _WALL, anchor="ls", font_size=sheet.font * scale)
    notes = PngImagePlugin.PngInfo()
    notes.add_text(LAYOUT_KEY, f"{panels[0].maze.width}x{panels[0].maze.height}")
    dpi = _MM_TO_AN_INCH * max(image.width / _PAGE_MM[0], image.height / _PAGE_MM[1])
    file = io.BytesIO()
    image.save(file, "PNG", pnginfo=notes, dpi=(dpi, dpi))
    return file.getvalue()


def maze_text(maze: Maze, route: Iterable[int] = ()) -> str:
    """Text that reads back as the same maze."""
    width = maze.width
    # Spaces at the edge of a file would be lost, so an open border is drawn with dots.
    floor = b"." if border_gaps(maze) else b" "
    glyphs = bytearray(bytes(maze.tiles).translate(bytes.maketrans(b"\0\1", floor + b"#")))
    for tile in route:
        glyphs[tile] = ord("*")
    for tile in maze.gems:
        glyphs[tile] = ord("$")
    for tile in maze.goals:
        glyphs[tile] = ord("E")
    glyphs[maze.start] = ord("S")
    return "\n".join(glyphs[row : row + width].decode() for row in range(0, len(glyphs), width))


def describe(maze: Maze) -> str:
    points = [f"{x},{y}" for x, y in maze.goal_points()]
    goals = " ".join(points[:4]) + (f" and {len(points) - 4} more" if points[4:] else "")
    x, y = maze.point(maze.start)
    gems = f", {formatting.count(len(maze.gems), 'gem')}" if maze.gems else ""
    word = "goals" if len(points) > 1 else "goal"
    return f"{maze.width} x {maze.height} tiles, start {x},{y}, {word} {goals}{gems}"


def preview(title: str, grid: Grid, start: Collection[int], goals: Collection[int]) -> list[str]:
    """A line with the size and the ends, and then the first rows."""
    facts = [f"{grid.width} x {grid.height} tiles"]
    for name, tiles in (("start", start), ("goal", goals)):
        if tiles:
            facts.append("{} {},{}".format(name, *grid.point(min(tiles))))

    def glyph(tile: int) -> str:  # floor is a dot, since a message loses repeated spaces
        if tile in start:
            return "S"
        return "E" if tile in goals else ".#"[grid.tiles[tile]]

    rows = (
        "".join(glyph(y * grid.width + x) for x in range(min(_PREVIEW_COLUMNS, grid.width)))
        for y in range(min(_PREVIEW_ROWS, grid.height))
    )
    return [f"{title}: {', '.join(facts)}, beginning", *rows]
