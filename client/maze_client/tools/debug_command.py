"""`maze-lab debug`."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

import click

from maze_client.cli_options import ascii_option, sandbox_options
from maze_client.tools.debugging import show_trace
from maze_shared.bots.stuck import choice_in_words, how_stuck
from maze_shared.cli.courses import course_factory
from maze_shared.cli.options import CLICK_SETTINGS, examples, race_options
from maze_shared.errors import BadInput, CommandError
from maze_shared.names import indented_plain, plain
from maze_shared.options.race_options import parse_options
from maze_shared.rules.entry import Entry

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from maze_client.bot.loader import Bot
    from maze_client.core.trace import Trace

_STUCK_STEPS_SHOWN = 10


@click.command(
    context_settings=CLICK_SETTINGS, epilog=examples("maze-lab debug my_bot.py --seed 7 --fog 2")
)
@click.argument("typed", metavar="BOT")
@sandbox_options
@ascii_option
@race_options
def debug(
    typed: str, sandbox: bool, student: str | None, ascii: bool, race: dict[str, object]
) -> None:
    """Step through one bot's run. With no terminal, print each step."""
    # asyncio is slow to import.
    from maze_client.bot.adapter import RunMode
    from maze_client.bot.loader import one_bot

    def fresh_bot() -> "AbstractContextManager[Bot]":
        """A hand-in is a copy, so it is read again for each run, in case it has been edited."""
        return one_bot(typed, RunMode(quiet=True, debug=True), sandbox=sandbox, student=student)

    with fresh_bot() as bot:
        if bot.hand_in and bot.hand_in.is_a_search:
            raise BadInput(f"{bot.name} is a search, and not a bot: watch it at /lab/search")
        _debug(bot, fresh_bot, race, ascii=ascii)


def _debug(
    bot: "Bot",
    fresh_bot: Callable[[], "AbstractContextManager[Bot]"],
    race: dict[str, object],
    *,
    ascii: bool,
) -> None:
    from maze_client.bot.adapter import Adapter
    from maze_client.tools.arena import ArenaBot, run_race

    factory = course_factory(parse_options(race))
    seed = factory.next_seed()
    course = factory.course(seed)
    bot.check_course(course.maze)
    steps: list[str] = []

    async def record(trace: "Trace", hold_back: Callable[[], Awaitable[None]]) -> None:
        async def watch(entry: Entry, adapter: Adapter, step: str) -> None:
            racer = entry.racer
            did = choice_in_words(racer.maze, racer.tile, step)
            trace.add(racer.tile, racer.held, did, *adapter.notes())
            if step:
                steps.append(step)
                await hold_back()

        with fresh_bot() as edited:
            alone = [ArenaBot(bot.name, edited, watch=watch)]
            ended, (failure,) = await run_race(alone, course.maze, factory.options.rules, seed)
        trace.ending = f"Finished in {ended.entries[1].seq} steps. The best is {course.shortest}."
        if failure:
            trace.ending, trace.traceback = f"{bot.name} {failure}", failure.traceback

    trace = show_trace(
        f"{plain(bot.name, 24)}, seed {seed}", course.maze, factory.options.fog, record, ascii=ascii
    )
    if trace and trace.ending:
        stuck = how_stuck(course.maze, "".join(steps))
        late = stuck and "did not arrive" in trace.ending
        _print_trace(trace, stuck.since + _STUCK_STEPS_SHOWN if stuck and late else None)
        if not trace.ending.startswith("Finished in "):
            raise CommandError(trace.ending)
        click.echo(trace.ending)


def _print_trace(trace: "Trace", most: int | None) -> None:
    for number, frame in enumerate(trace.frames[:most], 1):
        click.echo(
            "{} at {},{} {}".format(number, *trace.maze.point(frame.tile), frame.did).rstrip()
        )
        for line in frame.printed.splitlines():
            click.echo(f"    {indented_plain(line)}")
    if most and most < len(trace.frames):
        click.echo(f"... and so on, to step {len(trace.frames)}")
    for line in trace.traceback.splitlines():
        click.echo(indented_plain(line), err=True)
