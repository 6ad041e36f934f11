"""`maze-lab debug`."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from maze_client.cli_options import ascii_option, sandbox_options
from maze_client.tools.debugging import show_trace
from maze_shared.bots.failure import BotFailure, Late
from maze_shared.bots.stuck import choice_in_words, how_stuck, point_in_words
from maze_shared.cli.courses import course_factory
from maze_shared.cli.options import command, race_options
from maze_shared.cli.run import tell_traceback
from maze_shared.errors import BadInput, CommandError
from maze_shared.mazes.grid import Maze
from maze_shared.names import indented_plain, plain
from maze_shared.options.race_options import parse_options
from maze_shared.replays.replay import parse_replay, read_replay_file
from maze_shared.rules.entry import Entry
from maze_shared.rules.mode import Rules

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from maze_client.bot.loader import Bot
    from maze_client.core.trace import Trace

_STUCK_STEPS_SHOWN = 10


class _Setting(NamedTuple):
    """Where the bot runs."""

    title: str
    maze: Maze
    shortest: int
    rules: Rules
    seed: int


@command("debug", "maze-lab debug my_bot.py --seed 7 --fog 2", grouped=True)
@click.argument("typed", metavar="BOT")
@click.option("--replay", type=Path, metavar="FILE", help="Run in its maze, with its fog.")
@sandbox_options
@ascii_option
@race_options
def debug(
    typed: str,
    replay: Path | None,
    sandbox: bool,
    student: str | None,
    ascii: bool,
    race: dict[str, object],
) -> None:
    """Step through one bot's run. With no terminal, print each step."""
    # asyncio is slow to import.
    from maze_client.bot.adapter import RunMode
    from maze_client.bot.loader import one_bot

    def fresh_bot() -> "AbstractContextManager[Bot]":
        """A hand-in is a copy, so it is read again for each run, in case it has been edited."""
        return one_bot(typed, RunMode(quiet=True, debug=True), sandbox=sandbox, student=student)

    setting = _from_a_replay(replay, race) if replay else _from_options(race)
    with fresh_bot() as bot:
        if bot.hand_in and bot.hand_in.is_other_work:
            raise BadInput(f"{bot.name} is a search, and not a bot: watch it at /lab/search")
        bot.check_course(setting.maze)
        _debug(bot.name, fresh_bot, setting, ascii=ascii)


def _from_options(race: dict[str, object]) -> _Setting:
    factory = course_factory(parse_options(race))
    seed = factory.next_seed()
    course = factory.course(seed)
    return _Setting(f"seed {seed}", course.maze, course.shortest, factory.options.rules, seed)


def _from_a_replay(path: Path, race: dict[str, object]) -> _Setting:
    """The seed is then only that of the bot's own randomness."""
    if race.keys() - {"seed"}:
        raise BadInput(
            "--replay gives the maze and its rules: of the race options, keep only --seed"
        )
    data = read_replay_file(path)
    try:
        replay = parse_replay(data)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
    if not replay.goals:
        raise BadInput(f"{path} is of a race with no goal, in which no bot can run alone")
    seed = parse_options(race).seed or 0
    return _Setting(plain(path.name, 24), replay.maze(), replay.shortest, replay.rules, seed)


def _debug(
    name: str,
    fresh_bot: Callable[[], "AbstractContextManager[Bot]"],
    setting: _Setting,
    *,
    ascii: bool,
) -> None:
    from maze_client.bot.adapter import Adapter
    from maze_client.tools.arena import ArenaBot, run_race

    maze = setting.maze
    steps: list[str] = []
    failure: BotFailure | None = None

    async def record(trace: "Trace", hold_back: Callable[[], Awaitable[None]]) -> None:
        nonlocal failure

        async def watch(entry: Entry, adapter: Adapter, step: str) -> None:
            racer = entry.racer
            did = choice_in_words(maze, racer.tile, step)
            trace.add(racer.tile, racer.held, did, *adapter.notes())
            if step:
                steps.append(step)
                await hold_back()

        with fresh_bot() as edited:
            alone = [ArenaBot(name, edited, watch=watch)]
            ended, (failure,) = await run_race(alone, maze, setting.rules, setting.seed)
        if failure:
            trace.ending = f"{name} {failure}"
            trace.traceback = failure.traceback
        else:
            taken = ended.entries[1].seq
            trace.ending = f"Finished in {taken} steps. The best is {setting.shortest}."

    title = f"{plain(name, 24)}, {setting.title}"
    trace = show_trace(title, maze, setting.rules.fog, record, ascii=ascii)
    if not trace or not trace.ending:  # it was shown on the screen
        return
    stuck = how_stuck(maze, "".join(steps)) if isinstance(failure, Late) else None
    _print_trace(trace, stuck.since + _STUCK_STEPS_SHOWN if stuck else None)
    if failure:
        raise CommandError(trace.ending)
    click.echo(trace.ending)


def _print_trace(trace: "Trace", most: int | None) -> None:
    for number, frame in enumerate(trace.frames[:most], 1):
        click.echo(f"{number} at {point_in_words(trace.maze, frame.tile)} {frame.did}".rstrip())
        for line in frame.printed.splitlines():
            click.echo(f"    {indented_plain(line)}")
    if most and most < len(trace.frames):
        click.echo(f"... and so on, to step {len(trace.frames)}")
    tell_traceback(trace.traceback)
