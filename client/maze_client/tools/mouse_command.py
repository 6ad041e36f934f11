"""`maze-lab mouse`."""

import json
import sys
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import product
from statistics import fmean
from typing import TYPE_CHECKING, Any

import click

from maze_client.cli_options import ascii_option
from maze_client.tools import tables
from maze_client.tools.debugging import show_trace
from maze_client.tools.trials import maze_files, maze_option
from maze_shared.cli.courses import course_factory
from maze_shared.cli.options import command, was_typed
from maze_shared.cli.run import tell, tell_traceback
from maze_shared.cli.signals import run_until_stopped
from maze_shared.errors import BadInput, CommandError
from maze_shared.formatting import count
from maze_shared.mazes.grid import Maze
from maze_shared.names import plain
from maze_shared.options.race_options import RaceOptions

if TYPE_CHECKING:
    from maze_client.bot.mms.scoring import MouseRun, Watch
    from maze_client.core.trace import Trace

_FIGURES = {
    "best_run_distance": "Best run, half steps",
    "best_run_turns": "Turns",
    "total_distance": "In all, half steps",
    "total_turns": "Turns",
}


@command(
    "mouse",
    'maze-lab mouse "mms:./a.out" --maze contest-mazes/',
    'maze-lab mouse "mms:python3 Main.py" --animate',
)
@click.argument("bots", metavar="mms:COMMAND...", nargs=-1, required=True)
@maze_option
@click.option(
    "--races", type=click.IntRange(1, 10_000), default=1, metavar="N", help="Mazes to generate. [1]"
)
@click.option(
    "--seed", type=click.IntRange(0, 2**62), metavar="N", help="Of the first of those. [a new one]"
)
@click.option("--animate", is_flag=True, help="Watch each run, with its drawings.")
@ascii_option
@tables.format_options
def mouse(
    bots: tuple[str, ...],
    maze: tuple[str, ...],
    races: int,
    seed: int | None,
    animate: bool,
    ascii: bool,
    as_json: bool,
    as_csv: bool,
) -> None:
    """Score micromouse programs by the mms simulator's rules. Exits 1 if a maze is not solved."""
    if not all(bot.startswith("mms:") for bot in bots):
        raise BadInput('a mouse is given as mms:COMMAND, as in "mms:./a.out"')
    if maze and (was_typed("races") or was_typed("seed")):
        raise BadInput("--races and --seed are for generated mazes: drop them, or --maze")
    mazes = list(_read_all(maze) if maze else _generated(seed, races))
    pairs = list(product(zip(bots, _names(bots), strict=True), mazes))
    rows = []
    crashed = set()
    hidden = animate or not sys.stderr.isatty()
    with click.progressbar(pairs, label="Running", file=sys.stderr, hidden=hidden) as bar:
        for (bot, name), (title, grid) in bar:
            if animate and sys.stdout.isatty():
                heading = plain(f"{name} in {title}", 40)
                show_trace(heading, grid, 0, partial(_record, bot, grid), ascii=ascii)
            run = run_until_stopped(_run(bot, grid))
            rows.append({"bot": name, "maze": plain(title), **_figures(run)})
            if run.errors and name not in crashed:
                crashed.add(name)
                tell(f"In {title}, {name} {run.ending}:")
                tell_traceback(run.errors)
    if as_json:
        click.echo(json.dumps(rows, indent=2))
    elif as_csv:
        tables.print_csv(list(rows[0]), (row.values() for row in rows))
    else:
        _print_table(rows)
    if unsolved := [row for row in rows if not row["solved"]]:
        first = "In {maze}, {bot} {ending}".format(**unsolved[0])
        raise CommandError(f"{len(unsolved)} of {len(rows)} not solved. {first}")


def _names(bots: Sequence[str]) -> list[str]:
    """Two programs with one name are told apart by their folders, or else by their order."""
    from maze_client.bot.loader import mms_command

    files = [mms_command(bot)[1].absolute() for bot in bots]
    counts = Counter(file.name for file in files)
    names = []
    taken: Counter[str] = Counter()
    for file in files:
        name = file.name if counts[file.name] == 1 else f"{file.parent.name}/{file.name}"
        taken[name] += 1
        names.append(plain(name if taken[name] == 1 else f"{name} ({taken[name]})"))
    return names


async def _run(bot: str, maze: Maze, watch: "Watch | None" = None) -> "MouseRun":
    from maze_client.bot.loader import mms_command  # asyncio is slow to import
    from maze_client.bot.mms.scoring import run_mouse

    words, program = mms_command(bot)
    return await run_mouse(words, program.parent, maze, watch)


def _figures(run: "MouseRun") -> dict[str, object]:
    best = run.stats.best
    return {
        "solved": best is not None,
        "score": run.stats.score,
        "best_run_distance": best.distance if best else None,
        "best_run_turns": best.turns if best else None,
        "total_distance": run.stats.total.distance,
        "total_turns": run.stats.total.turns,
        "cut_off": run.cut_off,
        "ending": run.ending,
    }


def _print_table(rows: Sequence[dict[str, Any]]) -> None:
    lines = (
        [
            row["bot"],
            row["maze"],
            "yes" if row["solved"] else "NO",
            f"cut off at {row['score']}" if row["cut_off"] else row["score"],
            *(row[name] for name in _FIGURES),
            row["ending"],
        ]
        for row in rows
    )
    heading = ["Bot", "Maze", "Solved", "Score", *_FIGURES.values(), "In the end it"]
    tables.print_table(heading, lines, "<<<>>>>><")
    click.echo()
    for bot in dict.fromkeys(row["bot"] for row in rows):
        own = [row for row in rows if row["bot"] == bot]
        scores = [row["score"] for row in own if row["solved"]]
        mean = f", with a mean score of {fmean(scores):.2f}" if scores else ""
        cut = sum(row["cut_off"] for row in own)
        ending = f" {count(cut, 'run')} had to be cut off." if cut else ""
        click.echo(f"{bot} solved {len(scores)} of {count(len(own), 'maze')}{mean}.{ending}")


async def _record(
    bot: str, maze: Maze, trace: "Trace", hold_back: Callable[[], Awaitable[None]]
) -> None:
    from maze_client.bot.adapter import Notes

    async def watch(tile: int, did: str, notes: Notes) -> None:
        trace.add(tile, 0, did, *notes)
        await hold_back()

    run = await _run(bot, maze, watch)
    trace.ending = f"Score {run.stats.score:g}. It {run.ending}."


def _generated(seed: int | None, mazes: int) -> Iterator[tuple[str, Maze]]:
    factory = course_factory(RaceOptions(micromouse=True, loops=0.2, seed=seed))
    first = factory.next_seed()
    return ((f"seed {each}", factory.maze(each)) for each in range(first, first + mazes))


def _read_all(typed: Iterable[str]) -> Iterator[tuple[str, Maze]]:
    for file in maze_files(typed):
        yield file.name, course_factory(RaceOptions(maze=str(file), micromouse=True)).maze(0)
