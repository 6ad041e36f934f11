"""`maze-lab grade`."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from maze_client.lab import tables
from maze_client.lab.debugging import debug_line
from maze_shared import formatting
from maze_shared.cli.courses import course_factory
from maze_shared.cli.options import CLICK_SETTINGS, examples, race_options
from maze_shared.errors import BadInput, CommandError
from maze_shared.names import plain
from maze_shared.options.race_options import parse_options

if TYPE_CHECKING:
    from maze_client.lab.grading import Report

_YARDSTICKS = ("planner", "floodfill", "dfs")
_FIGURES = ("finishes", "mean_steps", "mean_ratio")


@click.command(
    context_settings=CLICK_SETTINGS,
    epilog=examples("maze-lab grade submissions/ --races 20 --seed 4217 --fog 2 --csv > marks.csv"),
)
@click.argument("typed", metavar="BOT|FOLDER...", nargs=-1, required=True)
@click.option(
    "--races",
    type=click.IntRange(1, 10_000),
    default=10,
    metavar="N",
    help="Mazes, from --seed up. [10]",
)
@click.option(
    "--jobs", type=click.IntRange(1, 60), metavar="N", help="Bots at once. [one for each core]"
)
@click.option(
    "--python", metavar="EXE", help="The Python that runs the bots: 3.10 or later. [this one]"
)
@click.option(
    "--out", type=Path, metavar="DIR", help="Write each bot's feedback in this new folder."
)
@tables.format_options
@race_options
def grade(
    typed: tuple[str, ...],
    races: int,
    jobs: int | None,
    python: str | None,
    out: Path | None,
    as_json: bool,
    as_csv: bool,
    race: dict[str, object],
) -> None:
    """Mark a class: each bot runs alone on the same mazes.

    Bots are ordinary programs, and are not sandboxed.
    """
    from concurrent.futures import ProcessPoolExecutor  # these are slow to import

    from maze_client.lab.grading import grade_one
    from maze_client.lab.submissions import Submission, find_submissions

    tables.check_one_format(as_json, as_csv)
    if "bots" in race:
        raise BadInput("each bot is graded alone: drop --bots")
    if out and out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise BadInput(f"{out} is not empty: give --out a new folder")
    factory = course_factory(parse_options(race))
    submissions, first = find_submissions(typed), factory.next_seed()
    yardsticks = (
        [] if as_json or as_csv else [Submission(f"({name})", name) for name in _YARDSTICKS]
    )
    courses = {seed: factory.course(seed) for seed in range(first, first + races)}
    job = partial(
        grade_one, courses=courses, rules=factory.options.rules, python=_checked_python(python)
    )
    everyone = submissions + yardsticks
    pool = ProcessPoolExecutor(min(jobs or os.cpu_count() or 1, len(everyone), 60))
    try:
        graded, hidden = pool.map(job, everyone), not sys.stderr.isatty()
        with click.progressbar(
            graded, len(everyone), "Grading", file=sys.stderr, hidden=hidden
        ) as bar:
            reports = list(bar)
    finally:
        pool.shutdown(cancel_futures=True)
    _print(reports, first, as_json=as_json, as_csv=as_csv)
    if out:
        _write_all(out, reports[: len(submissions)], race)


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


def _print(reports: list["Report"], first: int, *, as_json: bool, as_csv: bool) -> None:
    rows, races = [report.figures() for report in reports], len(reports[0].outcomes)
    if as_json:
        click.echo(json.dumps({"races": races, "seed": first, "bots": rows}, indent=2))
    elif as_csv:
        lines = (
            [
                tables.as_text(row["name"]),
                tables.as_text(plain(row["path"])),
                *map(row.get, _FIGURES),
                "; ".join(_reasons(row)),
            ]
            for row in rows
        )
        tables.print_csv(["name", "path", *_FIGURES, "reasons"], lines)
    else:
        click.echo(
            f"{formatting.count(races, 'maze')}, from seed"
            f" {first}. Built-in bots are in brackets.\n"
        )
        heading = ["Bot", "Finishes", "Mean steps", "x shortest", "Why not"]
        cells = ([row["name"], *map(row.get, _FIGURES), "".join(_reasons(row)[:1])] for row in rows)
        tables.print_table(heading, cells, "<>>><")


def _reasons(row: dict[str, Any]) -> list[str]:
    counts = Counter(run["reason"] for run in row["runs"] if run["reason"])
    return [
        f"{reason} ({formatting.count(times, 'maze')})" for reason, times in counts.most_common(5)
    ]


def _write_all(out: Path, reports: list["Report"], race: Mapping[str, object]) -> None:
    from maze_client.lab.grading import write_feedback

    try:
        out.mkdir(parents=True, exist_ok=True)
        for report in reports:
            folder = out / (
                re.sub(r'[<>:"/\\|?*]', "_", report.submission.name).strip(". ") or "bot"
            )
            while folder.exists():
                folder = folder.with_name(f"{folder.name}_")
            write_feedback(folder, report, lambda bot, seed: debug_line(bot, seed, race))
    except OSError as error:
        raise CommandError(f"cannot write the feedback in {out}: {error.strerror}") from None
