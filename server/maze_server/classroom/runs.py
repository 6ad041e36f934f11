"""One run of a student's code in the sandbox, for the page. This runs in a worker process."""

import tempfile
from pathlib import Path

import msgspec

from maze_server.classroom.messages import (
    Fault,
    Frame,
    Redrawn,
    RunDone,
    RunWanted,
    Scoreline,
    SearchStep,
    SearchTrace,
)
from maze_server.classroom.traces import maze_of
from maze_shared.bots.failure import BotFailure, NoRoute, TooSlow
from maze_shared.bots.figures import finish_figures
from maze_shared.bots.limits import bot_seed
from maze_shared.bots.strategies import STRATEGIES
from maze_shared.bots.stuck import choice_in_words, late
from maze_shared.bots.view import Knowledge, Mark, visible_tiles
from maze_shared.classroom.python_text import kinds_of
from maze_shared.classroom.run_ahead import Run, run_ahead
from maze_shared.classroom.sandbox import Code, Sandbox
from maze_shared.classroom.searches import SearchJudge, built_in_effort
from maze_shared.formatting import count
from maze_shared.mazes.course import Course
from maze_shared.mazes.grid import WALL, Maze, pack_bits
from maze_shared.mazes.mud import cost_of
from maze_shared.names import plain
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import RaceOptions
from maze_shared.protocol.courses import spots
from maze_shared.protocol.messages import CourseShown
from maze_shared.rules.step import Racer

_MOST_STEPS = round(RaceOptions.time_limit * RaceOptions.speed)  # as under `grade`
_STUCK_STEPS = 500  # on one or two tiles, after which a run is not worth the class's waiting
_MOST_PRINTED = 200_000  # in one run
_MOST_REDRAWN = 100_000
_MAZES = 10
_YARDSTICKS = ("floodfill", "dfs", "wall-follower")


def run_json(built: Path, wanted: RunWanted, options: RaceOptions) -> bytes:
    with tempfile.TemporaryDirectory(prefix="maze-") as folder:
        Path(folder, "bot.py").write_bytes(wanted.code.encode(errors="replace"))
        code = Code(built, Path(folder), "bot.py")
        factory = CourseFactory.of(options)
        if wanted.drawn:
            done = _search(code, wanted, *maze_of(wanted.drawn))
        elif kinds_of(wanted.code) == ["search"]:
            done = _search_as_frames(code, wanted, factory.maze(wanted.seed))
        elif wanted.ten:
            done = _score(code, wanted, factory)
        else:
            done = _trace(code, wanted, factory.course(wanted.seed))
    return msgspec.json.encode(done)


class _Recorder:
    """Notes each step of a bot, with what it printed and marked."""

    def __init__(self) -> None:
        self.frames: list[Frame] = []
        self._steps: list[str] = []
        self._marks: dict[int, Mark] = {}
        self._printed = self._redrawn = 0

    def __call__(self, sandbox: Sandbox, racer: Racer, step: str) -> None:
        maze = racer.maze
        printed = sandbox.take_printed()
        self._printed += len(printed)
        if printed and self._printed > _MOST_PRINTED:
            printed = "(Too much has been printed to keep this.)"
        did = choice_in_words(maze, racer.tile, step)
        self.frames.append(Frame(racer.tile, did, printed, self._changes(maze, sandbox.marks)))
        self._steps.append(step)
        if step and len(self.frames) % _STUCK_STEPS == 0:
            last_tiles = {frame.tile for frame in self.frames[-_STUCK_STEPS:]}
            if len(last_tiles) <= 2:
                raise late(maze, "".join(self._steps))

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


def _run(code: Code, maze: Maze, fog: int, seed: int) -> tuple[Run, list[Frame]]:
    recorder = _Recorder()
    run = run_ahead(code, maze, fog, bot_seed(seed), _MOST_STEPS, recorder)
    return run, recorder.frames


def _fault(failure: BotFailure) -> Fault:
    subject = f"Line {failure.line}: it" if failure.line else "It"
    return Fault(f"{subject} {plain(failure.reason)}", plain(failure.advice), failure.line)


def _shown(maze: Maze, fog: int) -> CourseShown:
    return CourseShown(1, maze.width, maze.height, *spots(maze), 1, fog, pack_bits(maze.tiles))


def _trace(code: Code, wanted: RunWanted, course: Course) -> RunDone:
    run, frames = _run(code, course.maze, wanted.fog, wanted.seed)
    done = RunDone("", course=_shown(course.maze, wanted.fog), frames=frames)
    if run.failure:
        done.fault = _fault(run.failure)
    else:
        done.text = f"Finished in {count(len(run.steps), 'step')}. The best is {course.shortest}."
    return done


def _score(code: Code, wanted: RunWanted, factory: CourseFactory) -> RunDone:
    seeds = range(wanted.seed, wanted.seed + _MAZES)
    courses = [factory.course(seed) for seed in seeds]
    own: list[int | None] = []
    done = RunDone("")
    for seed, course in zip(seeds, courses, strict=True):
        run, frames = _run(code, course.maze, wanted.fog, seed)
        own.append(None if run.failure else len(run.steps))
        if run.failure and not done.fault:
            done.fault = _fault(run.failure)
            done.fault.advice += f" That was on seed {seed}, which is the run shown."
            done.course = _shown(course.maze, wanted.fog)
            done.frames = frames
        if isinstance(run.failure, TooSlow):
            break
    done.scores = [_scoreline("Yours", own, courses)]
    for name in _YARDSTICKS:
        steps = [_built_in_steps(name, course.maze, wanted.fog) for course in courses]
        done.scores.append(_scoreline(name, steps, courses))
    done.text = f"Finished {done.scores[0].finishes} of {_MAZES} mazes, from seed {wanted.seed}."
    return done


def _scoreline(name: str, steps: list[int | None], courses: list[Course]) -> Scoreline:
    finishes = [(n, course.shortest) for n, course in zip(steps, courses, strict=False) if n]
    return Scoreline(name, **finish_figures(finishes))


def _built_in_steps(name: str, maze: Maze, fog: int) -> int | None:
    knowledge = Knowledge(maze, fog)
    racer = Racer(maze)
    steps = 0
    while not racer.finished and steps < _MOST_STEPS:
        knowledge.arrive(racer.tile, visible_tiles(maze, racer.tile, fog))
        if step := STRATEGIES[name](knowledge.view):
            racer.take(step)
            steps += 1
    return steps if racer.finished else None


def _search(code: Code, wanted: RunWanted, maze: Maze, costs: bytes) -> RunDone:
    sandbox = Sandbox(code, bot_seed(wanted.seed), debug=True)
    judge = SearchJudge(maze, costs)
    best = built_in_effort("astar", maze, costs)
    done = RunDone("")
    route = []
    try:
        sandbox.load("search")
        route = judge.route(sandbox.search(maze, judge.expand))
        done.text = (
            f"Its route costs {cost_of(route, costs)}, and the best costs {best.cost}. "
            f"It made {count(len(judge.expanded), 'expansion')}, and A* makes {best.expanded}."
        )
    except BotFailure as failure:
        if isinstance(failure, NoRoute) and best.cost is None:
            done.text = "This maze has no route, so there is none to return."
        else:
            done.fault = _fault(failure)
    finally:
        sandbox.close()
    steps = _search_steps(maze, judge.expanded)
    done.search = SearchTrace("unknown", steps, route, cost_of(route, costs))
    done.printed = sandbox.take_printed()
    return done


def _search_steps(maze: Maze, expanded: list[int]) -> list[SearchStep]:
    """Only its expansions can be seen from outside. Its frontier is what they have reached."""
    steps = [SearchStep(maze.start, [[maze.start]], [], 0)]
    reached = {maze.start}
    for number, tile in enumerate(expanded, 1):
        exits = [] if maze.tiles[tile] == WALL else maze.exits(tile)
        steps.append(SearchStep(tile, [[to] for to in exits if to not in reached], [tile], number))
        reached.update(exits)
    return steps


def _search_as_frames(code: Code, wanted: RunWanted, maze: Maze) -> RunDone:
    """For a search that is run on the bots' page."""
    done = _search(code, wanted, maze, bytes([1]) * len(maze.tiles))
    assert done.search
    frames = [
        Frame(s.tile, "Expanded", "", [Redrawn(s.tile, "skyblue", None)])
        for s in done.search.steps[1:]
    ]
    route = [Redrawn(tile, "orange", None) for tile in done.search.route]
    frames.append(Frame(route[-1].tile if route else maze.start, "", done.printed, route))
    return RunDone(done.text, done.fault, _shown(maze, 0), frames)
