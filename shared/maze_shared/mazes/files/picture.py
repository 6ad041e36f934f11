"""Mazes as an SVG or a PNG, side by side. Lengths are in tiles, with one tile of margin."""

import io
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from maze_shared.mazes.grid import Maze

Colour = tuple[int, int, int]
START, GOAL = (0, 158, 115), (213, 54, 0)
LAYOUT_KEY = "Maze tiles"
_WALL, _EXPLORED, _ROUTE, _GEM = (0, 0, 0), (255, 232, 166), (64, 140, 240), (190, 90, 220)
_PAGE_MM = 180, 250  # inside the margins of both A4 and Letter
_PIXELS = 2000

Shape = tuple[Colour, list[tuple[float, float]]]  # a polygon
_TRIANGLE = (0.1, 0.05), (0.95, 0.5), (0.1, 0.95)
_DIAMOND = (0.5, 0.05), (0.95, 0.5), (0.5, 0.95), (0.05, 0.5)
_SQUARE = (0.1, 0.1), (0.9, 0.1), (0.9, 0.9), (0.1, 0.9)


@dataclass(frozen=True)
class Panel:
    maze: Maze
    route: Sequence[int] = ()
    explored: Collection[int] = ()
    caption: str = ""


class _Sheet:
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

    def marks(self) -> Iterator[Shape]:
        """They differ in shape as well as in colour, for a printer with only black."""
        for left, panel in self.panels:
            maze = panel.maze
            kinds = (_GEM, _DIAMOND, maze.gems), (GOAL, _SQUARE, maze.goals)
            for colour, corners, tiles in (*kinds, (START, _TRIANGLE, [maze.start])):
                for x, y in map(maze.point, sorted(tiles)):
                    yield colour, [(left + x + dx, 1 + y + dy) for dx, dy in corners]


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
    notes, file = PngImagePlugin.PngInfo(), io.BytesIO()
    notes.add_text(LAYOUT_KEY, f"{panels[0].maze.width}x{panels[0].maze.height}")
    dpi = 25.4 * max(image.width / _PAGE_MM[0], image.height / _PAGE_MM[1])
    image.save(file, "PNG", pnginfo=notes, dpi=(dpi, dpi))
    return file.getvalue()
