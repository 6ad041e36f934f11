"""The ready lessons of the search page."""

from collections.abc import Sequence
from functools import cache

from maze_server.classroom.messages import Lesson, SetUp
from maze_shared.mazes.grid import WALL, Maze
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import parse_options

_OPEN = (
    *["....................."] * 6,
    "...S.............E...",
    *["....................."] * 6,
)
_MARSH = (
    *["....................."] * 3,
    *["......~~~~~~~~~......"] * 3,
    "..S...~~~~~~~~~...E..",
    *["......~~~~~~~~~......"] * 3,
    *["....................."] * 3,
)
_WINDING = (
    *["....................."] * 2,
    "....#############....",
    "....#...#...#...#....",
    *["....#.#.#.#.#.#.#...."] * 2,
    "..S...#...#...#...E..",
    "....#############....",
    *["....................."] * 5,
)


def _drawn(rows: Sequence[str], searches: str, weight: float = 1) -> SetUp:
    glyphs = "".join(rows)
    tiles = glyphs.replace("S", ".").replace("E", ".")
    ends = glyphs.index("S"), glyphs.index("E")
    return SetUp(len(rows[0]), len(rows), tiles, *ends, searches.split(), weight=weight)


def _made(searches: str, **options: object) -> SetUp:
    maze: Maze = CourseFactory.of(parse_options(options)).maze(1)
    tiles = "".join("#" if kind == WALL else "." for kind in maze.tiles)
    return SetUp(maze.width, maze.height, tiles, maze.start, min(maze.goals), searches.split())


@cache
def lessons() -> list[Lesson]:
    return [
        Lesson(
            "Backtracking",
            "Depth-first goes as far as it can, and pops its stack to get out of a dead end. "
            "Breadth-first tries every way at once.",
            _made("dfs bfs", maze="classic"),
        ),
        Lesson(
            "A guess saves work",
            "Both find the shortest route. A* also has h, a guess at what is left, so it heads "
            "for the goal. Draw a wall in its way.",
            _drawn(_OPEN, "bfs astar"),
        ),
        Lesson(
            "Mud",
            "A step onto mud costs 5. Breadth-first counts steps, so it wades through. Dijkstra "
            "orders its heap by g, the cost so far, and goes round.",
            _drawn(_MARSH, "bfs dijkstra"),
        ),
        Lesson(
            "Why A* needs g",
            "Greedy looks only at h, so it follows the winding path to its end. A* adds g, the "
            "cost so far, and finds that going round is shorter.",
            _drawn(_WINDING, "greedy astar"),
        ),
        Lesson(
            "An overestimate",
            "With a weight of 5, h guesses too high. A* expands far fewer tiles, and misses the "
            "cheapest route. Set the weight back to 1, and compare.",
            _drawn(_MARSH, "dijkstra astar", 5),
        ),
        Lesson(
            "A maze with loops",
            "Four searches on one maze. Which expand the fewest tiles, and which of those also "
            "find the best route?",
            _made("bfs dfs greedy astar", size="31x19", algorithm="kruskal", loops=0.6),
        ),
    ]
