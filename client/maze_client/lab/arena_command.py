"""`maze-lab arena`."""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import click

from maze_client.lab import tables
from maze_client.lab.debugging import debug_line
from maze_shared import formatting
from maze_shared.cli.courses import course_factory
from maze_shared.cli.options import CLICK_SETTINGS, examples, race_options
from maze_shared.cli.signals import run_until_stopped
from maze_shared.options.race_options import parse_options

_FIGURES = ("wins", "finishes", "mean_steps", "mean_ratio")


@click.command(
    context_settings=CLICK_SETTINGS,
    epilog=examples(
        'maze-lab arena dfs my_bot.py "mms:./a.out" --races 100 --fog 1 --seed 1',
        "maze-lab arena class/*.py --fog 2 --save replays --csv > scores.csv",
    ),
)
@click.argument("entrants", metavar="BOT...", nargs=-1, required=True)
@click.option(
    "--races",
    type=click.IntRange(1, 1_000_000),
    default=10,
    metavar="N",
    help="Run on the seeds from --seed up. [10]",
)
@tables.format_options
@click.option("--save", type=Path, metavar="DIR", help="Keep each race's replay in this folder.")
@race_options
def arena(
    entrants: tuple[str, ...],
    races: int,
    as_json: bool,
    as_csv: bool,
    save: Path | None,
    race: dict[str, object],
) -> None:
    """Hold a tournament, with no server and no waiting.

    BOT is astar, dfs, floodfill, planner, wall-follower, a Python file or mms:COMMAND.
    Bots are ordinary programs, and are not sandboxed.
    """
    from maze_client.lab.tournament import line_up, run_tournament  # asyncio is slow to import

    tables.check_one_format(as_json, as_csv)
    factory = course_factory(parse_options(race))
    field, first = line_up(entrants, factory.options), factory.next_seed()
    hidden = not sys.stderr.isatty()
    with click.progressbar(length=races, label="Racing", file=sys.stderr, hidden=hidden) as bar:
        seeds = range(first, first + races)
        tournament = run_tournament(field, factory, seeds, save, lambda: bar.update(1))
        scores = [score.figures() for score in run_until_stopped(tournament, status=130)]
    if as_json:
        click.echo(json.dumps({"races": races, "seed": first, "bots": scores}, indent=2))
    elif as_csv:
        rows = ([tables.as_text(s["name"]), *_row(s), "; ".join(_reasons(s))] for s in scores)
        tables.print_csv(["name", *_FIGURES, "failures", "reasons"], rows)
    else:
        click.echo(f"{formatting.count(races, 'race')}, from seed {first}\n")
        heading = ["Bot", "Wins", "Finishes", "Mean steps", "x shortest", "Failures"]
        tables.print_table(heading, ([s["name"], *_row(s)] for s in scores), "<>>>>>")
        if failed := [f"{s['name']} {reason}" for s in scores for reason in _reasons(s)]:
            click.echo("\n" + "\n".join(failed))
    typed = {entrant.name: entrant.typed for entrant in field}
    lines = [
        debug_line(typed[s["name"]], seed, race)
        for s in scores
        for seed in _first_seeds(s).values()
    ]
    if lines:
        click.echo("\n  ".join(["\nTo see why:", *lines]), err=as_json or as_csv)


def _row(score: dict[str, Any]) -> list[object]:
    return [*(score[figure] for figure in _FIGURES), len(score["failures"])]


def _first_seeds(score: dict[str, Any]) -> dict[str, int]:
    return {failure["reason"]: failure["seed"] for failure in reversed(score["failures"])}


def _reasons(score: dict[str, Any]) -> list[str]:
    counts = Counter(failure["reason"] for failure in score["failures"])
    first = _first_seeds(score)
    return [
        f"{reason} ({formatting.count(times, 'race')}, first on seed {first[reason]})"
        for reason, times in counts.most_common(5)
    ]
