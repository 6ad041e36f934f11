"""Pictures in and out, doubtful files, and damaged ones."""

import io
import random
import zlib

import pytest
from PIL import ExifTags, Image, ImageOps

from maze_shared.errors import BadInput
from maze_shared.mazes.files.format_names import FORMAT_NAMES
from maze_shared.mazes.files.formats import FORMATS
from maze_shared.mazes.files.reader import read_maze_file
from maze_shared.mazes.files.writer import Panel, as_png
from maze_shared.mazes.grid import Maze
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import parse_options
from tests.shared.mazes.files.test_reader import ONE_OF_EACH, file_of

MAZE = CourseFactory.of(parse_options({"size": "21x11"})).maze(1)
NUMBERS = b"0 0 0 1 1 1\n0 1 1 0 0 1\n1 0 0 1 1 1\n1 1 1 1 0 0\n"


def saved(image, kind="PNG"):
    file = io.BytesIO()
    image.save(file, kind)
    return file.getvalue()


def walls(data, format=None):
    return read_maze_file(data, None, format, start=False, goal=False)


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGBA"])
@pytest.mark.parametrize(("scale", "margin"), [(1, 0), (1, 3), (7, 0), (4, 9), (2.5, 1)])
def test_a_picture_is_read_at_any_scale_and_margin(mode, scale, margin):
    image = picture_of(MAZE).resize((int(21 * scale), int(11 * scale)), Image.Resampling.NEAREST)
    grid = walls(saved(ImageOps.expand(image, margin, 255).convert(mode))).grid
    assert (grid.width, grid.tiles) == (21, MAZE.tiles)


@pytest.mark.parametrize("maze", [MAZE, Maze(4, 2, bytes(8), 0, frozenset([3, 7]))])
def test_our_own_png_reads_back(maze):
    found = read_maze_file(
        as_png([Panel(maze, [maze.start, maze.start + 1][: maze is not MAZE and 2])])
    )
    assert (found.grid.tiles, found.start, found.goals) == (maze.tiles, {maze.start}, maze.goals)


def picture_of(maze):
    return Image.frombytes("L", (21, 11), bytes(255 - 255 * tile for tile in maze.tiles))


def test_a_picture_is_turned_as_its_exif_says():
    exif, file = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation] = 6
    turned = picture_of(MAZE).resize((168, 88), Image.Resampling.NEAREST).rotate(90, expand=True)
    turned.save(file, "JPEG", exif=exif)
    assert walls(file.getvalue()).grid.tiles == MAZE.tiles


@pytest.mark.parametrize(("wall", "floor"), [(3000, 60000), (0, 255), (400, 4095)])
def test_16_bit_grey_is_not_clipped(wall, floor):
    values = b"".join((wall if tile else floor).to_bytes(2, "little") for tile in MAZE.tiles)
    assert walls(saved(Image.frombytes("I;16", (21, 11), values))).grid.tiles == MAZE.tiles


def test_light_walls_are_offered_where_the_picture_does_not_settle_it():
    data = saved(ImageOps.invert(picture_of(MAZE)))
    assert "give --wall light" in walls(data).how
    assert read_maze_file(data, "light", start=False, goal=False).grid.tiles == MAZE.tiles


@pytest.mark.parametrize("margin", [0, 1, 4])
def test_a_picture_with_no_route_is_not_taken_for_light_walls(margin):
    shut = Maze(21, 11, MAZE.tiles[:84] + b"\1" * 21 + MAZE.tiles[105:], 22, frozenset([208]))
    image = picture_of(shut).convert("RGB")
    image.putpixel((1, 1), (0, 255, 0))
    image.putpixel((19, 9), (255, 0, 0))
    assert read_maze_file(saved(ImageOps.expand(image, margin, "white"))).grid.tiles == shut.tiles


def test_a_photograph_and_a_huge_picture_are_refused():
    with pytest.raises(BadInput, match="photograph"):
        walls(saved(Image.radial_gradient("L"), "JPEG"))
    small = saved(Image.new("1", (1, 1)))
    for side in (6000, 60000):  # only the header says so, so decoding would give another error
        header = b"IHDR" + side.to_bytes(4) * 2 + small[24:29]
        with pytest.raises(BadInput, match="more than 25 million pixels"):
            walls(small[:12] + header + zlib.crc32(header).to_bytes(4) + small[33:])


@pytest.mark.parametrize(
    ("data", "size", "other", "other_size"),
    [
        (NUMBERS, (5, 5), "matrix", (6, 4)),
        (file_of(ONE_OF_EACH["wide"][0]), (5, 4), "grid", (10, 4)),
    ],
)
def test_a_doubtful_file_names_the_flag_that_settles_it(data, size, other, other_size):
    first, second = walls(data), walls(data, other)
    assert [(f.grid.width, f.grid.height) for f in (first, second)] == [size, other_size]
    assert (f"--format {other}" in first.how, "--format" in second.how) == (True, False)


def test_every_format_that_can_be_named_has_a_reader():
    assert set(FORMATS) - set(FORMAT_NAMES) == {"tiled", "movingai"}
    assert set(FORMAT_NAMES) <= set(FORMATS)


def test_mms_counts_from_the_bottom_left():
    assert walls(NUMBERS).grid.tiles[5:20] == bytes([1, 0, 0, 0, 1] + [1, 0, 1, 0, 1] * 2)


@pytest.mark.parametrize("runs", [400, pytest.param(4000, marks=pytest.mark.slow)])
def test_a_damaged_file_gives_a_maze_or_one_line_in_any_format(runs):
    rng = random.Random(1)
    samples = [
        NUMBERS,
        saved(Image.new("P", (9, 9))),
        *(file_of(t) for t, _ in ONE_OF_EACH.values()),
    ]
    for _ in range(runs):
        data = bytearray(rng.choice(samples))
        for _ in range(rng.randrange(4)):
            at, donor = rng.randrange(len(data) + 1), rng.choice(samples)
            data[at : at + rng.randrange(9)] = donor[rng.randrange(len(donor)) :][
                : rng.randrange(9)
            ]
        try:
            grid = walls(bytes(data), rng.choice([None] * 9 + list(FORMAT_NAMES))).grid
            assert len(grid.tiles) == grid.width * grid.height > 0
        except BadInput as error:
            assert "\n" not in str(error)


@pytest.mark.parametrize("runs", [30, pytest.param(400, marks=pytest.mark.slow)])
def test_any_tiny_picture_gives_a_maze_or_one_line(runs):
    rng = random.Random(1)
    for _ in range(runs):
        image = Image.new("RGB", (rng.randint(1, 9), rng.randint(1, 9)))
        colours = [(0, 0, 0), (255, 255, 255), rng.choice([(255, 0, 0), (0, 0, 90), (99, 99, 99)])]
        image.putdata(rng.choices(colours, k=image.width * image.height))
        scale, method = rng.choice([1, 1.4, 2.5, 7]), rng.choice(list(Image.Resampling))
        image = image.resize([round(side * scale) for side in image.size], method)
        try:
            grid = walls(saved(ImageOps.expand(image, rng.randrange(4), "white"))).grid
            assert len(grid.tiles) == grid.width * grid.height > 0
        except BadInput as error:
            assert "\n" not in str(error)
