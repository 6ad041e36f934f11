"""`maze-lab mouse`."""

import json
import sys
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from functools import partial
from statistics import fmean
from typing import TYPE_CHECKING, Any

import click

from maze_client.cli_options import ascii_option
from maze_client.tools import tables
from maze_client.tools.debugging import show_trace
from maze_client.tools.trials import maze_files, maze_option
from maze_shared.cli.courses import course_factory
from maze_shared.cli.options import CLICK_SETTINGS, examples, was_typed
from maze_shared.cli.run import tell
from maze_shared.cli.signals import run_until_stopped
from maze_shared.errors import BadInput, CommandError
from maze_shared.formatting import count
from maze_shared.mazes.grid import Maze
from maze_shared.names import indented_plain, plain
from maze_shared.options.race_options import RaceOptions

if TYPE_CHECKING:
    from maze_client.core.trace import Trace
    from maze_client.tools.mouse_run import MouseRun

_FIELDS = (
    "bot",
    "maze",
    "solved",
    "score",
    "best_run_distance",
    "best_run_turns",
    "total_distance",
    "total_turns",
    "cut_off",
    "ending",
)


@click.command(
    context_settings=CLICK_SETTINGS,
    epilog=examples(
        'maze-lab mouse "mms:./a.out" --maze contest-mazes/',
        'maze-lab mouse "mms:python3 Main.py" --animate',
    ),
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
    from maze_client.tools.mouse_run import run_mouse  # asyncio is slow to import

    tables.check_one_format(as_json, as_csv)
    if not all(bot.startswith("mms:") for bot in bots):
        raise BadInput('a mouse is given as mms:COMMAND, as in "mms:./a.out"')
    if maze and (was_typed("races") or was_typed("seed")):
        raise BadInput("--races and --seed are for generated mazes: drop them, or --maze")
    mazes = list(_read_all(maze) if maze else _generated(seed, races))
    pairs = [(*bot, *each) for bot in zip(bots, _names(bots), strict=True) for each in mazes]
    rows, crashed, hidden = [], set(), animate or not sys.stderr.isatty()
    with click.progressbar(pairs, label="Running", file=sys.stderr, hidden=hidden) as bar:
        for bot, name, title, grid in bar:
            if animate and sys.stdout.isatty():
                heading = plain(f"{name} in {title}", 40)
                show_trace(heading, grid, 0, partial(_record, bot, grid), ascii=ascii)
            run = run_until_stopped(run_mouse(bot, grid), status=130)
            rows.append(dict(zip(_FIELDS, [name, plain(title), *_figures(run)], strict=True)))
            if run.errors and name not in crashed:
                crashed.add(name)
                tell(f"In {title}, {name} {run.ending}:")
                click.echo("\n".join(map(indented_plain, run.errors.splitlines())), err=True)
    if as_json:
        click.echo(json.dumps(rows, indent=2))
    elif as_csv:
        cells = ([tables.as_text(c) if isinstance(c, str) else c for c in r.values()] for r in rows)
        tables.print_csv(_FIELDS, cells)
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
    names = [f.name if counts[f.name] == 1 else f"{f.parent.name}/{f.name}" for f in files]
    return [
        plain(f"{name} ({names[:n].count(name) + 1})" if name in names[:n] else name)
        for n, name in enumerate(names)
    ]


def _figures(run: "MouseRun") -> list[object]:
    stats, total = run.stats, run.stats.total
    best = (stats.best.distance, stats.best.turns) if stats.best else (None, None)
    solved = stats.best is not None
    return [solved, stats.score, *best, total.distance, total.turns, run.cut_off, run.ending]


def _print_table(rows: Sequence[dict[str, Any]]) -> None:
    figures = ["Best run, half steps", "Turns", "In all, half steps", "Turns"]
    lines = (
        [
            *(row["bot"], row["maze"], "yes" if row["solved"] else "NO"),
            f"{'cut off at ' if row['cut_off'] else ''}{row['score']}",
            *(row[name] for name in (*_FIELDS[4:8], "ending")),
        ]
        for row in rows
    )
    heading = ["Bot", "Maze", "Solved", "Score", *figures, "In the end it"]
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
    from maze_client.tools.mouse_run import run_mouse

    async def watch(tile: int, did: str, notes: Notes) -> None:
        trace.add(tile, 0, did, *notes)
        await hold_back()

    run = await run_mouse(bot, maze, watch)
    trace.ending = f"Score {run.stats.score:g}. It {run.ending}."


def _generated(seed: int | None, mazes: int) -> Iterator[tuple[str, Maze]]:
    factory = course_factory(RaceOptions(micromouse=True, loops=0.2, seed=seed))
    first = factory.next_seed()
    return ((f"seed {each}", factory.maze(each)) for each in range(first, first + mazes))


def _read_all(typed: Iterable[str]) -> Iterator[tuple[str, Maze]]:
    for file in maze_files(typed):
        yield file.name, course_factory(RaceOptions(maze=str(file), micromouse=True)).maze(0)
