"""`maze-lab debug`."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

import click

from maze_client.cli_options import ascii_option
from maze_client.lab.debugging import show_trace
from maze_shared.cli.courses import course_factory
from maze_shared.cli.options import CLICK_SETTINGS, examples, race_options
from maze_shared.cli.run import tell
from maze_shared.errors import CommandError
from maze_shared.mazes.grid import HEADINGS, WALL
from maze_shared.names import plain
from maze_shared.options.race_options import parse_options
from maze_shared.rules.entry import Entry

if TYPE_CHECKING:
    from maze_client.core.trace import Trace

_WAYS = {"N": "north", "E": "east", "S": "south", "W": "west", "U": "undo"}


@click.command(
    context_settings=CLICK_SETTINGS, epilog=examples("maze-lab debug my_bot.py --seed 7 --fog 2")
)
@click.argument("typed", metavar="BOT")
@ascii_option
@race_options
def debug(typed: str, ascii: bool, race: dict[str, object]) -> None:
    """Step through one bot's run. With no terminal, print each step."""
    # asyncio is slow to import.
    from maze_client.bot.adapter import Adapter, Mode
    from maze_client.bot.loader import Bot
    from maze_client.lab.arena import Entrant, run_race

    bot = Bot.parse(typed, Mode(quiet=True, debug=True))
    factory = course_factory(parse_options(race))
    seed = factory.next_seed()
    course = factory.course(seed)
    bot.check_course(course.maze)

    async def record(trace: "Trace", hold_back: Callable[[], Awaitable[None]]) -> None:
        async def watch(entry: Entry, adapter: Adapter, step: str) -> None:
            racer, did = entry.racer, ""
            if step:
                blocked = (
                    step in HEADINGS
                    and racer.maze.kind(racer.maze.beside(racer.tile, step)) == WALL
                )
                did = f"Chose {step}, {_WAYS[step]}{': a wall' if blocked else ''}"
            trace.add(racer.tile, racer.held, did, *adapter.notes())
            if step:
                await hold_back()

        entrant = Entrant(bot.name, bot, watch=watch)
        ended, (failure,) = await run_race([entrant], course.maze, factory.options.rules, seed)
        trace.ending = f"Finished in {ended.entries[1].seq} steps. The best is {course.shortest}."
        if failure:
            trace.ending, trace.traceback = f"{bot.name} {failure}", failure.traceback

    trace = show_trace(
        f"{plain(bot.name, 24)}, seed {seed}", course.maze, factory.options.fog, record, ascii=ascii
    )
    if trace and trace.ending:
        _print_trace(trace)
        if not trace.ending.startswith("Finished in "):
            raise CommandError(trace.ending)
        click.echo(trace.ending)


def _print_trace(trace: "Trace") -> None:
    for number, frame in enumerate(trace.frames, 1):
        click.echo(
            "{} at {},{} {}".format(number, *trace.maze.point(frame.tile), frame.did).rstrip()
        )
        for line in frame.printed.splitlines():
            click.echo(f"    {plain(line)}")
    for line in trace.traceback.splitlines():
        tell(line)
