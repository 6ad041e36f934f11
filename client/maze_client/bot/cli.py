"""The `maze-bot` command."""

import asyncio
from dataclasses import replace
from itertools import count
from pathlib import Path

import click

from maze_client.address import Address
from maze_client.bot.bots import Bot, show_traceback
from maze_client.bot.brain import BotFailure
from maze_client.bot.python_brain import PythonBrain
from maze_client.bot.racing import Racing
from maze_client.connection import Link
from maze_client.flags import joining_options
from maze_client.seat_file import SeatFile
from maze_client.words import ordinal, race_time
from maze_shared import command
from maze_shared.names import clean_name
from maze_shared.problems import BadInput, Problem
from maze_shared.protocol.limits import VERSION
from maze_shared.protocol.messages import Hello, Results


@click.command(
    "maze-bot",
    context_settings=command.SETTINGS,
    epilog=command.examples(
        "maze-bot floodfill",
        "maze-bot my_bot.py --host 192.168.1.20 --name Ada --races 5",
        'maze-bot "mms:./a.out"',
    ),
)
@click.argument("bot")
@joining_options
@click.option("--races", type=click.IntRange(1), metavar="N", help="Stop after N. [never]")
@command.version_option
def enter(
    bot: str,
    host: str,
    name: str | None,
    room: str | None,
    password: str | None,
    ca_file: Path | None,
    races: int | None,
) -> None:
    """Race BOT on a server: astar, dfs, floodfill, wall-follower, a Python file or mms:COMMAND."""
    entrant = Bot.parse(bot, quiet=False)
    address = Address.parse(host, ca_file)
    address = replace(address, room=room or address.room)
    hello = Hello(VERSION, "racer", clean_name(name or entrant.name), password, bot=True)
    link = Link(address, hello, SeatFile(address.url, hello.name))
    command.run_until_stopped(_enter(entrant, link, races), status=0)


async def _enter(bot: Bot, link: Link, races: int | None) -> None:
    await _check_it_loads(bot)
    async with link:
        racing = asyncio.create_task(_race(bot, link, races))
        lost = asyncio.create_task(link.lost())
        try:
            done, _ = await asyncio.wait([racing, lost], return_when=asyncio.FIRST_COMPLETED)
            (racing if racing in done else lost).result()
        except BotFailure as failure:
            show_traceback(failure)
            raise Problem(f"{bot.name} {failure}") from None
        finally:
            racing.cancel()
            lost.cancel()
            await asyncio.gather(racing, lost, return_exceptions=True)


async def _check_it_loads(bot: Bot) -> None:
    """A slip in the file should show at once, not when a race starts."""
    if isinstance(brain := bot.new_brain(), PythonBrain):
        try:
            await brain.load(0)
        except BotFailure as failure:
            show_traceback(failure)
            raise BadInput(f"{bot.name} {failure}") from None
        finally:
            await brain.stop()


async def _race(bot: Bot, link: Link, races: int | None) -> None:
    welcome = link.state.welcome
    command.tell(f"{welcome and welcome.name} is in, and ready.")
    racing = Racing(bot, link)
    for _ in range(races) if races else count():
        click.echo(_outcome(await racing.race(), link.state.id))


def _outcome(results: Results | None, id: int | None) -> str:
    own = next((row for row in results.standings if row.id == id), None) if results else None
    if not results or not own:
        return "The race ended while the link was down."
    how = "did not finish"
    if own.place and own.time_ms is not None:
        how = f"{ordinal(own.place)} of {len(results.standings)} in {race_time(own.time_ms)} s"
    replay = f", replay {results.replay}" if results.replay else ""
    return f"Race {results.race}: {how}, {own.moves} moves (shortest {results.shortest}){replay}"


def main() -> None:
    command.run(enter)
