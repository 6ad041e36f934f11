"""`maze-lab levels`, and what `maze-lab grade --level` does."""

import json
import shutil
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from maze_client.tools import tables
from maze_shared.classroom.levels import BUILT_IN, Level, level_files, read_levels
from maze_shared.cli.options import command, levels_option
from maze_shared.cli.run import tell
from maze_shared.cli.signals import exit_on_signals, run_until_stopped
from maze_shared.errors import BadInput, CommandError
from maze_shared.formatting import count

if TYPE_CHECKING:
    from maze_shared.classroom.gradebook import Marked
    from maze_shared.classroom.level_hand_ins import StudentsWork
    from maze_shared.classroom.level_results import LevelMarks


@command("levels", "maze-lab levels --export my-levels", "maze-lab levels --levels my-levels")
@levels_option
@click.option("--export", type=Path, metavar="DIR", help="Write their files in this new folder.")
def levels(levels_folder: Path | None, export: Path | None) -> None:
    """List the lab's levels, or write them out to be changed."""
    course = read_levels(levels_folder).values()
    if not export:
        rows = [[level.id, level.calls, level.points, level.title] for level in course]
        tables.print_table(["Level", "Calls", "Points", "Title"], rows, "<<><")
        return
    if export.exists() and (not export.is_dir() or any(export.iterdir())):
        raise BadInput(f"{export} is not empty: give --export a new folder")
    try:
        export.mkdir(parents=True, exist_ok=True)
        for file in level_files(levels_folder or BUILT_IN):
            shutil.copyfile(file, export / file.name)
    except OSError as error:
        raise CommandError(f"cannot write the levels in {export}: {error.strerror}") from None
    tell(f"Wrote {count(len(course), 'level')} in {export}. To use them, give --levels {export}")


def grade_levels(
    paths: Sequence[Path], wanted: str, folder: Path | None, seed: int | None, jobs: int, form: str
) -> None:
    """`wanted` is an id or "all", and `form` is "table", "csv" or "json"."""
    from maze_shared.classroom.build import built_sandbox
    from maze_shared.classroom.level_hand_ins import find_work

    course = read_levels(folder)
    if wanted.lower() not in (*course, "all"):
        raise BadInput(f"there is no level '{wanted}': give all, or one of {', '.join(course)}")
    chosen = [level for level in course.values() if wanted.lower() in (level.id, "all")]
    exit_on_signals()
    with tempfile.TemporaryDirectory(prefix="maze-") as scratch:
        everyone, skipped = find_work(paths, [each.id for each in chosen], course, Path(scratch))
        marking = _mark(everyone, chosen, seed, built_sandbox(tell), jobs)
        marked = run_until_stopped(marking)
    if form == "json":
        students = list(map(_as_json, marked))
        whole = {"students": students, "seed": seed, "skipped": [s._asdict() for s in skipped]}
        click.echo(json.dumps(whole, indent=2))
        return
    if form == "csv":
        from maze_shared.classroom.gradebook import marks_csv

        tables.print_utf_8(marks_csv(marked, chosen))
    else:
        _print_table(marked, chosen)
    tables.print_skipped(skipped)


async def _mark(
    everyone: Sequence["StudentsWork"],
    chosen: Sequence[Level],
    seed: int | None,
    sandbox: Path,
    jobs: int,
) -> list["Marked"]:
    import asyncio  # these are slow to import, or need the extra

    from maze_shared.classroom.gradebook import mark_class
    from maze_shared.classroom.level_marking import MOST_SECONDS
    from maze_shared.processes import ProcessPool

    pool = ProcessPool()
    turns = asyncio.Semaphore(jobs)
    files = sum(not each.problem for work in everyone for each in work.hand_ins.values())
    hidden = not sys.stderr.isatty()
    with click.progressbar(range(files), label="Grading", file=sys.stderr, hidden=hidden) as bar:

        async def in_a_worker(job: Callable[[], "LevelMarks"]) -> "LevelMarks":
            async with turns:
                marks = await pool.run(job, MOST_SECONDS)
            bar.update(1)
            return marks

        try:
            return await mark_class(everyone, chosen, seed, sandbox, in_a_worker)
        finally:
            await pool.close()


def _as_json(marked: "Marked") -> dict[str, object]:
    row: dict[str, object] = {"student": marked.work.name}
    if marked.work.student_id:
        row["student_id"] = marked.work.student_id
    by_level = {}
    for id, marks in marked.levels.items():
        checks = [
            {"name": check.name, "passed": check.passed}
            | ({} if check.passed else {"reason": check.reason})
            for check in marks.checks
        ]
        by_level[id] = {"points": marks.points, "of": marks.of, "checks": checks}
    return row | {"points": marked.points, "levels": by_level}


def _print_table(marked: Sequence["Marked"], chosen: Sequence[Level]) -> None:
    if len(chosen) == 1:
        (level,) = chosen
        rows = [[each.work.name, each.points, each.levels[level.id].reason] for each in marked]
        tables.print_table(["Student", f"Of {level.points}", "Why not"], rows, "<><")
        return
    headings = ["Student", *(level.id for level in chosen), "Points"]
    rows = [
        [each.work.name, *(marks.points for marks in each.levels.values()), each.points]
        for each in marked
    ]
    tables.print_table(headings, rows, "<" + ">" * (len(headings) - 1))
