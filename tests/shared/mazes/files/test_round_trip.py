"""A random maze, drawn in each format, reads back the same or is refused. It is never misread."""

import base64
import io
import json
import math
import random
import struct
import zlib
from dataclasses import replace

import pytest
from PIL import Image, ImageDraw, ImageOps

from maze_shared.errors import BadInput
from maze_shared.mazes.files.reader import read_maze_file
from maze_shared.mazes.generators import GENERATORS
from maze_shared.mazes.grid import FLOOR, WALL
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import RaceOptions

WALL_COLOURS = ["black", "#1e1e1e", "navy", "#403020", "blue"]
FLOOR_COLOURS = ["white", "ivory", "#d8d8d8"]
SPOT_COLOURS = [("lime", "red"), ("green", "#c02020"), ("red", "#00a0ff"), ("lime", "magenta")]


def random_maze(rng, gaps=False):
    """With `gaps`, its ends are in its top and bottom walls."""
    width, height = (2 * rng.randint(3, 9) + 1 for _ in range(2))
    options = RaceOptions(
        size=(width, height),
        algorithm=rng.choice(list(GENERATORS)),
        loops=rng.choice([0, 0, 0.5]),
        start="random",
        goal="farthest",
    )
    maze = CourseFactory.of(options).maze(rng.randrange(2**32))
    if not gaps:
        return maze
    start, goal = (maze.tile_at(rng.randrange(1, width, 2), y) for y in (0, height - 1))
    tiles = bytearray(maze.tiles)
    tiles[start] = tiles[goal] = FLOOR
    return replace(maze, tiles=bytes(tiles), start=start, goals=frozenset([goal]))


def rows_of(maze, floor, wall, marks=None):
    glyphs = [(floor, wall)[tile] for tile in maze.tiles]
    if marks:
        glyphs[maze.start], glyphs[min(maze.goals)] = marks
    return [glyphs[at : at + maze.width] for at in range(0, len(glyphs), maze.width)]


def titled(rng, maze, lines, wall="#"):
    width, height = maze.width, maze.height
    titles = [
        *("Maze 7", f"{width} {height}", f"{wall} {width} x {height}", f"Level {wall}3", "A"),
        *(f"{height}x{width}{wall} o12".ljust(len(lines[0]), "z"), f"{wall * 2} L2 {wall * 2}"),
        *(" Maze ".center(len(lines[0]), wall), " 4 ".center(len(lines[0]), wall)),
        f"{wall * 8}\n{wall} Maze {wall}\n{wall * 8}",
        f"{wall} seed 45\n{wall} 45",
    ]
    title = [rng.choice(titles)] if rng.random() < 0.8 else []
    indent = " " * rng.choice([0, 0, 3])
    return "\n".join(indent + line for line in "\n".join(title + lines).split("\n")).encode()


def tile_grid(rng):
    maze = random_maze(rng, gaps := rng.random() < 0.5)
    wall = rng.choice("#█%X*")
    rows = rows_of(maze, rng.choice(" ."), wall, None if gaps else rng.choice(["SE", "AB", "SG"]))
    return maze, titled(rng, maze, ["".join(row) for row in rows], wall), wall.strip("#█%") or None


def wide_grid(rng):
    maze = random_maze(rng)
    rows = rows_of(maze, "  ", "██", ("S ", "E "))
    return maze, titled(rng, maze, ["".join(row) for row in rows], "█"), None


def matrix(rng):
    maze = random_maze(rng, gaps := rng.random() < 0.5)
    rows = rows_of(maze, "0", "1", None if gaps else rng.choice(["SE", "23"]))
    return maze, titled(rng, maze, list(map(rng.choice(["", " ", ",", ";"]).join, rows))), None


def posts(rng):
    maze = with_posts(random_maze(rng))
    lines = [
        "".join(
            ("+", "---", "|")[x % 2 + 2 * (y % 2)] if glyph == "#" else glyph.center(1 + x % 2 * 2)
            for x, glyph in enumerate(row)
        )
        for y, row in enumerate(rows_of(maze, " ", "#", "SE"))
    ]
    return maze, titled(rng, maze, lines), None


def box(rng):
    maze = with_posts(random_maze(rng))

    def glyph(x, y, tile):
        if tile != "#" or x % 2 or y % 2:
            return ("│", "───")[x % 2] if tile == "#" else tile.center(3 if x % 2 else 1)
        beside = (maze.beside(maze.tile_at(x, y), heading) for heading in "NESW")
        arms = sum(2**n for n, at in enumerate(beside) if at >= 0 and maze.tiles[at])
        return " ╵╶└╷│┌├╴┘─┴┐┤┬┼"[arms]

    rows = enumerate(rows_of(maze, " ", "#", "SE"))
    lines = ["".join(glyph(x, y, tile) for x, tile in enumerate(row)) for y, row in rows]
    return maze, titled(rng, maze, lines), None


def with_posts(maze):
    """Formats of cells have a wall tile at every post."""
    points = map(maze.point, range(len(maze.tiles)))
    posts = (not x % 2 and not y % 2 for x, y in points)
    return maze.with_tiles(bytes(map(max, maze.tiles, posts)))


def json_list(rng):
    maze = random_maze(rng)
    spell = rng.choice([lambda x, y: [y, x], lambda x, y: {"y": y, "x": x}])
    fields = [
        (rng.choice(["start", "startPos", "entrance"]), spell(*maze.point(maze.start))),
        (rng.choice(["end", "goal", "exit_cell"]), spell(*maze.goal_points()[0])),
        (rng.choice(["maze", "grid"]), rows_of(maze, *rng.choice([(0, 1), (False, True)]))),
        ("path", [[1, 1], [1, 2], [1, 3]]),
        ("title", "Maze #1"),
    ]
    rng.shuffle(fields)
    return maze, json.dumps(dict(fields), indent=rng.choice([None, 1])).encode(), None


def cells_of(maze):
    for y in range(1, maze.height, 2):
        for x in range(1, maze.width, 2):
            sides = {side: maze.kind(maze.beside(maze.tile_at(x, y), side)) for side in "NESW"}
            yield x // 2, y // 2, sides


def pyamaze(rng):
    maze = with_posts(random_maze(rng))
    names = rng.sample(["cell", *"NESW"], 5)
    for extra in rng.sample(["visited", "note"], rng.randrange(3)):
        names.insert(rng.randrange(len(names) + 1), extra)
    table = [names]
    for x, y, sides in cells_of(maze):
        fields = {"cell": f'"({y + 1}, {x + 1})"', "visited": rng.choice("01"), "note": '"a, b"'}
        table.append([fields.get(name) or str(1 - sides[name]) for name in names])
    start, goal = maze.tile_at(maze.width - 2, maze.height - 2), maze.tile_at(1, 1)
    data = titled(rng, maze, list(map(rng.choice(",;\t").join, table)))
    return replace(maze, start=start, goals=frozenset([goal])), data, None


def mms(rng):
    maze = with_posts(random_maze(rng))
    top = maze.height // 2 - 1
    lines = [" ".join(map(str, (x, top - y, *sides.values()))) for x, y, sides in cells_of(maze)]
    return replace(maze, goals=frozenset()), titled(rng, maze, lines), None


def moving_ai(rng):
    maze = random_maze(rng)
    rows = ["".join(map(rng.choice, row)) for row in rows_of(maze, "....GS", "@@OTW")]
    text = f"type octile\nheight {maze.height}\nwidth {maze.width}\nmap\n" + "\n".join(rows)
    return replace(maze, goals=frozenset()), text.encode(), None


def tiled(rng):
    maze = random_maze(rng)
    kinds = rng.choice([(1, 2), (2, 1), (0, 1), (0, 17), (30, 4)])
    numbers = [kinds[tile] for tile in maze.tiles]
    packed = base64.b64encode(zlib.compress(struct.pack(f"<{len(numbers)}I", *numbers))).decode()
    data = rng.choice(
        [f'"csv">{",".join(map(str, numbers))}', f'"base64" compression="zlib">{packed}']
    )
    size = f'width="{maze.width}" height="{maze.height}"'
    text = f'<map {size} tilewidth="8"><layer {size}><data encoding={data}</data></layer></map>'
    return replace(maze, goals=frozenset()), text.encode(), None


def saved(rng, image, paper, margins=(0, 0, 3, 8, 20)):
    file = io.BytesIO()
    ImageOps.expand(image, rng.choice(margins), paper).save(file, rng.choice(["PNG", "BMP"]))
    return file.getvalue()


def tile_image(rng, maze, wall, floor, spots):
    image = Image.new("RGB", (maze.width, maze.height))
    for y, row in enumerate(rows_of(maze, floor, wall, spots and rng.choice(SPOT_COLOURS))):
        for x, colour in enumerate(row):
            ImageDraw.Draw(image).point((x, y), colour)
    return image


def scaled(image, scale, method=Image.Resampling.NEAREST):
    return image.resize((round(image.width * scale), round(image.height * scale)), method)


def tile_picture(rng):
    maze = random_maze(rng, gaps := rng.random() < 0.5)
    wall, floor = rng.choice(WALL_COLOURS), rng.choice(FLOOR_COLOURS)
    image = tile_image(rng, maze, wall, floor, not gaps)
    return maze, saved(rng, scaled(image, rng.choice([1, 2, 5, rng.uniform(2.2, 9)])), floor), None


def smoothed_picture(rng):
    maze = random_maze(rng, gaps := rng.random() < 0.5)
    wall, floor = rng.choice(WALL_COLOURS), rng.choice(FLOOR_COLOURS)
    image = scaled(tile_image(rng, maze, wall, floor, not gaps), rng.choice([1, 4, 10]))
    method = Image.Resampling[rng.choice(["BILINEAR", "BICUBIC", "LANCZOS"])]
    image = scaled(image, rng.uniform(5, 12) * maze.width / image.width, method)
    return maze, saved(rng, image, floor), None


def light_picture(rng):
    maze = random_maze(rng, gaps := rng.random() < 0.5)
    image = scaled(tile_image(rng, maze, "white", "black", not gaps), rng.choice([1, 3, 6.4]))
    return maze, saved(rng, image, "black"), None


def outer_corridor_picture(rng):
    """The border is floor, and the start is in it."""
    maze = random_maze(rng)
    inside = (
        0 < x < maze.width - 1 and 0 < y < maze.height - 1
        for x, y in map(maze.point, range(len(maze.tiles)))
    )
    maze = replace(maze, tiles=bytes(map(min, maze.tiles, inside)), start=0)
    image = tile_image(rng, maze, "black", "white", True)
    return maze, saved(rng, scaled(image, rng.choice([1, 4, 7])), "white", [0]), None


def line_picture(rng):
    """Thin walls, which may end in the middle of a post, and round spots."""
    maze = random_maze(rng, gaps := rng.random() < 0.5)
    post, paper = rng.randint(1, 8), rng.choice(FLOOR_COLOURS)
    pitch, ink = 2 * post + rng.randint(4, 14), rng.choice(WALL_COLOURS)
    image = Image.new(
        "RGB", (maze.width // 2 * pitch + post, maze.height // 2 * pitch + post), paper
    )
    draw, reach = ImageDraw.Draw(image), rng.choice([post, (post + 1) // 2])

    def box_of(tile, wider=0):
        (left, right), (top, bottom) = (
            (n // 2 * pitch + post - wider, (n // 2 + 1) * pitch - 1 + wider)
            if n % 2
            else (n // 2 * pitch, n // 2 * pitch + post - 1)
            for n in maze.point(tile)
        )
        return left, top, right, bottom

    for tile, kind in enumerate(maze.tiles):
        is_post = not any(n % 2 for n in maze.point(tile))
        if kind == WALL and not (is_post and len(maze.exits(tile)) < 4):
            draw.rectangle(box_of(tile, reach), ink)
    if not gaps:
        for tile, colour in zip((maze.start, *maze.goals), rng.choice(SPOT_COLOURS), strict=True):
            draw.ellipse(box_of(tile, -1 if pitch > 10 else 0), colour)
    return maze, saved(rng, image, paper), None


DRAWERS = [
    *(tile_grid, wide_grid, matrix, posts, box, json_list, pyamaze, mms, moving_ai, tiled),
    *(tile_picture, smoothed_picture, light_picture, outer_corridor_picture, line_picture),
]


def is_read_back(maze, data, wall):
    """A maze with no goals stands for a file that has no ends."""
    found = read_maze_file(data, wall, start=bool(maze.goals), goal=bool(maze.goals))
    has_ends = not maze.goals or (found.start, found.goals) == ({maze.start}, maze.goals)
    return has_ends and (found.grid.width, found.grid.tiles) == (maze.width, maze.tiles)


@pytest.mark.parametrize("draw", DRAWERS)
@pytest.mark.parametrize("runs", [5, pytest.param(30, marks=pytest.mark.slow)])
def test_a_drawn_maze_is_never_read_as_another(draw, runs):
    misread, refused = [], []
    for seed in range(runs):
        try:
            maze, data, wall = draw(random.Random(seed))
            # Some light mazes are as good a maze with dark walls, and then both are shown.
            if draw is light_picture and "--wall light" in read_maze_file(data).how:
                wall = "light"
            if not is_read_back(maze, data, wall):
                misread.append(seed)
        except BadInput:
            refused.append(seed)
    assert misread == []
    assert len(refused) <= math.ceil(runs / 15)
