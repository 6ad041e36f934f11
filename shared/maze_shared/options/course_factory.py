"""Making each race's course from the race options."""

import secrets
from dataclasses import dataclass, replace
from typing import Any

from maze_shared.errors import BadInput, BadOption, CommandError
from maze_shared.mazes.built_in import BUILT_IN
from maze_shared.mazes.course import Course, without_ends
from maze_shared.mazes.ends import End, contest_ends, floor_tile, place_ends
from maze_shared.mazes.files.marks import Wanted
from maze_shared.mazes.files.reader import MazeFile, load_maze_file
from maze_shared.mazes.files.writer import describe
from maze_shared.mazes.gems import check_gems_fit, goals_as_gems, scatter_gems, with_drawn_gems
from maze_shared.mazes.generators import (
    GENERATORS,
    Carver,
    is_cell,
    open_dead_ends,
    shape_for_micromouse,
)
from maze_shared.mazes.grid import Grid, Maze, Point
from maze_shared.mazes.search import search
from maze_shared.mazes.seeded_random import SeededRandom
from maze_shared.options import daily
from maze_shared.options.race_options import MICROMOUSE_SIZE, RaceOptions
from maze_shared.options.sources import Daily, FromFile, FromReplay, Generated
from maze_shared.options.values import is_glyph

_SEED_BITS = 53  # a smaller seed could be found by search from the few tiles that fog shows


@dataclass(frozen=True)
class CourseFactory:
    """How each race's maze is made. A maze file is read once, when the factory is made."""

    options: RaceOptions
    file: MazeFile | None
    fixed: Course | None = None  # a ghost's

    @classmethod
    def of_ghost(cls, options: RaceOptions, course: Course) -> "CourseFactory":
        return cls(options.with_replay(course), None, course)

    @classmethod
    def of(cls, options: RaceOptions) -> "CourseFactory":
        for name, end in (("start", options.start), ("goal", options.goal)):
            if is_glyph(end) and not options.maze:
                raise BadOption(f"--{name} takes a glyph only with a maze file: give X,Y", name)
        match source := options.source:
            case FromReplay():
                raise BadInput("--ghost is for a race on a server, or with --solo")
            case FromFile():
                return cls._of_file(options, source)
            case Generated(size):
                _check_generated(options, size)
        return cls(options, None)

    @classmethod
    def _of_file(cls, options: RaceOptions, source: FromFile) -> "CourseFactory":
        start = _wanted_from_file(options.start, options)
        goal = _wanted_from_file(options.goal, options)
        file = load_maze_file(*source, start=start, goal=goal)
        if options.micromouse:
            try:
                corner, middle = contest_ends(file.grid)
            except BadInput as error:
                raise BadInput(f"{options.maze}: {error}") from None
            file = replace(file, start=corner, goals=middle, how=f"{file.how}, a contest's ends")
        return cls(_after_reading(options, file), file)

    def with_options(self, options: RaceOptions) -> "CourseFactory":
        """For other options, with no file read again."""
        if not self.file or options.maze != self.options.maze:
            # These two say how to read the first maze, and no other.
            return CourseFactory.of(replace(options, wall=None, format=None))
        is_same_contest = options.micromouse == self.options.micromouse
        has_ends = (options.start or self.file.start) and (options.goal or self.file.goals)
        if is_same_contest and has_ends:
            return CourseFactory(options, self.file)
        if options.maze in BUILT_IN:
            return CourseFactory.of(options)
        if not is_same_contest:
            raise BadOption("--micromouse cannot be changed for the server's maze", "micromouse")
        raise BadOption("that maze needs --start and --goal", "start")

    @property
    def size(self) -> Point:
        if self.file:
            return self.file.grid.width, self.file.grid.height
        return MICROMOUSE_SIZE if self.options.micromouse else self.options.size

    @property
    def uses_seed(self) -> bool:
        options = self.options
        if not self.file or not options.mode_type.has_goal:
            return True
        scatters_gems = options.gems not in (0, "all", len(self.file.gems))
        return scatters_gems or "random" in (options.start, options.goal)

    @property
    def varies(self) -> bool:
        """Whether each race has a maze of its own."""
        return self.uses_seed and self.options.seed is None and not self.fixed

    def next_seed(self) -> int:
        if isinstance(source := self.options.source, Daily):
            return daily.seed_of(source.date or daily.today())
        return secrets.randbits(_SEED_BITS) if self.options.seed is None else self.options.seed

    def maze(self, seed: int) -> Maze:
        options = self.options
        rng = SeededRandom(seed)
        start: End = "farthest"
        goal: End = "farthest"
        if self.file:
            grid = self.file.grid
            start = self.file.start
            goal = self.file.goals
        else:
            carver = Carver(*self.size)
            GENERATORS[options.algorithm](carver, rng)
            if options.loops:
                open_dead_ends(carver, options.loops, rng)
            if options.micromouse:
                corner, goal = shape_for_micromouse(carver)
                start = frozenset([corner])
            grid = Grid(*self.size, bytes(carver.tiles))
        start = _end(grid, options.start, "--start") or start
        goal = _end(grid, options.goal, "--goal") or goal
        maze = place_ends(grid, start, goal, rng)
        if not options.mode_type.has_goal:
            return without_ends(maze)
        drawn = self.file.gems if self.file else ()
        if isinstance(options.gems, str):
            return goals_as_gems(with_drawn_gems(maze, drawn))
        if options.gems == len(drawn):
            return with_drawn_gems(maze, drawn)
        return scatter_gems(maze, options.gems, rng) if options.gems else maze

    def course(self, seed: int) -> Course:
        if self.fixed:
            return self.fixed
        maze = self.maze(seed)
        if not (course := Course.of(maze, seed if self.uses_seed else None)):
            raise self.no_route(maze)
        return course

    def no_route(self, maze: Maze) -> CommandError:
        if maze.gems and search(maze).finish().found:
            return CommandError(
                f"{self.options.maze} has a gem that no route reaches: "
                "open a wall, or give --gems 0"
            )
        return CommandError(
            f"{self.options.maze} has no route from start to goal ({describe(maze)}): "
            "open a wall, or move them with --start and --goal"
        )

    def summary(self, maze: Maze, seed: int) -> str:
        """One line on where a maze came from."""
        if self.file:
            return f"Read {self.options.maze} as {self.file.how}: {describe(maze)}"
        return f"Made by {self.options.algorithm} from seed {seed}: {describe(maze)}"


def _wanted_from_file(end: Point | str | None, options: RaceOptions) -> Wanted:
    if is_glyph(end):
        return str(end).lower()
    return not end and not options.micromouse


def _after_reading(options: RaceOptions, file: MazeFile) -> RaceOptions:
    """The options that a room shows and changes, with what the file has settled.

    A glyph has become the file's own end, so it reaches no other maze and no guest. The file's
    gems set --gems, unless that was given.
    """
    glyphs = {name for name in ("start", "goal") if is_glyph(getattr(options, name))}
    changes: dict[str, Any] = dict.fromkeys(glyphs)
    given = options.given - glyphs
    has_chosen_gems = options.gems or "gems" in given
    if file.gems and options.mode_type.has_goal and not has_chosen_gems:
        changes["gems"] = len(file.gems)
        given |= {"gems"}
    return replace(options, **changes, given=given)


def _end(grid: Grid, asked: Point | str | None, option: str) -> End | None:
    return floor_tile(grid, asked, option) if isinstance(asked, tuple) else asked


def _check_generated(options: RaceOptions, size: Point) -> None:
    """Refuse options that would fail for some seeds, before any race depends on them."""
    for name, end in (("start", options.start), ("goal", options.goal)):
        if isinstance(end, tuple) and options.seed is None and not is_cell(end):
            raise BadOption(
                f"--{name} {end[0]},{end[1]} can be in a wall: in a generated maze only the "
                "tiles with odd X and odd Y are always floor",
                name,
            )
    if isinstance(options.gems, str):
        why = "--gems all makes gems of a maze file's goals: give a file, or a number"
        raise BadOption(why, "gems")
    cells = (size[0] // 2) * (size[1] // 2)
    doors = cells - 1
    check_gems_fit(options.gems, cells + doors)
