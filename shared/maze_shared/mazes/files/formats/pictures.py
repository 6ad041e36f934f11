"""Reading a picture's tiles: which shade is wall, what is margin, and which spots are ends."""

import colorsys
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise, product
from typing import cast

from PIL.Image import Image

from maze_shared.errors import BadInput
from maze_shared.mazes.files.glyph_grid import TOO_LARGE, GlyphGrid, Line, border_gaps, is_enclosed
from maze_shared.mazes.files.pixels import FEW_LINES, Lattice, Lines, Pixels, find_lattice
from maze_shared.mazes.files.trial import Outcome, Trial
from maze_shared.mazes.files.writer import GEM, GOAL, START, Colour
from maze_shared.mazes.grid import FLOOR, WALL, Grid
from maze_shared.mazes.limits import MAX_SIDE
from maze_shared.mazes.search import reachable

_PHOTOGRAPH = "it looks like a photograph: use a drawing with black walls on white"
_UNEVEN = (
    "its walls do not lie on an even grid: draw them at one thickness, with no text or frame, "
    "and at least 2 pixels thick if they are smoothed"
)
_OWN_MARKS = {START: "s", GOAL: "e", GEM: "$"}
_WIDEST_SPOT = 3  # in tiles
_MOST_SHADING = 0.1  # of a drawing's pixels
_JOINED_FLOOR = 0.9  # of the floor, which the start must reach
_LEAST_FLOOR = 0.25  # of the tiles
_EXACT_SLACK = 0.5  # pixels by which the last tile may miss the picture's side
_LEAST_SLACK = 1.5  # the same, where tiles are not whole pixels
_SLACK_SHARE = 0.25  # of a tile
_PURE_COLOUR = 64  # by which one band outshines the other two
_ORANGE = 128  # a red with so much green is not pure
_HUES = ("red", "yellow", "green", "cyan", "blue", "purple")
_TO_GLYPHS = bytes.maketrans(b"\0\xff", b" #")


def read_picture(data: bytes, wall: str | None, kind: str) -> GlyphGrid:
    pixels = Pixels.of(data)
    if own := _own_lattice(pixels):
        return _sample(pixels, pixels.dark, own, kind)
    light_kind = f"{kind} with light walls"
    if wall in ("light", "white"):
        return _read(pixels, pixels.light, light_kind)
    if wall in ("dark", "black"):
        return _read(pixels, pixels.dark, kind)
    has_margin = pixels.dark.getbbox() != (0, 0, *pixels.image.size)
    try:
        dark = _read(pixels, pixels.dark, kind)
    except BadInput as error:
        try:
            light = _read(pixels, pixels.light, light_kind)
        except BadInput:
            raise error from None
        is_paper = has_margin and pixels.light.histogram()[0] < math.prod(pixels.image.size) / 2
        if is_paper or not is_enclosed(light.grid) or not (outcome := Trial.of(light).outcome):
            raise
        if outcome == Outcome.ROUTE and not _has_misplaced_spot(light):
            return replace(light, is_guess=True)
        raise BadInput(f"{error} (if light is its wall, give --wall light)") from None
    with suppress(BadInput):
        light = _read(pixels, pixels.light, light_kind)
        # A light margin round a dark border could only be a wall if it is one tile thick.
        if not (has_margin and is_enclosed(dark.grid)) or light.grid.width == dark.grid.width + 2:
            if _is_light_likelier(dark, light):
                return replace(light, is_guess=True, rivals={"dark": dark})
            return replace(dark, rivals={"light": light})
    return dark


def _is_light_likelier(dark: GlyphGrid, light: GlyphGrid) -> bool:
    """Whether light walls give a route, and dark walls give a much poorer maze."""
    spots = _spots(dark)
    trial = Trial.of(light) if is_enclosed(light.grid) or spots else None
    if not trial or trial.outcome != Outcome.ROUTE:
        return False
    if spots and not any(map(dark.grid.exits, spots)):
        return True
    floor = len(reachable(light.grid, trial.ends.starts))
    is_joined = floor > _JOINED_FLOOR * bytes(light.grid.tiles).count(FLOOR)
    if not (trial.is_enclosed and is_joined and floor > _LEAST_FLOOR * len(light.glyphs)):
        return False
    rival = Trial.of(dark)
    faults = [rival.outcome != Outcome.ROUTE, not rival.is_enclosed]
    if not spots:
        return any(faults)
    has_thick_border = dark.grid.width > light.grid.width + 2
    has_cells = light.grid.width % 2 == light.grid.height % 2 == 1
    is_misplaced = has_cells and _has_misplaced_spot(dark) and not _has_misplaced_spot(light)
    return all(faults) or has_thick_border or is_misplaced


def _spots(drawing: GlyphGrid) -> list[int]:
    return drawing.tiles_of("s") + drawing.tiles_of("e")


def _has_misplaced_spot(drawing: GlyphGrid) -> bool:
    """Whether a spot is where a post should be, or in a square of four floor tiles."""
    grid = drawing.grid
    for (x, y), dx, dy in product(map(grid.point, _spots(drawing)), (-1, 1), (-1, 1)):
        square = [grid.tile_at(*point) for point in product((x, x + dx), (y, y + dy))]
        if x % 2 == y % 2 == 0 or all(grid.kind(tile) == FLOOR for tile in square):
            return True
    return False


def _own_lattice(pixels: Pixels) -> Lattice | None:
    """Our own pictures state their size, and have a margin of one tile."""
    if stated := re.fullmatch(r"([0-9]{1,4})x([0-9]{1,4})", pixels.layout):
        sides = int(stated[1]), int(stated[2])
        scale = pixels.image.width // (sides[0] + 2)
        if min(sides) and pixels.image.size == tuple(scale * (side + 2) for side in sides):
            across, down = ([float(scale * n) for n in range(1, side + 2)] for side in sides)
            return Lattice(across, down, is_exact=True)
    return None


def _read(pixels: Pixels, walls: Image, kind: str) -> GlyphGrid:
    """Read the tiles that the walls span, and the floor round them unless that is a margin."""
    if not (box := walls.getbbox()):
        raise BadInput("it has no walls: draw them in black, on white")
    found = find_lattice(walls.crop(box), pixels)
    # Smoothing gives many shades too, but then there are several tiles, each of several pixels.
    has_large_tiles = found and FEW_LINES < len(found.across) < (box[2] - box[0]) / 2
    if pixels.shade_share > _MOST_SHADING and not has_large_tiles:
        raise BadInput(_PHOTOGRAPH)
    if not found:
        raise BadInput(_UNEVEN)
    across = [box[0] + x for x in found.across]
    down = [box[1] + y for y in found.down]
    inner = _sample(pixels, walls, replace(found, across=across, down=down), kind)
    tile_width = across[1] - across[0]
    slack = _EXACT_SLACK if found.is_exact else max(_LEAST_SLACK, tile_width * _SLACK_SHARE)
    xs, left, right = _extended(across, walls.width, slack)
    ys, top, bottom = _extended(down, walls.height, slack)
    sides = left, right, top, bottom
    if not any(sides) or max(len(xs), len(ys)) > MAX_SIDE + 1:
        return inner
    outer = _sample(pixels, walls, replace(found, across=xs, down=ys), kind)
    outer = replace(outer, kind=f"{outer.kind}, with the floor round its walls", is_guess=True)
    left_over = xs[0], ys[0], walls.width - xs[-1], walls.height - ys[-1]
    is_whole = max(map(abs, left_over)) < slack
    grid = inner.grid
    if len(_spots(outer)) > len(_spots(inner)):
        # Spots in a margin may only point at the two doors.
        has_doors = is_enclosed(grid) and len(border_gaps(grid)) == 2
        return inner if has_doors and not is_whole else outer
    corners = 0, grid.width - 1, -grid.width, -1
    is_framed = is_enclosed(grid) and (all(sides) or all(grid.tiles[at] == WALL for at in corners))
    is_even_band = min(sides) > 1 and len(set(sides)) == 1
    if is_whole and not is_framed and not is_even_band:
        return outer
    return replace(inner, is_guess=inner.is_guess or not is_framed or (is_whole and 1 in sides))


def _extended(lines: Lines, length: int, slack: float) -> tuple[Lines, int, int]:
    """The lines carried on to the sides of the picture, and how many each side gained."""
    before = lines[:3][::-1]
    after = lines[-3:]
    for run in (before, after):
        back = min(3, len(run))  # each tile is as wide as the one two before it
        step = run[-1] - run[-back]
        while -slack < (line := run[1 - back] + step) < length + slack:
            run.append(line)
        del run[:back]
    return [*before[::-1], *lines, *after], len(before), len(after)


def _sample(pixels: Pixels, walls: Image, lattice: Lattice, kind: str) -> GlyphGrid:
    """Read each tile from the pixel in its middle."""
    xs = _middles(lattice.across, walls.width)
    ys = _middles(lattice.down, walls.height)
    width = len(xs)
    if max(width, len(ys)) > MAX_SIDE:
        raise BadInput(TOO_LARGE)

    def sampled(mask: Image) -> bytes:
        strips = (mask.crop((0, y, mask.width, y + 1)).convert("L").tobytes() for y in ys)
        return b"".join(bytes(map(strip.__getitem__, xs)) for strip in strips)

    glyphs = bytearray(sampled(walls).translate(_TO_GLYPHS))
    colours = {}
    for found in re.finditer(b"\xff", sampled(pixels.coloured)):
        y, x = divmod(found.start(), width)
        colours[found.start()] = cast(Colour, pixels.image.getpixel((xs[x], ys[y])))
    if lattice.has_short_walls:
        for post in _reached_posts(Grid(width, len(ys), bytes(glyphs))):
            glyphs[post] = ord("#")
            colours.pop(post, None)
    grid = Grid(width, len(ys), glyphs.translate(bytes.maketrans(b" #", b"\0\1")))
    marks, note = _marks(colours, grid)
    for tile, mark in marks.items():
        glyphs[tile] = ord(mark)
    lines = [Line(y + 1, glyphs[y * width : (y + 1) * width].decode()) for y in range(len(ys))]
    is_guess = bool(note) or not lattice.is_exact
    return GlyphGrid(kind + note, lines, of_cells=True, is_guess=is_guess)


def _middles(lines: Lines, length: int) -> list[int]:
    return [min(length - 1, max(0, int((begin + end) / 2))) for begin, end in pairwise(lines)]


def _reached_posts(glyphs: Grid) -> Iterator[int]:
    """The posts that have a wall beside them."""
    for y in range(0, glyphs.height, 2):
        for post in range(y * glyphs.width, (y + 1) * glyphs.width, 2):
            if any(glyphs.kind(glyphs.beside(post, heading)) == ord("#") for heading in "NESW"):
                yield post


def _marks(colours: dict[int, Colour], grid: Grid) -> tuple[dict[int, str], str]:
    """The glyph of each coloured tile that is a mark, and a note if the start is a guess."""
    own = {tile: _OWN_MARKS[colour] for tile, colour in colours.items() if colour in _OWN_MARKS}
    if {"s", "e"} <= set(own.values()):
        return own, ""
    hues = {colour: _hue(colour) for colour in set(colours.values())}
    tiles_of = defaultdict(list)
    for tile, colour in colours.items():
        tiles_of[hues[colour]].append(tile)
    spots = sorted((tile, hue) for hue in tiles_of for tile in _spots_among(tiles_of[hue], grid))
    greens = [tile for tile, hue in spots if hue == "green"]
    reds = [tile for tile, hue in spots if hue == "red"]
    if len(greens) == len(reds) == 1:
        return {greens[0]: "s", reds[0]: "e"}, ""
    if len(spots) == 2:
        spots.sort(key=lambda spot: (spot[1] != "green", spot[1] != "red"))
        (start, hue), (goal, _) = spots
        return {start: "s", goal: "e"}, f" that starts at a {hue} spot"
    if len(spots) == 1 and len(border_gaps(grid)) != 2:
        return {spots[0][0]: "e" if reds else "s"}, ""
    return {}, ""


def _hue(colour: Colour) -> str:
    red, green, blue = colour
    if green > _PURE_COLOUR + max(red, blue):
        return "green"
    if red > _PURE_COLOUR + max(green, blue) and green < _ORANGE:
        return "red"
    hue, _, _ = colorsys.rgb_to_hsv(red, green, blue)
    return _HUES[round(len(_HUES) * hue) % len(_HUES)]


def _spots_among(tiles: list[int], grid: Grid) -> list[int]:
    """The spots among tiles of one hue. More tiles than that are a drawn route or a decoration."""
    xs, ys = zip(*map(grid.point, tiles), strict=True)
    span = max(max(xs) - min(xs), max(ys) - min(ys)) + 1
    if len(tiles) == 2 and span > 2:
        return tiles
    return [tiles[len(tiles) // 2]] if span <= _WIDEST_SPOT else []
