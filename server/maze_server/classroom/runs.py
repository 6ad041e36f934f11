"""One run of a student's code in the sandbox, for the page. This runs in a worker process."""

import re
import tempfile
from pathlib import Path

import msgspec

from maze_server.classroom.advice import fault_of
from maze_server.classroom.traces import maze_of
from maze_shared.bots.failure import BotFailure
from maze_shared.bots.figures import finish_figures
from maze_shared.bots.limits import BOT_SEEDS
from maze_shared.bots.search_judge import SearchJudge, effort_of
from maze_shared.bots.strategies import STRATEGIES
from maze_shared.bots.stuck import choice_in_words, why_late
from maze_shared.bots.view import Knowledge, Mark, visible_tiles
from maze_shared.classroom.messages import (
    Frame,
    Redrawn,
    RunDone,
    RunWanted,
    Scoreline,
    SearchStep,
    SearchTrace,
)
from maze_shared.classroom.python_text import is_a_search
from maze_shared.classroom.run_ahead import Run, run_ahead
from maze_shared.classroom.sandbox import Code, Sandbox
from maze_shared.formatting import count
from maze_shared.mazes.course import Course
from maze_shared.mazes.grid import WALL, Maze, pack_bits
from maze_shared.mazes.mud import cost_of
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import RaceOptions
from maze_shared.protocol.courses import spots
from maze_shared.protocol.messages import CourseShown
from maze_shared.rules.step import Racer

_MOST_STEPS = round(RaceOptions.time_limit * RaceOptions.speed)  # as under `grade`
_STUCK_STEPS = 500  # on one or two tiles, after which a run is not worth the class's waiting
_MOST_PRINTED, _MOST_REDRAWN = 200_000, 100_000  # in one run
_MAZES = 10
_YARDSTICKS = ("floodfill", "dfs", "wall-follower")


def run_json(built: Path, wanted: RunWanted, options: RaceOptions) -> bytes:
    with tempfile.TemporaryDirectory(prefix="maze-") as folder:
        Path(folder, "bot.py").write_bytes(wanted.code.encode(errors="replace"))
        code, factory = Code(built, Path(folder), "bot.py"), CourseFactory.of(options)
        if wanted.drawn:
            done = _search(code, wanted, *maze_of(wanted.drawn))
        elif is_a_search(wanted.code):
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
        maze, before, now = racer.maze, self._marks, sandbox.marks
        printed, sandbox.printed = sandbox.printed, ""
        self._printed += len(printed)
        if printed and self._printed > _MOST_PRINTED:
            printed = "(Too much has been printed to keep this.)"
        changed = [] if before == now or self._redrawn > _MOST_REDRAWN else before | now
        tiles = [t for t in changed if before.get(t) != now.get(t) and 0 <= t < len(maze.tiles)]
        if changed:
            self._marks, self._redrawn = dict(now), self._redrawn + len(tiles)
        did = choice_in_words(maze, racer.tile, step)
        redrawn = [Redrawn(tile, *now.get(tile, (None, None))) for tile in tiles]
        self.frames.append(Frame(racer.tile, did, printed, redrawn))
        self._steps.append(step)
        due = step and not len(self.frames) % _STUCK_STEPS
        if due and len({frame.tile for frame in self.frames[-_STUCK_STEPS:]}) <= 2:
            raise BotFailure(why_late(maze, "".join(self._steps)))


def _run(code: Code, maze: Maze, fog: int, seed: int, recorder: _Recorder) -> Run:
    return run_ahead(code, maze, fog, seed % BOT_SEEDS, _MOST_STEPS, recorder)


def _shown(maze: Maze, fog: int) -> CourseShown:
    return CourseShown(1, maze.width, maze.height, *spots(maze), 1, fog, pack_bits(maze.tiles))


def _trace(code: Code, wanted: RunWanted, course: Course) -> RunDone:
    run = _run(code, course.maze, wanted.fog, wanted.seed, recorder := _Recorder())
    text = f"Finished in {count(len(run.steps), 'step')}. The best is {course.shortest}."
    fault = fault_of(run.failure, wanted.code) if run.failure else None
    return RunDone("" if fault else text, fault, _shown(course.maze, wanted.fog), recorder.frames)


def _score(code: Code, wanted: RunWanted, factory: CourseFactory) -> RunDone:
    seeds = range(wanted.seed, wanted.seed + _MAZES)
    courses, own, done = [factory.course(seed) for seed in seeds], [], RunDone("")
    for seed, course in zip(seeds, courses, strict=True):
        run = _run(code, course.maze, wanted.fog, seed, recorder := _Recorder())
        own.append(None if run.failure else len(run.steps))
        if run.failure and not done.fault:
            done.fault = fault_of(run.failure, wanted.code)
            done.fault.advice += f" That was on seed {seed}, which is the run shown."
            done.course, done.frames = _shown(course.maze, wanted.fog), recorder.frames
        if run.failure and str(run.failure).startswith(("thought", "took")):
            break
    done.scores = [_scoreline("Yours", own, courses)] + [
        _scoreline(
            name, [_built_in_steps(name, each.maze, wanted.fog) for each in courses], courses
        )
        for name in _YARDSTICKS
    ]
    done.text = f"Finished {done.scores[0].finishes} of {_MAZES} mazes, from seed {wanted.seed}."
    return done


def _scoreline(name: str, steps: list[int | None], courses: list[Course]) -> Scoreline:
    finishes = [(n, course.shortest) for n, course in zip(steps, courses, strict=False) if n]
    return Scoreline(name, **finish_figures(finishes))


def _built_in_steps(name: str, maze: Maze, fog: int) -> int | None:
    knowledge, racer, steps = Knowledge(maze, fog), Racer(maze), 0
    while not racer.finished and steps < _MOST_STEPS:
        knowledge.arrive(racer.tile, visible_tiles(maze, racer.tile, fog))
        if step := STRATEGIES[name](knowledge.view):
            racer.take(step)
            steps += 1
    return steps if racer.finished else None


def _search(code: Code, wanted: RunWanted, maze: Maze, costs: bytes) -> RunDone:
    """Only its expansions can be seen from outside. Its frontier is what they have reached."""
    sandbox, judge = Sandbox(code, wanted.seed % BOT_SEEDS, debug=True), SearchJudge(maze, costs)
    done, route, best = RunDone(""), [], effort_of("astar", maze, costs)
    try:
        sandbox.load("search")
        route = judge.route(sandbox.search(maze, judge.expand))
        done.text = (
            f"Its route costs {cost_of(route, costs)}, and the best costs {best.cost}. "
            f"It made {count(len(judge.expanded), 'expansion')}, and A* makes {best.expanded}."
        )
    except BotFailure as failure:
        done.fault = fault_of(failure, wanted.code)
        if best.cost is None and re.match(r"returned (None|\[\])", str(failure)):
            done.text, done.fault = "This maze has no route, so there is none to return.", None
    finally:
        sandbox.close()
    steps, reached = [SearchStep(maze.start, [[maze.start]], [], 0)], {maze.start}
    for number, tile in enumerate(judge.expanded, 1):
        fresh = (
            [] if maze.tiles[tile] == WALL else [t for t in maze.exits(tile) if t not in reached]
        )
        reached.update(fresh)
        steps.append(SearchStep(tile, [[each] for each in fresh], [tile], number))
    done.search = SearchTrace("unknown", steps, route, cost_of(route, costs))
    done.printed = sandbox.printed
    return done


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
