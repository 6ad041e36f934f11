"""The games that a command line can ask for: on a server, or alone."""

import getpass
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from maze_client.cli_options import Preferences
from maze_client.net.address import Address
from maze_client.net.connection import Connection
from maze_client.net.identity import SOLO_KEY, player_secret
from maze_client.net.memory import Memory
from maze_client.terminal.fullscreen import run_fullscreen
from maze_client.terminal.screens.room_keys import Visit
from maze_client.terminal.terminal import Terminal
from maze_client.terminal.visiting import hello_from, invitation_to, play
from maze_shared.names import clean_name
from maze_shared.protocol.messages import Hello, Ready

if TYPE_CHECKING:
    from maze_server.config import Config


def name_alone(memory: Memory) -> str:
    """The login name will do, since it stays on this machine."""
    with suppress(KeyError, OSError):
        return clean_name(memory.name() or getpass.getuser())
    return clean_name(None)


def replay_folder(data: Path | str) -> str:
    """Where the home screen finds a replay again, from whichever folder it is opened."""
    return str(data.absolute()) if isinstance(data, Path) else ""


async def play_alone(
    terminal: Terminal,
    memory: Memory,
    preferences: Preferences,
    config: "Config",
    leaving: Literal["quit", "leave"] = "quit",
) -> str | None:
    """Return a result to share, if there is one."""
    from maze_client.own_server import server_alone  # a client that joins starts faster without it

    hello = hello_from(memory, player_secret(SOLO_KEY))
    hello.name = name_alone(memory)
    async with server_alone(config, hello) as address, Connection(address, hello) as connection:
        connection.send(Ready(True, "always" if preferences.always_ready else None))
        visit = Visit(connection, terminal, memory, None, preferences.bell, leaving)
        return await play(visit, folder=replay_folder(config.data))


async def play_online(
    terminal: Terminal, memory: Memory, preferences: Preferences, address: Address, hello: Hello
) -> str | None:
    """It connects before it takes the terminal over, so that a refusal is one plain line."""
    connection = Connection(address, hello)
    connection.always_ready = preferences.always_ready and hello.role == "racer"
    connection.outlasts_server = True
    async with connection:
        memory.keep_server(address.typed)
        invitation = invitation_to(connection)
        welcome = connection.state.welcome
        assert welcome
        if not welcome.twin:  # or else the next game would give this name to the first seat
            memory.keep_name(hello.name)
        if welcome.host_key:
            click.echo(f"Friends join with: {invitation.command}")
            click.echo(f"Your host key: {welcome.host_key}")
        visit = Visit(connection, terminal, memory, invitation, preferences.bell)
        return await run_fullscreen(terminal, play(visit, server=address.typed))
