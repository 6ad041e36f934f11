"""The `maze-bot` command."""

import asyncio
from itertools import count
from pathlib import Path

import click

from maze_client.bot.adapter import RunMode
from maze_client.bot.loader import Bot, one_bot
from maze_client.bot.online import OnlineBot
from maze_client.cli_options import joining_options, sandbox_options
from maze_client.net.address import Address
from maze_client.net.connection import Connection
from maze_client.net.identity import player_secret, secret_in, server_key
from maze_shared.bots.failure import BotFailure
from maze_shared.cli.help import heading
from maze_shared.cli.options import command, secret_option, version_option
from maze_shared.cli.run import run_command, tell, tell_traceback
from maze_shared.cli.signals import run_until_stopped
from maze_shared.errors import BadInput, CommandError
from maze_shared.formatting import ordinal, race_time
from maze_shared.mazes.grid import Maze
from maze_shared.names import clean_name
from maze_shared.protocol.limits import VERSION
from maze_shared.protocol.messages import Hello, Results


@command(
    "maze-bot",
    "maze-bot floodfill",
    "maze-bot my_bot.py --host 192.168.1.20 --name Ada --races 5",
    'maze-bot "mms:./a.out"',
    grouped=True,
)
@click.argument("bot")
@heading("To join a race")
@joining_options
@click.option("--races", type=click.IntRange(1), metavar="N", help="Stop after N. [never]")
@secret_option("--player", "Race as the bot of this secret, or of this player's link.")
@heading("To run a student's file")
@sandbox_options
@version_option
def enter(
    bot: str,
    host: str,
    name: str | None,
    room: str | None,
    password: str | None,
    ca_file: Path | None,
    races: int | None,
    player: str | None,
    sandbox: bool,
    student: str | None,
) -> None:
    """Race BOT on a server.

    BOT is astar, dfs, floodfill, planner, wall-follower, a Python file or mms:COMMAND.
    """
    address = Address.parse(host, ca_file).in_room(room)
    password = password or address.password
    with one_bot(bot, RunMode(), sandbox=sandbox, student=student) as chosen:
        hello = Hello(VERSION, "racer", clean_name(name or chosen.name), password, bot=True)
        own = f"bot {hello.name} at {server_key(address)}"
        hello.secret = secret_in(player) if player else player_secret(own)
        run_until_stopped(_enter(chosen, Connection(address, hello), races), status=0)


async def _enter(bot: Bot, connection: Connection, races: int | None) -> None:
    await _check_it_loads(bot)
    async with connection:
        racing = asyncio.create_task(_race(bot, connection, races))
        lost = asyncio.create_task(connection.lost())
        try:
            done, _ = await asyncio.wait([racing, lost], return_when=asyncio.FIRST_COMPLETED)
            (racing if racing in done else lost).result()
        except BotFailure as failure:
            tell_traceback(failure.traceback)
            raise CommandError(f"{bot.name} {failure}") from None
        finally:
            racing.cancel()
            lost.cancel()
            await asyncio.gather(racing, lost, return_exceptions=True)


async def _check_it_loads(bot: Bot) -> None:
    """A slip in the file should show at once, not when a race starts."""
    if bot.kind in ("python", "hand-in"):
        adapter = bot.new_adapter()
        try:
            await adapter.start(Maze(2, 1, bytes(2), 0, frozenset([1])), 0, 0)
        except BotFailure as failure:
            tell_traceback(failure.traceback)
            raise BadInput(f"{bot.name} {failure}") from None
        finally:
            await adapter.stop()


async def _race(bot: Bot, connection: Connection, races: int | None) -> None:
    welcome = connection.state.welcome
    tell(f"{welcome and welcome.name} is in, and ready.")
    racing = OnlineBot(bot, connection)
    for _ in range(races) if races else count():
        click.echo(_outcome(await racing.race(), connection.state.id))


def _outcome(results: Results | None, id: int | None) -> str:
    own = next((row for row in results.standings if row.id == id), None) if results else None
    if not results or not own:
        return "The race ended while the link was down."
    how = "did not finish"
    if own.place and own.time_ms is not None:
        how = f"{ordinal(own.place)} of {len(results.standings)} in {race_time(own.time_ms)} s"
    replay = f", replay {results.replay}" if results.replay else ""
    if own.place and own.score is not None:
        how = f"{ordinal(own.place)} of {len(results.standings)} with a score of {own.score}"
        return f"Race {results.race}: {how}{replay}"
    taken = f"{own.moves} moves" if own.steps is None else f"{own.steps} steps"
    if own.rating is not None:
        how += f", rating {own.rating} ({own.rating_change:+})"
    return f"Race {results.race}: {how}, {taken} (shortest {results.shortest}){replay}"


def main() -> None:
    run_command(enter)
