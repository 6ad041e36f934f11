"""One run of a student's code on one maze of a level, in the sandbox, with each step noted."""

from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from maze_shared.bots.failure import BotFailure
from maze_shared.bots.limits import bot_seed
from maze_shared.bots.stuck import choice_in_words, point_in_words
from maze_shared.bots.view import Mark
from maze_shared.classroom.level_results import Frame, Redrawn, ShownRun, shown_run
from maze_shared.classroom.levels import Level, LevelMaze
from maze_shared.classroom.run_ahead import run_ahead
from maze_shared.classroom.sandbox import Code, Sandbox
from maze_shared.classroom.searches import Searched, SearchJudge
from maze_shared.formatting import count
from maze_shared.mazes.grid import Maze
from maze_shared.names import plain
from maze_shared.rules.step import Racer

_MOST_PRINTED = 200_000  # in one run
_PRINTED_KEPT = 4000  # of a run that is stopped
_MOST_REDRAWN = 100_000
_MOST_EXPANSIONS_SHOWN = 3000


class LevelRun(NamedTuple):
    """What the code did on one maze."""

    on: LevelMaze
    frames: list[Frame]
    steps: str
    failure: BotFailure | None
    searched: Searched | None = None

    def shown(self, fog: int) -> ShownRun:
        shown = shown_run(self.on, fog, self.frames, self._in_words())
        if self.failure:
            shown.advice = plain(self.failure.advice)
            shown.line = self.failure.line
        return shown

    def _in_words(self) -> str:
        if self.failure:
            return f"It {plain(str(self.failure))}."
        if searched := self.searched:
            return (
                f"Its route costs {searched.own.cost}, and the best costs {searched.best_cost}. It "
                f"made {count(searched.own.expanded, 'expansion')}, and A* makes "
                f"{searched.astar.expanded}."
            )
        best = self.on.course.shortest
        return f"Finished in {count(len(self.steps), 'step')}. The best is {best}."


class PrintedFile:
    """A `Code.echo` that keeps the end of what is printed, where it outlasts a killed process."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._end = ""

    def __call__(self, text: str) -> None:
        self._end = (self._end + text)[-_PRINTED_KEPT:]
        self._path.touch()
        with self._path.open("r+b") as file:  # it is never empty, whenever the process is killed
            file.write(self._end.encode())
            file.truncate()

    def read(self) -> str:
        return self._path.read_text("utf-8", "replace") if self._path.exists() else ""


def run_level(level: Level, code: Code, on: LevelMaze) -> LevelRun:
    if level.calls == "step":
        recorder = _Recorder()
        run = run_ahead(
            code, on.course.maze, level.fog, bot_seed(on.seed), level.most_steps, recorder
        )
        return LevelRun(on, recorder.frames, run.steps, run.failure)
    with closing(Sandbox(code, bot_seed(on.seed), debug=True)) as sandbox:
        if level.calls == "route":
            return _follow_route(sandbox, on, level.most_steps)
        return _search(sandbox, on)


def loads(level: Level, code: Code) -> bool:
    with closing(Sandbox(code._replace(echo=None), 0)) as sandbox:
        try:
            sandbox.load(level.calls)
        except BotFailure:
            return False
    return True


class _Recorder:
    """Notes each step of a bot, with what it printed and marked."""

    def __init__(self) -> None:
        self.frames: list[Frame] = []
        self._marks: dict[int, Mark] = {}
        self._printed = 0
        self._redrawn = 0

    def __call__(self, sandbox: Sandbox, racer: Racer, step: str) -> None:
        maze = racer.maze
        printed = sandbox.take_printed()
        self._printed += len(printed)
        if printed and self._printed > _MOST_PRINTED:
            printed = "(Too much has been printed to keep this.)"
        did = choice_in_words(maze, racer.tile, step)
        self.frames.append(Frame(racer.tile, did, printed, self._changes(maze, sandbox.marks)))

    def _changes(self, maze: Maze, now: dict[int, Mark]) -> list[Redrawn]:
        before = self._marks
        if before == now or self._redrawn > _MOST_REDRAWN:
            return []
        tiles = [
            tile
            for tile in before | now
            if before.get(tile) != now.get(tile) and 0 <= tile < len(maze.tiles)
        ]
        self._marks = dict(now)
        self._redrawn += len(tiles)
        return [Redrawn(tile, *now.get(tile, (None, None))) for tile in tiles]


def _follow_route(sandbox: Sandbox, on: LevelMaze, most_steps: int) -> LevelRun:
    maze = on.course.maze
    racer = Racer(maze)
    frames = []
    steps = ""
    failure = None
    try:
        sandbox.load("route")
        steps = sandbox.route()
    except BotFailure as raised:
        failure = raised
    for step in steps[:most_steps]:
        if not racer.finished:
            frames.append(Frame(racer.tile, choice_in_words(maze, racer.tile, step), "", []))
            racer.take(step)
    frames.append(Frame(racer.tile, "", sandbox.take_printed(), []))
    if not failure and not racer.finished:
        lacking = "without every gem" if racer.tile in maze.goals else "which is not the star"
        where = point_in_words(maze, racer.tile)
        failure = BotFailure(f"took {count(len(steps), 'step')} and ended at {where}, {lacking}")
    return LevelRun(on, frames, steps, failure)


def _search(sandbox: Sandbox, on: LevelMaze) -> LevelRun:
    maze = on.course.maze
    judge = SearchJudge(maze, on.costs)
    route = []
    failure = None
    try:
        sandbox.load("search")
        route = judge.route(sandbox.search(maze, judge.expand))
    except BotFailure as raised:
        failure = raised
    frames = [
        Frame(tile, "Expanded", "", [Redrawn(tile, "skyblue", None)])
        for tile in judge.expanded[:_MOST_EXPANSIONS_SHOWN]
    ]
    drawn_route = [Redrawn(tile, "orange", None) for tile in route]
    frames.append(
        Frame(route[-1] if route else maze.start, "", sandbox.take_printed(), drawn_route)
    )
    steps = "".join(map(maze.heading, route, route[1:]))
    return LevelRun(on, frames, steps, failure, None if failure else judge.verdict(route))
