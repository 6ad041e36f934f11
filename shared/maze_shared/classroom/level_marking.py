"""Marking one file on one level. The lab's page and `grade` both call this, so they agree."""

from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec.structs import replace

from maze_shared.bots.strategies import STRATEGIES
from maze_shared.bots.stuck import point_in_words
from maze_shared.bots.view import Knowledge, visible_tiles
from maze_shared.classroom.level_results import Checked, LevelMarks, ShownRun
from maze_shared.classroom.level_runs import LevelRun, loads, run_level
from maze_shared.classroom.levels import FINAL, Check, Level, Mazes, make_maze
from maze_shared.classroom.sandbox import Code, loaded
from maze_shared.classroom.search_orders import ANY_GUESS, ORDERS
from maze_shared.mazes.grid import Maze
from maze_shared.names import plain
from maze_shared.rules.step import Racer

# By the wall clock, for what fuel does not count. Running out gives no marks, not low ones.
MOST_SECONDS = 600
_STEPS_A_TILE = 3  # that a bot is allowed when just trying a maze
_ORDERS_IN_WORDS = {
    "dfs": "found last",
    "bfs": "fewest steps from the start",
    "dijkstra": "cheapest to reach",
    "greedy": "nearest the goal",
    "astar": "least in cost plus guess",
}


def mark_level(level: Level, code: Code, seed: int | None = None) -> LevelMarks:
    """With no seed, on the page's mazes. A maze is run only when a check comes to it."""
    mazes = level.make_mazes(seed)
    runs: dict[int, LevelRun] = {}

    def run_on(number: int) -> LevelRun:
        if number not in runs:
            runs[number] = run_level(level, code, mazes[number - 1])
        return runs[number]

    every_maze = range(1, len(mazes) + 1)
    checks = [_checked(level, check, check.mazes or every_maze, run_on) for check in level.checks]
    points = sum(check.points for check in checks if check.passed)
    marks = LevelMarks(points, level.points, checks, [])
    for number, run in sorted(runs.items()):
        marks.runs.append(run.shown(level.fog))
        marks.runs[-1].maze = number
    if level.id == FINAL and not any(run.steps for run in runs.values()):
        marks.loads = loads(level, code)
    return marks


def try_level(level: Level, code: Code, seed: int, size: str, fog: int) -> ShownRun:
    """One run for no points, on a maze like the level's last but of the student's own choice."""
    table = next((each for each in level.mazes[::-1] if each.drawing is None), Mazes())
    on = make_maze(replace(table, size=size), seed)
    most_steps = max(level.most_steps, _STEPS_A_TILE * len(on.course.maze.tiles))
    tried = replace(level, fog=fog if level.calls == "step" else 0, most_steps=most_steps)
    return run_level(tried, code, on).shown(tried.fog)


def warm_up(built: Path) -> None:
    """A worker that has done this has imported and loaded all that marking needs."""
    loaded(built)


def _checked(
    level: Level, check: Check, numbers: Sequence[int], run_on: Callable[[int], LevelRun]
) -> Checked:
    def failed(number: int, why: str, advice: str = "") -> Checked:
        subject = "It" if level.calls == "route" else f"On maze {number} it"
        reason = f"{subject} {plain(why)}."
        return Checked(
            check.name, check.points, False, reason, plain(advice) or check.advice, number
        )

    orders = _orders_of(check.like)  # those that it has followed on every maze so far
    for number in numbers:
        run = run_on(number)
        if run.failure:
            # The level knows best why a bot may be lost in it, and Python why a line went wrong.
            is_the_codes_fault = run.failure.line or level.calls == "search" or not check.advice
            return failed(
                number, str(run.failure), run.failure.advice if is_the_codes_fault else ""
            )
        if why := _shortfall(check, run):
            return failed(number, why)
        if check.test == "order" and run.searched:
            orders &= run.searched.orders
            if not orders:
                words = _ORDERS_IN_WORDS[check.like]
                return failed(number, f"did not always expand the waiting tile that was {words}")
    if check.test == "keeps_up":  # one maze can be bad luck, so this goes by the sum
        own = {number: len(run_on(number).steps) for number in numbers}
        rivals = {n: _built_in_steps(check.like, run_on(n).on.course.maze, level) for n in numbers}
        allowed = int(check.at_most * sum(rivals.values()))
        if (total := sum(own.values())) > allowed:
            worst = max(numbers, key=lambda number: own[number] - rivals[number])
            why = f"took {own[worst]} steps. In all it took {total}, and {allowed} are allowed"
            return failed(worst, why)
    return Checked(check.name, check.points, True)


def _orders_of(search: str) -> set[str]:
    orders = {name for name, order in ORDERS.items() if order.search == search}
    return orders | {ANY_GUESS} if search == "astar" else orders


def _shortfall(check: Check, run: LevelRun) -> str | None:
    """How a run that arrived fails a test that one maze can decide."""
    course = run.on.course
    if check.test == "no_bumps":
        racer = Racer(course.maze)
        for number, step in enumerate(run.steps, 1):
            if racer.take(step) == "wall":
                where = point_in_words(course.maze, racer.tile)
                return f"walked into a wall at {where}, on step {number}"
        return None
    if check.test == "steps":
        return _excess("took {} steps", len(run.steps), check.at_most * course.shortest)
    if not (searched := run.searched):
        return None
    if check.test == "cost":
        return _excess("paid {}", searched.own.cost or 0, check.at_most * searched.best_cost)
    if check.test == "expansions":
        allowed = check.at_most * searched.dijkstra.tiles_expanded
        return _excess("expanded {} tiles", searched.own.tiles_expanded, allowed)
    return None


def _excess(words: str, own: int, allowed: float) -> str | None:
    return f"{words.format(own)}, and the most allowed is {int(allowed)}" if own > allowed else None


def _built_in_steps(name: str, maze: Maze, level: Level) -> int:
    knowledge = Knowledge(maze, level.fog)
    racer = Racer(maze)
    steps = 0
    while not racer.finished and steps < level.most_steps:
        knowledge.arrive(racer.tile, visible_tiles(maze, racer.tile, level.fog), racer.held)
        if step := STRATEGIES[name](knowledge.view):
            racer.take(step)
            steps += 1
    return steps
