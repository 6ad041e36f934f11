"""`maze-lab grade`: its options, and the marks as a table, CSV or JSON."""

import json
import math
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from maze_client.tools import tables
from maze_client.tools.trials import Trial, trial_options
from maze_shared import formatting
from maze_shared.cli.options import command, levels_option, was_typed
from maze_shared.cli.run import tell
from maze_shared.cli.signals import run_until_stopped
from maze_shared.errors import BadInput, CommandError
from maze_shared.mazes.mud import scatter_mud
from maze_shared.mazes.search import SOLVERS
from maze_shared.names import plain
from maze_shared.options.option import flag

if TYPE_CHECKING:
    from maze_client.bot.loader import Bot
    from maze_client.tools.grading import Exam
    from maze_shared.classroom.marks import Marks
    from maze_shared.classroom.python_text import Kind

Row = dict[str, Any]

_YARDSTICKS = ("planner", "floodfill", "dfs")
_OLDEST_PYTHON = (3, 10)
_MOST_REASONS = 5
_CELL_COLUMNS = 2000
_HEADINGS = {
    "bot": {
        "name": "Bot",
        "finishes": "Finishes",
        "mean_steps": "Mean steps",
        "mean_ratio": "x shortest",
    },
    "search": {
        "name": "Search",
        "finishes": "Legal",
        "mean_ratio": "x best cost",
        "best_routes": "Best routes",
        "mean_expanded": "Expanded",
        "expanded_ratio": "x A*",
        "like": "Most like",
    },
}
_CSV_COLUMNS = "name path finishes mean_steps mean_ratio reasons student student_id problem"
_CSV_COLUMNS_OF_SEARCHES = "best_routes mean_expanded expanded_ratio like"


@command(
    "grade",
    "maze-lab grade class-folder --level all --csv > marks.csv",
    "maze-lab grade submissions.zip --fog 2 --csv --out feedback > marks.csv",
    "maze-lab grade submissions.zip --loops 1 --mud 0.3",
    grouped=True,
)
@click.argument("typed", metavar="BOT|FOLDER|ZIP...", nargs=-1, required=True)
@click.option("--level", metavar="ID|all", help="Give the points of a level of the lab, or of all.")
@levels_option
@click.option(
    "--kind",
    type=click.Choice(["bot", "search"]),
    help="What to mark. [searches with --mud, bots with --fog or --gems, or else what is there]",
)
@click.option(
    "--races",
    type=click.IntRange(1, 10_000),
    default=10,
    metavar="N",
    help="Mazes, from --seed up. [10, or one of each --maze]",
)
@click.option(
    "--jobs", type=click.IntRange(1, 60), metavar="N", help="Bots at once. [one for each core]"
)
@click.option(
    "--mud",
    type=click.FloatRange(0, 1),
    metavar="F",
    help="For searches: this share of the floor costs 5 to step on. [0]",
)
@click.option("--python", metavar="EXE", help="Run the bots on this Python, with no sandbox.")
@click.option(
    "--out", type=Path, metavar="DIR", help="Write each student's feedback in this new folder."
)
@tables.format_options
@trial_options
def grade(
    typed: tuple[str, ...],
    trials: list[Trial],
    level: str | None,
    levels_folder: Path | None,
    kind: "Kind | None",
    jobs: int | None,
    mud: float | None,
    python: str | None,
    out: Path | None,
    as_json: bool,
    as_csv: bool,
) -> None:
    """Mark a class's levels, bots or searches. Each runs alone, in a sandbox, on the same mazes."""
    from maze_client.bot.adapter import RunMode  # asyncio is slow to import
    from maze_client.bot.loader import Bot, expand_patterns, many_bots
    from maze_client.tools.grading import write_feedback

    jobs = jobs or os.cpu_count() or 1
    if level:
        from maze_client.tools.levels_command import grade_levels

        _check_level_options(trials[0])
        paths = list(map(Path, expand_patterns(typed)))
        form = "json" if as_json else "csv" if as_csv else "table"
        grade_levels(paths, level, levels_folder, trials[0].factory.options.seed, jobs, form)
        return
    if was_typed("levels_folder"):
        raise BadInput("--levels needs --level, with a level's id or all")
    _check_options(trials[0], out)
    kind = _kind_asked_for(kind, mud, trials[0])
    mode = RunMode(quiet=True, python=_checked_python(python) if python else sys.executable)
    if python:
        tell("With --python there is no sandbox: each bot can read and change all your files.")
    with many_bots(typed, mode, hand_ins=True, sandbox=not python, kind=kind) as (bots, skipped):
        kind = kind or next((bot.hand_in.kind for bot in bots if bot.hand_in), "bot")
        _check_kind_suits(bots, kind)
        exam = _exam(kind, trials, mud or 0)
        everyone = list(bots)
        if kind == "bot" and not (as_json or as_csv):
            everyone += [Bot(f"({name})", "built-in", name, mode) for name in _YARDSTICKS]
        marks = _marks(everyone, exam, jobs)
    rows = [_row(bot, own, exam) for bot, own in zip(everyone, marks, strict=True)]
    seed = trials[0].seed
    if as_json:
        whole = {"races": len(trials), "seed": seed, "kind": kind, "bots": rows}
        click.echo(json.dumps(whole | {"skipped": [s._asdict() for s in skipped]}, indent=2))
    elif as_csv:
        _print_csv(rows, kind, seed)
        tables.print_skipped(skipped)
        if not trials[0].typed.keys() & {"seed", "daily"}:
            tell(f"To mark a late student alike, add --seed {seed} and keep it to yourself.")
    else:
        _print_table(rows, exam)
        tables.print_skipped(skipped)
    if out:
        write_feedback(out, bots, marks[: len(bots)], exam)
    if left := [row for row, own in zip(rows, marks, strict=True) if own.not_marked]:
        others = f", and {len(left) - 1} more were not marked" if left[1:] else ""
        raise CommandError(f"{left[0]['name']} {left[0]['problem']}{others}. Run this again")


for _option in grade.params:
    if isinstance(_option, click.Option) and _option.name in ("bots", "mode", "ghost"):
        _option.hidden = True  # each bot runs alone, to a goal


def _check_level_options(trial: Trial) -> None:
    given = [name for name in ("kind", "races", "mud", "python", "out") if was_typed(name)]
    if given := given + sorted(trial.typed.keys() - {"seed"}):
        raise BadInput(f"a level has its own mazes and checks: drop {flag(given[0])}")


def _check_options(trial: Trial, out: Path | None) -> None:
    if "bots" in trial.typed:
        raise BadInput("each bot is graded alone: drop --bots")
    if trial.factory.options.mode_type.racers_meet:
        raise BadInput("bots are graded on their way to a goal: drop --mode")
    if out and out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise BadInput(f"{out} is not empty: give --out a new folder")


def _kind_asked_for(kind: "Kind | None", mud: float | None, trial: Trial) -> "Kind | None":
    if mud is not None:
        if math.isnan(mud) or kind == "bot":
            raise BadInput("--mud takes a share from 0 to 1, and is only for searches")
        kind = "search"
    if kind == "search" and trial.factory.options.gems:
        raise BadInput(f"a search is marked on its way to a goal: {_way_to_no_gems(trial)}")
    if not kind and trial.typed.keys() & {"fog", "gems"}:
        return "bot"
    return kind


def _check_kind_suits(bots: Sequence["Bot"], kind: "Kind") -> None:
    """A kind that came from another option must not give a whole class nothing."""
    hand_ins = [bot.hand_in for bot in bots if bot.hand_in]
    has_the_kind = any(not each.problem for each in hand_ins)
    has_other_work = sum(each.is_other_work for each in hand_ins) > 1
    if has_other_work and not (has_the_kind or was_typed("kind")):
        cause = "--mud means searches" if kind == "search" else "--fog or --gems means bots"
        raise BadInput(f"{cause}, and no student has one: drop that, or give --kind")


def _way_to_no_gems(trial: Trial) -> str:
    file = trial.factory.file
    if file and file.gems:
        return "give --gems 0, to leave out the maze file's gems"
    return "drop --daily" if trial.factory.options.daily else "drop --gems"


def _checked_python(typed: str) -> str:
    """Asking only for its version runs no code, and so imports nothing from this folder."""
    if found := shutil.which(typed):
        with suppress(OSError, subprocess.SubprocessError):
            said = subprocess.check_output([found, "-V"], stdin=subprocess.DEVNULL, timeout=20)
            version = re.match(rb"Python (\d+)\.(\d+)", said)
            if version and (int(version[1]), int(version[2])) >= _OLDEST_PYTHON:
                return str(Path(found).absolute())
    raise BadInput(f"--python {typed} is not a Python of version 3.10 or later")


def _exam(kind: "Kind", trials: Sequence[Trial], mud: float) -> "Exam":
    from maze_client.tools.grading import Exam
    from maze_shared.classroom.marks import MarkingMaze

    options = trials[0].factory.options
    if kind == "search" and not (options.loops or options.maze):
        tell("These mazes have one route each. For routes that differ, add --loops 1 --mud 0.3.")
    mazes = [MarkingMaze(each.seed, each.course, each.factory.options.maze) for each in trials]
    return Exam(kind, mazes, options.rules, mud)


def _marks(bots: Sequence["Bot"], exam: "Exam", at_once: int) -> list["Marks"]:
    from maze_client.tools.grading import grade_all

    hidden = not sys.stderr.isatty()
    with click.progressbar(bots, label="Grading", file=sys.stderr, hidden=hidden) as bar:
        return run_until_stopped(grade_all(bots, exam, at_once, lambda: bar.update(1)))


def _row(bot: "Bot", marks: "Marks", exam: "Exam") -> Row:
    from maze_shared.classroom.marks import about, figures

    row = {"name": bot.name, "path": bot.typed, "student": bot.name, "late": False}
    if bot.hand_in:
        row |= about(bot.hand_in)
    return row | figures(marks, exam.mazes, exam.kind)


def _print_csv(rows: Sequence[Row], kind: "Kind", seed: int) -> None:
    def cell(value: object) -> object:
        return plain(value, _CELL_COLUMNS) if isinstance(value, str) else value

    columns = _CSV_COLUMNS.split()
    if kind == "search":
        columns += _CSV_COLUMNS_OF_SEARCHES.split()
    columns += ["kind", "late", "seed"]
    rows = [row | {"reasons": "; ".join(_reasons(row)), "kind": kind, "seed": seed} for row in rows]
    tables.print_csv(columns, ([cell(row.get(column)) for column in columns] for row in rows))


def _print_table(rows: list[Row], exam: "Exam") -> None:
    headings = dict(_HEADINGS[exam.kind])
    if any(row["late"] for row in rows):
        headings["lateness"] = "Late"
    if exam.kind == "search":
        rows = rows + [_built_in_row(solver, exam) for solver in SOLVERS]
    lines = []
    for row in rows:
        row["lateness"] = "late" if row.get("late") else ""
        why_not = row.get("problem") or next(iter(_reasons(row)), "")
        lines.append([*(row[column] for column in headings), why_not])
    mazes = formatting.count(len(exam.mazes), "maze")
    click.echo(f"{mazes}, from seed {exam.mazes[0].seed}. Built-in ones are in brackets.\n")
    tables.print_table([*headings.values(), "Why not"], lines, f"<{'>' * (len(headings) - 1)}<")


def _built_in_row(solver: str, exam: "Exam") -> Row:
    from maze_shared.classroom.searches import built_in_verdict, search_figures

    verdicts = [
        built_in_verdict(solver, course.maze, scatter_mud(course.maze, exam.mud, seed))
        for seed, course, _ in exam.mazes
    ]
    return {"name": f"({solver})", "finishes": len(verdicts), "runs": []} | search_figures(verdicts)


def _reasons(row: Row) -> list[str]:
    counts = Counter(run["reason"] for run in row["runs"] if run["reason"])
    return [
        f"{reason} ({formatting.count(times, 'maze')})"
        for reason, times in counts.most_common(_MOST_REASONS)
    ]
