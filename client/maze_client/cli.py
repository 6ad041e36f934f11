"""The `maze-client` command."""

import asyncio
import getpass
import math
import shlex
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import click

from maze_client.cli_options import ascii_option, joining_options
from maze_client.net.address import Address
from maze_client.net.connection import Connection
from maze_client.net.download import fetch_json
from maze_client.net.identity import kept_looks, name_to_use, player_secret, server_key
from maze_client.net.other_player import become_player
from maze_client.terminal.drawing.invitation import Invitation
from maze_client.terminal.fullscreen import own_terminal, run_fullscreen
from maze_client.terminal.keys import LAYOUTS
from maze_client.terminal.screens.play import PlayScreen
from maze_client.terminal.terminal import Terminal
from maze_client.tools import tables
from maze_shared.cli.options import (
    CLICK_SETTINGS,
    data_option,
    examples,
    flags_for,
    race_options,
    secret_option,
    version_option,
    was_typed,
)
from maze_shared.cli.run import run_command, tell
from maze_shared.errors import BadInput
from maze_shared.names import clean_name, plain
from maze_shared.options.option import flag
from maze_shared.options.race_options import RaceOptions, parse_options
from maze_shared.options.room_options import ROOM_FLAGS, RoomOptions
from maze_shared.options.settings import command_options, guest_options
from maze_shared.protocol.api import ListedRoom
from maze_shared.protocol.limits import VERSION
from maze_shared.protocol.links import http_url, room_link, with_password
from maze_shared.protocol.messages import Hello, Ready

_TILES_WORTH_A_WORD = 250_000  # about a second of work
_CLASHES = {"solo": ("host", "room", "new", "watch"), "new": ("room",), "watch": ("ready",)}


@click.command(
    "maze-client",
    context_settings=CLICK_SETTINGS,
    epilog=examples(
        "maze-client --solo --bots dfs",
        "maze-client --host 192.168.1.20 --name Ada",
        "maze-client --host 192.168.1.20 --watch",
        "maze-client --host wss://maze.example.org --new --size 61x31 --fog 3",
    ),
)
@joining_options
@click.option("--watch", is_flag=True, help="Watch, and do not race.")
@click.option("--new", is_flag=True, help="Make a room of your own on the server, and host it.")
@click.option("--rooms", is_flag=True, help="List the server's rooms, and do not join.")
@click.option("--solo", is_flag=True, help="Play alone or against house bots, with no server.")
@secret_option("--host-key", "The room's key, to start races, kick and watch fog.")
@secret_option(
    "--player", "Race from now on as the player with this link or secret, or 'previous'."
)
@click.option("--ready", is_flag=True, help="Always be ready for the next race.")
@click.option(
    "--keys",
    type=click.Choice(list(LAYOUTS), case_sensitive=False),
    default="qwerty",
    help="With azerty, ZQSD steer and A quits. [qwerty]",
)
@click.option("--bell", is_flag=True, help="Ring at the start, the win and the last seconds.")
@ascii_option
@flags_for(ROOM_FLAGS, "room_settings")
@race_options
@data_option
@version_option
def play(
    host: str,
    name: str | None,
    room: str | None,
    password: str | None,
    ca_file: Path | None,
    watch: bool,
    new: bool,
    rooms: bool,
    solo: bool,
    host_key: str | None,
    player: str | None,
    ready: bool,
    keys: str,
    bell: bool,
    room_settings: dict[str, object],
    ascii: bool,
    race: dict[str, object],
    data: Path | str,
) -> None:
    """Race through a maze, or watch. The race options are for --solo and --new."""
    _check_usage([*race, *room_settings], own_room=solo or new)
    interface = _Interface(ascii, keys, ready, bell)
    address = Address.parse("localhost" if solo else host, ca_file).in_room(room)
    password = password or address.password
    if rooms and not solo:
        _print_rooms(address, password)
        return
    key = "solo" if solo else server_key(address)
    if player:
        become_player(key, player, None if solo else address, password)
    hello = Hello(VERSION, "watcher" if watch else "racer", name_to_use(name))
    hello.secret, (hello.colour, hello.character) = player_secret(key), kept_looks()
    if solo:
        hello.name = clean_name(hello.name or _login())  # it stays on this machine
        options = command_options(race, room_settings | {"chat": False})
        asyncio.run(_play_alone(*options, hello, data, interface))
        return
    hello.password, hello.host_key = password, None if new else host_key
    if new:
        parse_options(race)
        address, hello.settings = replace(address, room=None), race | room_settings
        guest_options(hello.settings)  # a mistake is told before connecting, and by its flag
    connection = Connection(address, hello)
    connection.always_ready = ready and not watch
    connection.outlasts_server = True
    join = f"maze-client --host {shlex.quote(address.typed)}"
    if password:
        join += " --password …"
    asyncio.run(_play_online(connection, join, password, interface))


class _Interface(NamedTuple):
    ascii: bool
    layout: str
    always_ready: bool
    bell: bool

    def terminal(self) -> Terminal:
        return own_terminal(ascii=self.ascii, layout=self.layout)

    async def play(
        self, terminal: Terminal, connection: Connection, invitation: Invitation | None
    ) -> None:
        screen = PlayScreen(connection, terminal, invitation, bell=self.bell)
        await run_fullscreen(terminal, screen, connection.lost())
        if line := screen.line_to_share:
            click.echo(plain(line, 2000))


def _print_rooms(address: Address, password: str | None) -> None:
    rows = (
        [room.code, room.racers, room.phase, room.description]
        for room in fetch_json(address, "/api/rooms", list[ListedRoom], password)
    )
    tables.print_table(["Room", "Racers", "Phase", "Next race"], rows, "<><<")


def _check_usage(race: Iterable[str], *, own_room: bool) -> None:
    for name, others in _CLASHES.items():
        for other in others:
            if was_typed(name) and was_typed(other):
                raise BadInput(f"{flag(name)} and {flag(other)} do not go together: drop one")
    for name in race:
        if was_typed(name) and not own_room:
            raise BadInput(f"{flag(name)} is the host's to choose: add --new or --solo")


def _login() -> str | None:
    with suppress(KeyError, OSError):
        return getpass.getuser()
    return None


async def _play_online(
    connection: Connection, join: str, password: str | None, interface: _Interface
) -> None:
    terminal = interface.terminal()
    async with connection:
        welcome = connection.state.welcome
        assert welcome
        if connection.server.room:
            join += f" --room {shlex.quote(welcome.room)}"
        if welcome.host_key:
            click.echo(f"Friends join with: {join}\nYour host key: {welcome.host_key}")
        link = welcome.link or room_link(http_url(connection.server.url), welcome.room)
        invitation = Invitation(
            welcome.room if connection.server.room else None,
            join,
            link,
            with_password(link, password),
        )
        await interface.play(terminal, connection, invitation)
        connection.keep_seat = terminal.interrupted
        if (own := connection.state.own) and own.player and not name_to_use(None):
            name_to_use(own.name)  # the server made it up


async def _play_alone(
    options: RaceOptions, room: RoomOptions, hello: Hello, data: Path | str, interface: _Interface
) -> None:
    from maze_client.solo import own_server  # a client that joins starts faster without these
    from maze_shared.cli.first_course import first_course
    from maze_shared.store.store import Store

    if math.prod(options.size) > _TILES_WORTH_A_WORD:
        tell("Making the maze...")
    factory, course = first_course(options, Store(data), hello.name or "")
    terminal = interface.terminal()
    if factory.file:
        tell(factory.summary(course.maze, 0))
    async with (
        own_server(factory, course, data, hello, room) as address,
        Connection(address, hello) as connection,
    ):
        connection.send(Ready(True, "always" if interface.always_ready else None))
        await interface.play(terminal, connection, None)


def main() -> None:
    run_command(play)
