"""`maze-lab grade`."""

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
from maze_shared.cli.options import CLICK_SETTINGS, examples, was_typed
from maze_shared.cli.run import tell
from maze_shared.errors import BadInput, CommandError
from maze_shared.names import plain

if TYPE_CHECKING:
    from maze_client.tools.grading import Report

_YARDSTICKS = ("planner", "floodfill", "dfs")
_FIGURES = ("finishes", "mean_steps", "mean_ratio")
_SEARCH_FIGURES = ("best_routes", "mean_expanded", "expanded_ratio", "like")
_ABOUT = ("student", "student_id", "problem")


@click.command(
    context_settings=CLICK_SETTINGS,
    epilog=examples("maze-lab grade submissions.zip --seed 4217 --fog 2 --csv > marks.csv"),
)
@click.argument("typed", metavar="BOT|FOLDER|ZIP...", nargs=-1, required=True)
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
    default=0,
    metavar="F",
    help="For searches: this share of the floor costs 5 to step on. [0]",
)
@click.option("--python", metavar="EXE", help="Run the bots on this Python, with no sandbox.")
@click.option(
    "--out", type=Path, metavar="DIR", help="Write each bot's feedback in this new folder."
)
@tables.format_options
@trial_options
def grade(
    typed: tuple[str, ...],
    trials: list[Trial],
    jobs: int | None,
    mud: float,
    python: str | None,
    out: Path | None,
    as_json: bool,
    as_csv: bool,
) -> None:
    """Mark a class: each bot or search runs alone, in a sandbox, on the same mazes."""
    from maze_client.bot.adapter import RunMode  # asyncio is slow to import
    from maze_client.bot.loader import Bot, many_bots
    from maze_client.tools.grading_pool import grade_all

    tables.check_one_format(as_json, as_csv)
    if "bots" in trials[0].typed:
        raise BadInput("each bot is graded alone: drop --bots")
    if trials[0].factory.options.mode_type.racers_meet:
        raise BadInput("bots are graded on their way to a goal: drop --mode")
    if out and out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise BadInput(f"{out} is not empty: give --out a new folder")
    mode = RunMode(quiet=True, python=_checked_python(python), confined=True)
    if python:
        tell("With --python there is no sandbox: each bot can read and change all your files.")
    handed_in = many_bots(typed, mode, hand_ins=True, sandbox=not python, searches=was_typed("mud"))
    with handed_in as (bots, skipped):
        searches = sum(bool(bot.hand_in and bot.hand_in.is_a_search) for bot in bots)
        _check_searches(trials, mud, searches)
        yardsticks = [Bot(f"({name})", "built-in", name, mode) for name in _YARDSTICKS]
        everyone = bots if as_json or as_csv or searches == len(bots) else bots + yardsticks
        reports = grade_all(everyone, trials, jobs or os.cpu_count() or 1, mud)
    rows = [report.figures(trials) for report in reports]
    if as_json:
        whole = {"races": len(trials), "seed": trials[0].seed, "bots": rows}
        click.echo(json.dumps(whole | {"skipped": [s._asdict() for s in skipped]}, indent=2))
    else:
        _print_csv(rows) if as_csv else _print_tables(rows, trials, mud)
        tables.print_skipped(skipped)
    if out:
        _write_all(out, reports[: len(bots)], trials)
    if left := [report.bot.name for report in reports if report.not_marked]:
        names = formatting.listed(left[:3], len(left))
        raise CommandError(f"{names} could not be marked: try again when the machine is less busy")


for _option in grade.params:
    if isinstance(_option, click.Option) and _option.name in ("bots", "mode", "ghost"):
        _option.hidden = True  # each bot runs alone, to a goal


def _check_searches(trials: Sequence[Trial], mud: float, searches: int) -> None:
    options = trials[0].factory.options
    if math.isnan(mud) or (mud and not searches):
        raise BadInput("--mud takes a share from 0 to 1, for files that define search(problem)")
    if searches and options.gems:
        raise BadInput("a search is marked on its way to a goal: drop --gems")
    if searches and not (options.loops or options.maze):
        tell("These mazes have one route each. For routes that differ, add --loops 1 --mud 0.3.")


def _checked_python(typed: str | None) -> str:
    if typed is None:
        return sys.executable
    found, check = shutil.which(typed), "import sys; print(sys.version_info >= (3, 10))"
    with suppress(OSError, subprocess.SubprocessError):
        if (
            found
            and subprocess.check_output(
                [found, "-c", check], stdin=subprocess.DEVNULL, timeout=20
            ).strip()
            == b"True"
        ):
            return str(Path(found).absolute())
    raise BadInput(f"--python {typed} is not a Python of version 3.10 or later")


def _print_csv(rows: list[dict[str, Any]]) -> None:
    def text(cell: str | None) -> str:
        return tables.as_text(plain(cell or "", 2000))

    more = (*_SEARCH_FIGURES, "kind") if any("like" in row for row in rows) else ()
    rows = [row | {"kind": "search" if "like" in row else "bot"} for row in rows]
    lines = (
        [
            *map(text, (row["name"], row["path"])),
            *map(row.get, _FIGURES),
            *map(text, ("; ".join(_reasons(row)), *map(row.get, _ABOUT))),
            *map(row.get, more),
        ]
        for row in rows
    )
    tables.print_csv(["name", "path", *_FIGURES, "reasons", *_ABOUT, *more], lines)


def _print_tables(rows: list[dict[str, Any]], trials: Sequence[Trial], mud: float) -> None:
    from maze_client.tools.search_grading import built_in_rows

    def show(heading: list[str], chosen: list[dict[str, Any]], figures: Sequence[str]) -> None:
        cells = (
            [row["name"], *map(row.get, figures), row.get("problem") or "".join(_reasons(row)[:1])]
            for row in chosen
        )
        click.echo()
        tables.print_table([*heading, "Why not"], cells, f"<{'>' * len(figures)}<")

    mazes = formatting.count(len(trials), "maze")
    click.echo(f"{mazes}, from seed {trials[0].seed}. Built-in ones are in brackets.")
    if bots := [row for row in rows if "like" not in row]:
        show(["Bot", "Finishes", "Mean steps", "x shortest"], bots, _FIGURES)
    if searches := [row for row in rows if "like" in row]:
        searches += built_in_rows([(trial.seed, trial.course.maze) for trial in trials], mud)
        heading = ["Search", "Legal", "x best cost", "Best routes", "Expanded", "x A*", "Most like"]
        show(heading, searches, ("finishes", "mean_ratio", *_SEARCH_FIGURES))


def _reasons(row: dict[str, Any]) -> list[str]:
    counts = Counter(run["reason"] for run in row["runs"] if run["reason"])
    return [
        f"{reason} ({formatting.count(times, 'maze')})" for reason, times in counts.most_common(5)
    ]


def _write_all(out: Path, reports: list["Report"], trials: Sequence[Trial]) -> None:
    from maze_client.tools.grading import write_feedback

    try:
        out.mkdir(parents=True, exist_ok=True)
        for report in reports:
            folder = out / (re.sub(r'[<>:"/\\|?*]', "_", report.bot.name).strip(". ") or "bot")
            while folder.exists():
                folder = folder.with_name(f"{folder.name}_")
            write_feedback(folder, report, trials)
    except OSError as error:
        raise CommandError(f"cannot write the feedback in {out}: {error.strerror}") from None
