"""`maze-lab arena`."""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import click

from maze_client.cli_options import sandbox_option
from maze_client.tools import tables
from maze_client.tools.debugging import debug_line
from maze_client.tools.trials import Trial, trial_options
from maze_shared import formatting
from maze_shared.cli.options import command
from maze_shared.cli.signals import run_until_stopped

_FIGURES = {
    "wins": "Wins",
    "finishes": "Finishes",
    "mean_steps": "Mean steps",
    "mean_ratio": "x shortest",
}
_SCORE_FIGURES = {"wins": "Wins", "mean_score": "Mean score"}


@command(
    "arena",
    'maze-lab arena dfs my_bot.py "mms:./a.out" --races 100 --fog 1 --seed 1',
    "maze-lab arena submissions.zip --fog 2 --save replays --csv > scores.csv",
    grouped=True,
)
@click.argument("typed", metavar="BOT|FOLDER|ZIP...", nargs=-1, required=True)
@click.option(
    "--races",
    type=click.IntRange(1, 1_000_000),
    default=10,
    metavar="N",
    help="Run on the seeds from --seed up. [10, or one of each --maze]",
)
@tables.format_options
@click.option("--save", type=Path, metavar="DIR", help="Keep each race's replay in this folder.")
@sandbox_option
@trial_options
def arena(
    typed: tuple[str, ...],
    trials: list[Trial],
    sandbox: bool,
    as_json: bool,
    as_csv: bool,
    save: Path | None,
) -> None:
    """Hold a tournament, with no server and no waiting.

    BOT is astar, dfs, floodfill, planner, wall-follower, a Python file or mms:COMMAND.
    A folder or a zip of hand-ins runs in the sandbox.
    """
    from maze_client.bot.adapter import RunMode  # asyncio is slow to import
    from maze_client.bot.loader import many_bots
    from maze_client.tools.tournament import line_up, run_tournament

    races = len(trials)
    first = trials[0].seed
    hidden = not sys.stderr.isatty()
    with (
        many_bots(typed, RunMode(quiet=True), hand_ins=sandbox) as (bots, skipped),
        click.progressbar(length=races, label="Racing", file=sys.stderr, hidden=hidden) as bar,
    ):
        lineup = line_up(bots, trials[0].factory.options)
        tournament = run_tournament(lineup, trials, save, lambda: bar.update(1))
        scores = [score.figures() for score in run_until_stopped(tournament)]
    figures = _SCORE_FIGURES if trials[0].factory.options.mode_type.ranks_by_score else _FIGURES

    def row(score: dict[str, Any]) -> list[object]:
        return [*(score[figure] for figure in figures), len(score["failures"])]

    if as_json:
        click.echo(json.dumps({"races": races, "seed": first, "bots": scores}, indent=2))
    elif as_csv:
        rows = ([s["name"], *row(s), "; ".join(_reasons(s))] for s in scores)
        tables.print_csv(["name", *figures, "failures", "reasons"], rows)
    else:
        click.echo(f"{formatting.count(races, 'race')}, from seed {first}\n")
        heading = ["Bot", *figures.values(), "Failures"]
        tables.print_table(
            heading, ([s["name"], *row(s)] for s in scores), "<" + ">" * (len(heading) - 1)
        )
        if failed := [f"{s['name']} {reason}" for s in scores for reason in _reasons(s)]:
            click.echo("\n" + "\n".join(failed))
    tables.print_skipped(skipped)
    words = {who.name: who.bot.debug_words for who in lineup}
    lines = [
        debug_line(words[s["name"]], trials[seed - first])
        for s in scores
        for seed in sorted(_first_seeds(s).values())[:5]
    ]
    if lines:
        click.echo("\n  ".join(["\nTo see why:", *lines]), err=as_json or as_csv)


def _first_seeds(score: dict[str, Any]) -> dict[str, int]:
    return {failure["reason"]: failure["seed"] for failure in reversed(score["failures"])}


def _reasons(score: dict[str, Any]) -> list[str]:
    counts = Counter(failure["reason"] for failure in score["failures"])
    first = _first_seeds(score)
    return [
        f"{reason} ({formatting.count(times, 'race')}, first on seed {first[reason]})"
        for reason, times in counts.most_common(5)
    ]
