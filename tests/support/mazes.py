"""Small mazes, drawn in the test that uses them."""

from maze_shared.mazes.grid import FLOOR, WALL, Course, Maze
from maze_shared.mazes.search import search


def maze(*rows):
    """`#` is wall, `S` the start and each `E` a goal. The file reader has no part in it."""
    assert len({len(row) for row in rows}) == 1, "the rows differ in length"
    glyphs = "".join(rows)
    tiles = bytes(WALL if glyph == "#" else FLOOR for glyph in glyphs)
    goals = frozenset(tile for tile, glyph in enumerate(glyphs) if glyph == "E")
    return Maze(len(rows[0]), len(rows), tiles, glyphs.index("S"), goals)


def course(*rows, seed=None):
    drawn = maze(*rows)
    shortest = search(drawn).finish().route
    assert shortest is not None, "the maze has no route"
    return Course(drawn, shortest, seed)


def shortest_route(maze):
    """The steps from the start to the nearest goal."""
    path = search(maze).finish().path()
    return "".join(map(maze.heading, path, path[1:]))
