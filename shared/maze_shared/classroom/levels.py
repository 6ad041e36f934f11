"""Levels: reading their TOML files, and making their mazes."""

import re
import tomllib
from pathlib import Path
from textwrap import dedent
from typing import Annotated, Literal, NamedTuple

import msgspec
import webencodings
from msgspec import Meta, Struct

from maze_shared.bots.strategies import STRATEGIES
from maze_shared.errors import BadInput, CommandError
from maze_shared.mazes.course import Course
from maze_shared.mazes.grid import FLOOR, WALL, Maze
from maze_shared.mazes.mud import MUD_COST, scatter_mud
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import parse_options
from maze_shared.protocol.messages import Fog

BUILT_IN = Path(__file__).with_name("course")
FINAL = "final"  # the level whose file is the student's bot.py
MOST_WIDTH = 61
MOST_HEIGHT = 41
_MOST_GEMS = 8
_MOST_MAZES = {"route": 1, "step": 5, "search": 20}
_FILE_NAME = re.compile(r"(?:\d+[-_ ])?([a-z0-9][a-z0-9_-]{0,39})")  # a number, and then the id
_TESTS = {
    "route": ("arrives", "no_bumps", "steps"),
    "step": ("arrives", "no_bumps", "steps", "keeps_up"),
    "search": ("arrives", "steps", "cost", "expansions", "order"),
}
_LIKES = {"order": ("dfs", "bfs", "dijkstra", "greedy", "astar"), "keeps_up": tuple(STRATEGIES)}

_Share = Annotated[float, Meta(ge=0, le=1)]
_Positive = Annotated[int, Meta(ge=1, le=20_000)]
_Words = Annotated[str, Meta(min_length=1)]


class Mazes(Struct, frozen=True, forbid_unknown_fields=True):
    """One `[[mazes]]` table: a drawing, or how to make some."""

    drawing: str | None = None
    count: _Positive = 1
    size: str = "21x15"
    algorithm: str = "prim"
    loops: _Share = 0
    mud: _Share = 0
    gems: Annotated[int, Meta(ge=0, le=_MOST_GEMS)] = 0
    corridor: bool = False  # whether all but the best route is filled in


class Check(Struct, frozen=True, forbid_unknown_fields=True):
    """One `[[checks]]` table: something that the code must do, and its points."""

    name: _Words
    test: str
    points: _Positive
    advice: str = ""
    at_most: Annotated[float, Meta(gt=0)] = 1  # times what the test compares it with
    like: str = ""  # a built-in search or bot
    mazes: tuple[_Positive, ...] = ()  # their numbers, if it is not for them all


class LevelMaze(NamedTuple):
    """One maze of a level."""

    course: Course
    costs: bytes
    seed: int


class Level(Struct, frozen=True, forbid_unknown_fields=True):
    """One task, as its file has it."""

    id: str
    title: _Words
    text: _Words
    calls: Literal["route", "step", "search"]
    starter: str
    mazes: Annotated[tuple[Mazes, ...], Meta(min_length=1)]
    checks: Annotated[tuple[Check, ...], Meta(min_length=1)]
    fog: Fog = 0
    most_steps: _Positive = 1000
    seed: Annotated[int, Meta(ge=0, le=2**53)] = 1  # of the first of the page's mazes

    @property
    def points(self) -> int:
        return sum(check.points for check in self.checks)

    def make_mazes(self, seed: int | None = None) -> list[LevelMaze]:
        """With no seed, those that the page shows."""
        first_seed = self.seed if seed is None else seed
        tables = [table for table in self.mazes for _ in range(table.count)]
        return [make_maze(table, first_seed + index) for index, table in enumerate(tables)]


def level_files(folder: Path) -> list[Path]:
    try:
        files = [path for path in folder.iterdir() if path.suffix.lower() == ".toml"]
    except OSError as error:
        raise BadInput(f"cannot read the levels in {folder}: {error.strerror}") from None
    if not (files := [path for path in files if not path.name.startswith(".")]):
        raise BadInput(f"{folder} has no .toml file: `maze-lab levels --export DIR` writes some")
    # Numbers count as numbers, so that 2-b comes before 10-a.
    return sorted(files, key=lambda path: re.sub(r"\d+", lambda n: n[0].zfill(9), path.stem))


def read_levels(folder: Path | None = None) -> dict[str, Level]:
    """By id, in the order of their file names. With no folder, the built-in ones."""
    levels: dict[str, Level] = {}
    for path in level_files(folder or BUILT_IN):
        try:
            level = _read(path)
        except OSError as error:
            raise BadInput(f"cannot read {path}: {error.strerror}") from None
        except (ValueError, CommandError) as error:  # msgspec writes a key as `$.checks[0].points`
            raise BadInput(f"{path}: {str(error).replace('`$.', '`')}") from None
        if level.id in levels:
            raise BadInput(f"{path}: another file is also the level '{level.id}', so rename one")
        levels[level.id] = level
    return levels


def _read(path: Path) -> Level:
    name = _FILE_NAME.fullmatch(path.stem.lower())
    if not name or name[1] == "all":
        raise BadInput("name it with a number and then letters or digits, as in 13-spiral.toml")
    keys = tomllib.loads(webencodings.decode(path.read_bytes(), "utf-8")[0])
    if "id" in keys:
        raise _wrong("id", "a level's id is its file's name, so take this key out")
    level = msgspec.convert(keys | {"id": name[1]}, Level)
    if level.id == FINAL and level.calls != "step":
        raise _wrong("calls", 'the final is a race, so it calls "step"')
    if level.fog and level.calls != "step":
        raise _wrong("fog", "only a level that calls step has fog")
    maze_count = sum(table.count for table in level.mazes)
    if maze_count > (most := _MOST_MAZES[level.calls]):
        raise _wrong("mazes", f"a level that calls {level.calls} has {most} at most")
    for index, table in enumerate(level.mazes):
        _check_mazes(level, table, f"mazes[{index}]")
    for index, check in enumerate(level.checks):
        _check_check(level, check, maze_count, f"checks[{index}]")
    return level


def _wrong(key: str, why: str) -> BadInput:
    return BadInput(f"{why} - at `{key}`")


def _check_mazes(level: Level, table: Mazes, key: str) -> None:
    if table.drawing is not None and table != Mazes(table.drawing):
        raise _wrong(key, "a drawing goes with no other key")
    if level.calls == "route" and table.drawing is None:
        raise _wrong(key, "a level that calls route needs a drawing, which no seed changes")
    try:
        course, costs, _ = make_maze(table, level.seed)
    except CommandError as error:
        option = getattr(error, "option", "") or ("size" if table.drawing is None else "drawing")
        raise _wrong(f"{key}.{option}", str(error).replace("--", "")) from None
    if level.calls == "search" and course.maze.gems:
        raise _wrong(key, "a level that calls search has no gems")
    if level.calls != "search" and MUD_COST in costs:
        raise _wrong(key, "only a level that calls search has mud")
    if course.shortest > level.most_steps and level.calls != "search":
        raise _wrong("most_steps", f"a maze needs {course.shortest} steps, which is more")


def _check_check(level: Level, check: Check, maze_count: int, key: str) -> None:
    if check.test not in (tests := _TESTS[level.calls]):
        raise _wrong(f"{key}.test", f"for {level.calls}, a test is one of {', '.join(tests)}")
    likes = _LIKES.get(check.test)
    if likes and check.like not in likes:
        raise _wrong(f"{key}.like", f"{check.test} needs one of {', '.join(likes)}")
    if check.like and not likes:
        raise _wrong(f"{key}.like", f"this is only for the tests {' and '.join(_LIKES)}")
    if max(check.mazes, default=1) > maze_count:
        raise _wrong(f"{key}.mazes", f"the level's mazes are numbered from 1 to {maze_count}")


def make_maze(table: Mazes, seed: int) -> LevelMaze:
    if table.drawing is not None:
        maze, costs = _drawn(table.drawing)
    else:
        names = "size", "algorithm", "loops", "gems"
        options = parse_options({name: getattr(table, name) for name in names})
        _check_size(*options.size)
        maze = CourseFactory.of(options).maze(seed)
        costs = scatter_mud(maze, table.mud, seed)
    if not (course := Course.of(maze, None)):
        raise BadInput("no route leads from S to each gem and to E")
    if table.corridor:
        route = set(course.route)
        tiles = bytes(FLOOR if tile in route else WALL for tile in range(len(maze.tiles)))
        course = Course.of(maze.with_tiles(tiles), None) or course
    return LevelMaze(course, costs, seed)


def _check_size(width: int, height: int) -> None:
    if width > MOST_WIDTH or height > MOST_HEIGHT:
        raise BadInput(f"a maze here is {MOST_WIDTH}x{MOST_HEIGHT} at most")


def _drawn(drawing: str) -> tuple[Maze, bytes]:
    """With the cost of each tile."""
    rows = [row.rstrip() for row in dedent(drawing).splitlines() if row.strip()]
    glyphs = "".join(rows)
    if unknown := set(glyphs) - set("#SE$~. "):
        raise BadInput(f"a maze is drawn with # S E $ ~ and spaces or dots, not {min(unknown)!r}")
    if glyphs.count("S") != 1 or glyphs.count("E") != 1 or glyphs.count("$") > _MOST_GEMS:
        raise BadInput(f"a maze has one S, one E, and {_MOST_GEMS} gems at most")
    width = len(rows[0])
    for number, row in enumerate(rows, 1):
        if len(row) != width:
            raise BadInput(f"row {number} has {len(row)} tiles, and the first has {width}")
    _check_size(width, len(rows))
    tiles = bytes(WALL if glyph == "#" else FLOOR for glyph in glyphs)
    gems = tuple(tile for tile, glyph in enumerate(glyphs) if glyph == "$")
    maze = Maze(width, len(rows), tiles, glyphs.index("S"), frozenset([glyphs.index("E")]), gems)
    return maze, bytes(MUD_COST if glyph == "~" else 1 for glyph in glyphs)
