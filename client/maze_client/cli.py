"""The `maze-client` command."""

import asyncio
import getpass
import math
import shlex
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import click

from maze_client.address import Address
from maze_client.connection import Link
from maze_client.flags import ascii_option, joining_options
from maze_client.seat_file import SeatFile
from maze_client.ui.game import Game
from maze_client.ui.stage import Stage
from maze_shared import command
from maze_shared.guests import guest_settings
from maze_shared.mazes.plan import Plan
from maze_shared.names import clean_name
from maze_shared.options import flag, parse_options
from maze_shared.problems import BadInput
from maze_shared.protocol.limits import VERSION
from maze_shared.protocol.messages import Hello, Ready

_TILES_WORTH_A_WORD = 250_000  # about a second of work
_CLASHES = {"solo": ("host", "room", "new", "watch"), "new": ("room",), "watch": ("ready",)}


@click.command(
    "maze-client",
    context_settings=command.SETTINGS,
    epilog=command.examples(
        "maze-client --solo --bots dfs",
        "maze-client --host 192.168.1.20 --name Ada",
        "maze-client --host 192.168.1.20 --watch",
        "maze-client --host wss://maze.example.org --new --size 61x31 --fog 3",
    ),
)
@joining_options
@click.option("--watch", is_flag=True, help="Watch, and do not race.")
@click.option("--new", is_flag=True, help="Make a room of your own on the server, and host it.")
@click.option("--solo", is_flag=True, help="Play alone or against house bots, with no server.")
@command.secret_option("--host-key", "The room's key, to start races, kick and watch fog.")
@click.option("--ready", is_flag=True, help="Always be ready for the next race.")
@ascii_option
@command.race_options
@command.data_option
@command.version_option
def play(
    host: str,
    name: str | None,
    room: str | None,
    password: str | None,
    ca_file: Path | None,
    watch: bool,
    new: bool,
    solo: bool,
    host_key: str | None,
    ready: bool,
    ascii: bool,
    race: dict[str, object],
    data: Path,
) -> None:
    """Race through a maze, or watch. The race options are for --solo and --new."""
    _check_usage(race, own_room=solo or new)
    hello = Hello(VERSION, "watcher" if watch else "racer", clean_name(name or _login()))
    if solo:
        plan = Plan.of(parse_options(race))
        asyncio.run(_play_alone(plan, hello, data, ascii=ascii, ready=ready))
        return
    address = Address.parse(host, ca_file)
    address = replace(address, room=None if new else room or address.room)
    hello.password, hello.host_key = password, None if new else host_key
    hello.settings = guest_settings(race) if new else None
    link = Link(address, hello, None if watch else SeatFile(address.url, hello.name))
    stage = Stage(ascii=ascii)
    join = f"maze-client --host {shlex.quote(address.typed)}" + " --password …" * bool(password)
    asyncio.run(_play_online(stage, link, join, ready=ready))


def _check_usage(race: dict[str, object], *, own_room: bool) -> None:
    for name, others in _CLASHES.items():
        for other in others:
            if command.was_typed(name) and command.was_typed(other):
                raise BadInput(f"{flag(name)} and {flag(other)} do not go together: drop one")
    for name in race:
        if command.was_typed(name) and not own_room:
            raise BadInput(f"{flag(name)} is the host's to choose: add --new or --solo")


def _login() -> str | None:
    with suppress(KeyError, OSError):
        return getpass.getuser()
    return None


async def _play_online(stage: Stage, link: Link, join: str, *, ready: bool) -> None:
    async with link:
        welcome = link.state.welcome
        assert welcome
        if link.server.room:
            join += f" --room {shlex.quote(welcome.room)}"
        if welcome.host_key:
            click.echo(f"Friends join with: {join}\nYour host key: {welcome.host_key}")
        game = Game(link, stage, join if link.server.room else None, always_ready=ready)
        await stage.show(game, link.lost())
        link.keep_seat = stage.signalled


async def _play_alone(plan: Plan, hello: Hello, data: Path, *, ascii: bool, ready: bool) -> None:
    from maze_client.solo import own_server  # a client that joins starts faster without it

    if math.prod(plan.size) > _TILES_WORTH_A_WORD:
        command.tell("Making the maze...")
    seed = plan.next_seed()
    course = plan.course(seed)
    stage = Stage(ascii=ascii)
    if plan.drawing:
        command.tell(plan.account(course.maze, seed))
    async with own_server(plan, course, data, hello) as address, Link(address, hello) as link:
        link.send(Ready(True))
        await stage.show(Game(link, stage, None, always_ready=ready), link.lost())


def main() -> None:
    command.run(play)
