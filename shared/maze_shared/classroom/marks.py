"""One student's marks: what came of each maze, as a row for the teacher and as feedback.

Feedback goes to the student, so nothing in it may give away a seed.
"""

import math
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from maze_shared.bots.failure import BotFailure, TooSlow
from maze_shared.bots.figures import finish_figures
from maze_shared.classroom.hand_ins import HandIn
from maze_shared.classroom.python_text import Kind
from maze_shared.classroom.searches import Searched, search_figures
from maze_shared.mazes.course import Course
from maze_shared.names import indented_plain, plain

_STALLS_IN_A_ROW = 3  # at the start, after which the other mazes are not worth their time
_REASON_COLUMNS = 300


class MarkingMaze(NamedTuple):
    """One of the mazes on which everyone is marked."""

    seed: int
    course: Course
    file: str | None = None  # if it came from one


class Attempt(NamedTuple):
    """What a bot or a search did on one maze."""

    steps: int
    failure: BotFailure | None
    searched: Searched | None = None  # for a search
    replay: bytes | None = None  # for a bot. It has no seed

    @property
    def reason(self) -> str | None:
        return plain(str(self.failure), _REASON_COLUMNS) if self.failure else None


@dataclass
class Marks:
    """One student's attempts: one for each maze, or none if they could not be marked."""

    attempts: list[Attempt] = field(default_factory=list)
    worst: int | None = None  # the index of the only attempt whose replay is kept
    not_marked: str | None = None  # why not. It is the machine's fault


async def mark(
    attempt: Callable[[MarkingMaze], Awaitable[Attempt]], mazes: Sequence[MarkingMaze]
) -> Marks:
    attempts: list[Attempt] = []
    for maze in mazes:
        failures = [each.failure for each in attempts[:_STALLS_IN_A_ROW]]
        if sum(isinstance(failure, TooSlow) for failure in failures) == _STALLS_IN_A_ROW:
            why = f"on each of its first {_STALLS_IN_A_ROW} mazes, so it was not run again"
            attempts.append(Attempt(0, BotFailure(f"{failures[-1]} {why}")))
        else:
            attempts.append(await attempt(maze))

    def badness(index: int) -> float:
        each = attempts[index]
        return math.inf if each.failure else each.steps / mazes[index].course.shortest

    with_replays = [index for index, each in enumerate(attempts) if each.replay]
    worst = max(with_replays, key=badness, default=None)
    for index in set(with_replays) - {worst}:
        attempts[index] = attempts[index]._replace(replay=None)
    return Marks(attempts, worst)


def figures(marks: Marks, mazes: Sequence[MarkingMaze], kind: Kind) -> dict[str, Any]:
    """The part of a student's row that comes from their attempts."""
    pairs = list(zip(marks.attempts, mazes, strict=False))
    row = finish_figures(
        [(attempt.steps, maze.course.shortest) for attempt, maze in pairs if not attempt.failure]
    )
    if kind == "search":
        row |= search_figures([each.searched for each in marks.attempts if each.searched])
    row["runs"] = [_run_figures(attempt, maze) for attempt, maze in pairs]
    if marks.not_marked:
        row["finishes"] = None
        row["problem"] = marks.not_marked
    return row


def about(hand_in: HandIn) -> dict[str, Any]:
    """The part of a student's row that comes from their files."""
    row = {"path": hand_in.path, "student": hand_in.student, "late": hand_in.late}
    if hand_in.student_id:
        row["student_id"] = hand_in.student_id
    if hand_in.problem:
        row["problem"] = hand_in.problem
    return row


def _run_figures(attempt: Attempt, maze: MarkingMaze) -> dict[str, Any]:
    run = {
        "seed": maze.seed,
        "finished": not attempt.failure,
        "steps": attempt.steps,
        "reason": attempt.reason,
    }
    if searched := attempt.searched:
        run["cost"] = searched.own.cost
        run["best_cost"] = searched.best_cost
        run["expanded"] = searched.own.expanded
    if maze.file:
        run["maze"] = maze.file
    return run


def feedback(name: str, marks: Marks, mazes: Sequence[MarkingMaze], commands: Sequence[str]) -> str:
    """The text for one student. `commands` show the worst run."""
    failures = [each.failure for each in marks.attempts if each.failure]
    finishes = len(marks.attempts) - len(failures)
    outcome = marks.not_marked or f"finished {finishes} of {len(mazes)} mazes"
    lines = [f"{name} {outcome}.", ""]
    for number, (attempt, maze) in enumerate(zip(marks.attempts, mazes, strict=False), 1):
        file = f" ({plain(Path(maze.file).name)})" if maze.file else ""
        lines.append(f"Maze {number}{file}: {_in_words(attempt, maze)}")
    if advice := dict.fromkeys(plain(each.advice) for each in failures if each.advice):
        lines += ["", "What to try:", *(f"  {each}" for each in advice)]
    if commands:
        lines += ["", "To see the worst run:", *(f"  {each}" for each in commands)]
    traceback = next((each.traceback for each in failures if each.traceback), "")
    lines += ["", *map(indented_plain, traceback.splitlines())]
    return "\n".join(lines).rstrip() + "\n"


def _in_words(attempt: Attempt, maze: MarkingMaze) -> str:
    if attempt.reason:
        return attempt.reason
    if searched := attempt.searched:
        return (
            f"a cost of {searched.own.cost} (the best is {searched.best_cost}), with "
            f"{searched.own.expanded} expansions (A* has {searched.astar.expanded})"
        )
    return f"{attempt.steps} steps (the best is {maze.course.shortest})"
