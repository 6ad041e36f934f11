"""A whole class's points on the levels, and the tables that hold them."""

import asyncio
import csv
import io
from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from maze_shared.classroom.class_list import ClassList
from maze_shared.classroom.level_hand_ins import NOTHING, StudentsWork
from maze_shared.classroom.level_marking import mark_level
from maze_shared.classroom.level_results import Checked, LevelMarks
from maze_shared.classroom.levels import Level
from maze_shared.classroom.sandbox import Code
from maze_shared.errors import CommandError
from maze_shared.names import as_text
from maze_shared.processes import WorkerDied

InAWorker = Callable[[Callable[[], LevelMarks]], Awaitable[LevelMarks]]


class Marked(NamedTuple):
    """One student's marks, by level."""

    work: StudentsWork
    levels: dict[str, LevelMarks]

    @property
    def points(self) -> int:
        return sum(marks.points for marks in self.levels.values())


async def mark_class(
    everyone: Sequence[StudentsWork],
    levels: Sequence[Level],
    seed: int | None,
    sandbox: Path,
    in_a_worker: InAWorker,
) -> list[Marked]:
    """`in_a_worker` does one job. If the machine fails at any, there are no marks at all."""

    async def mark(work: StudentsWork, level: Level) -> LevelMarks:
        hand_in = work.hand_ins.get(level.id)
        if not hand_in or hand_in.problem:
            reason = f"The student {hand_in.problem if hand_in else NOTHING}."
            checks = [Checked(each.name, each.points, False, reason) for each in level.checks]
            return LevelMarks(0, level.points, checks, [])
        code = Code(sandbox, hand_in.folder, hand_in.file)
        try:
            return await in_a_worker(partial(_without_runs, level, code, seed))
        except (TimeoutError, WorkerDied) as error:
            why = str(error) or "it ran for too long by the wall clock"
            raise CommandError(f"{work.name}'s {level.id} was not marked: {why}") from None

    tasks = [[asyncio.create_task(mark(work, level)) for level in levels] for work in everyone]
    all_tasks = [task for own in tasks for task in own]
    try:
        await asyncio.gather(*all_tasks)
    finally:
        for task in all_tasks:
            task.cancel()
    return [
        Marked(work, {level.id: task.result() for level, task in zip(levels, own, strict=True)})
        for work, own in zip(everyone, tasks, strict=True)
    ]


def _without_runs(level: Level, code: Code, seed: int | None) -> LevelMarks:
    marks = mark_level(level, code, seed)
    marks.runs = []
    return marks


def marks_csv(marked: Iterable[Marked], levels: Sequence[Level]) -> str:
    """A row for each student, and a column for each level."""
    rows = [
        [each.work.name, each.work.student_id or "", *_points(each), each.points] for each in marked
    ]
    return _csv(["student", "student_id", *(level.id for level in levels), "points"], rows)


def gradebook_csv(marked: Iterable[Marked], levels: Sequence[Level], listed: ClassList) -> str:
    """To import into the gradebook that the class list came from, which knows only those on it."""
    by_key = {each.work.listed_as: each for each in marked}
    rows: list[list[str | int]] = []
    if listed.gradebook == "Canvas":
        gaps = [""] * (len(listed.headings) - 1)
        rows.append(["Points Possible", *gaps, *(level.points for level in levels)])
    for line in listed.students:
        if line.key in by_key:
            rows.append([*line.cells, *_points(by_key[line.key])])
    return _csv([*listed.headings, *(f"Maze {level.id}" for level in levels)], rows)


def _points(marked: Marked) -> list[int]:
    return [marks.points for marks in marked.levels.values()]


def _csv(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(map(as_text, headings))
    # Quoting all text keeps it in one cell where a spreadsheet splits on semicolons too.
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        writer.writerow(as_text(cell) if isinstance(cell, str) else cell for cell in row)
    return text.getvalue()
