"""Small mazes, drawn in the test that uses them."""

from maze_shared.mazes.course import Course
from maze_shared.mazes.grid import FLOOR, WALL, Maze
from maze_shared.mazes.routes import Routes


def maze(*rows):
    """`#` is wall, `S` the start, `E` a goal and `$` a gem. The file reader has no part in it."""
    assert len({len(row) for row in rows}) == 1, "the rows differ in length"
    glyphs = "".join(rows)
    tiles = bytes(WALL if glyph == "#" else FLOOR for glyph in glyphs)
    goals = frozenset(tile for tile, glyph in enumerate(glyphs) if glyph == "E")
    gems = tuple(tile for tile, glyph in enumerate(glyphs) if glyph == "$")
    return Maze(len(rows[0]), len(rows), tiles, glyphs.index("S"), goals, gems)


def course(*rows, seed=None):
    made = Course.of(maze(*rows), seed)
    assert made, "the maze has no route"
    return made


def shortest_route(maze):
    """The steps from the start through any gems, to the nearest goal."""
    path = Routes(maze).finish().route(maze.start)
    return "".join(map(maze.heading, path, path[1:]))
