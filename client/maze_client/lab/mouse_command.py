"""`maze-lab mouse`."""

import json
import sys
from collections.abc import Awaitable, Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from maze_client.cli_options import ascii_option
from maze_client.lab import tables
from maze_client.lab.debugging import show_trace
from maze_shared.cli.courses import course_factory
from maze_shared.cli.options import CLICK_SETTINGS, examples, was_typed
from maze_shared.cli.signals import run_until_stopped
from maze_shared.errors import BadInput, CommandError
from maze_shared.mazes.grid import Maze
from maze_shared.names import plain
from maze_shared.options.race_options import RaceOptions

if TYPE_CHECKING:
    from maze_client.bot.mms_stats import Stats
    from maze_client.core.trace import Trace

_FIELDS = (
    "bot",
    "maze",
    "solved",
    "score",
    "best_run_distance",
    "best_run_turns",
    "total_distance",
    "total_turns",
)


@click.command(
    context_settings=CLICK_SETTINGS,
    epilog=examples(
        'maze-lab mouse "mms:./a.out" --maze contest-mazes/',
        'maze-lab mouse "mms:python3 Main.py" --animate',
    ),
)
@click.argument("bots", metavar="mms:COMMAND...", nargs=-1, required=True)
@click.option(
    "--maze",
    "files",
    multiple=True,
    metavar="FILE|FOLDER",
    help="May be repeated. [generated mazes]",
)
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
    files: tuple[str, ...],
    races: int,
    seed: int | None,
    animate: bool,
    ascii: bool,
    as_json: bool,
    as_csv: bool,
) -> None:
    """Score micromouse programs by the mms simulator's rules. Exits 1 if a maze is not solved."""
    from maze_client.bot.loader import mms_command  # asyncio is slow to import
    from maze_client.lab.mouse_run import run_mouse

    tables.check_one_format(as_json, as_csv)
    if not all(bot.startswith("mms:") for bot in bots):
        raise BadInput('a mouse is given as mms:COMMAND, as in "mms:./a.out"')
    if files and (was_typed("races") or was_typed("seed")):
        raise BadInput("--races and --seed are for generated mazes: drop them, or --maze")
    names = [mms_command(bot)[1].name for bot in bots]
    mazes = list(_read_all(files) if files else _generated(seed, races))
    rows, endings = [], []
    for bot, name in zip(bots, names, strict=True):
        for title, maze in mazes:
            if animate and sys.stdout.isatty():
                show_trace(
                    plain(f"{name} in {title}", 40),
                    maze,
                    0,
                    partial(_record, bot, maze),
                    ascii=ascii,
                )
            stats, ending = run_until_stopped(run_mouse(bot, maze), status=130)
            rows.append([plain(name), plain(title), *_figures(stats)])
            endings.append(ending)
    if as_json:
        click.echo(json.dumps([dict(zip(_FIELDS, row, strict=True)) for row in rows], indent=2))
    elif as_csv:
        tables.print_csv(
            _FIELDS, ([tables.as_text(c) if isinstance(c, str) else c for c in row] for row in rows)
        )
    else:
        figures = ["Score", "Best run", "Its turns", "In all", "All turns"]
        heading = ["Bot", "Maze", "Solved", *figures, "In the end it"]
        cells = (
            [*row[:2], "yes" if row[2] else "NO", *row[3:], end]
            for row, end in zip(rows, endings, strict=True)
        )
        tables.print_table(heading, cells, "<<<>>>>><")
    if unsolved := [(row, end) for row, end in zip(rows, endings, strict=True) if not row[2]]:
        row, ending = unsolved[0]
        raise CommandError(
            f"{len(unsolved)} of {len(rows)} not solved. In {row[1]}, {row[0]} {ending}"
        )


def _figures(stats: "Stats") -> list[object]:
    best = (stats.best.distance, stats.best.turns) if stats.best else (None, None)
    return [stats.best is not None, stats.score, *best, stats.total.distance, stats.total.turns]


async def _record(
    bot: str, maze: Maze, trace: "Trace", hold_back: Callable[[], Awaitable[None]]
) -> None:
    from maze_client.bot.adapter import Notes
    from maze_client.lab.mouse_run import run_mouse

    async def watch(tile: int, did: str, notes: Notes) -> None:
        trace.add(tile, 0, did, *notes)
        await hold_back()

    stats, ending = await run_mouse(bot, maze, watch)
    trace.ending = f"Score {stats.score:g}. It {ending}."


def _generated(seed: int | None, count: int) -> Iterator[tuple[str, Maze]]:
    factory = course_factory(RaceOptions(micromouse=True, loops=0.2, seed=seed))
    first = factory.next_seed()
    return ((f"seed {each}", factory.maze(each)) for each in range(first, first + count))


def _read_all(typed: Iterable[str]) -> Iterator[tuple[str, Maze]]:
    for path in map(Path, typed):
        files = [path]
        if path.is_dir():
            files = sorted(
                each for each in path.iterdir() if each.is_file() and not _is_about_the_folder(each)
            )
        if not files:
            raise BadInput(f"{path} has no maze files")
        for file in files:
            factory = course_factory(RaceOptions(maze=str(file), micromouse=True))
            yield file.name, factory.maze(0)


def _is_about_the_folder(file: Path) -> bool:
    return file.name.lower().startswith((".", "readme", "licen")) or file.suffix in (".md", ".tsv")
