"""What every way into a room shares: the `hello`, the invitation, and the screen until it ends."""

import shlex
from dataclasses import replace
from urllib.parse import urlsplit

from maze_client.net.address import Address
from maze_client.net.connection import Connection
from maze_client.net.memory import Memory, RecentReplay
from maze_client.terminal.drawing.invitation import Invitation
from maze_client.terminal.screens.play import PlayScreen
from maze_client.terminal.screens.room_keys import Visit
from maze_shared.options.daily import today
from maze_shared.protocol.limits import VERSION
from maze_shared.protocol.links import (
    MAIN_ROOM,
    http_url,
    room_link,
    ssh_command,
    with_password,
)
from maze_shared.protocol.messages import Hello


def hello_from(memory: Memory, secret: str | None, *, watches: bool = False) -> Hello:
    hello = Hello(VERSION, "watcher" if watches else "racer", memory.name(), secret=secret)
    hello.colour, hello.character = memory.looks()
    return hello


def invitation_to(connection: Connection) -> Invitation:
    """By an address that others can reach, even if this client came by loopback."""
    welcome = connection.state.welcome
    assert welcome
    password = connection.password
    link = welcome.link or room_link(http_url(connection.server.url), welcome.room)
    server = replace(Address.parse(link), room=None) if welcome.link else connection.server
    code = None if welcome.room == MAIN_ROOM else welcome.room
    command = f"maze-client --host {shlex.quote(server.typed)}"
    command += f" --room {shlex.quote(code)}" if code else ""
    command += " --password …" if password else ""
    host = urlsplit(server.url).hostname or ""
    by_ssh = ssh_command(host, welcome.ssh_port, code) if welcome.ssh_port else None
    return Invitation(code, command, by_ssh, link, with_password(link, password))


async def play(visit: Visit, *, server: str = "", folder: str = "") -> str | None:
    """Return a result to share, if there is one. Replays are found again at one of those places."""

    def keep_replay(id: str, words: str) -> None:
        if server or folder:
            visit.memory.keep_replay(RecentReplay(id, words, today(), server, folder))

    screen = PlayScreen(visit, keep_replay)
    try:
        await visit.terminal.show(screen, visit.connection.lost())
    finally:
        visit.connection.keep_seat = visit.terminal.interrupted
        is_daily = visit.connection.state.lobby.settings.get("daily")
        if server and visit.invitation and visit.invitation.code and not is_daily:
            visit.memory.keep_room(server, visit.invitation.code)
    return screen.line_to_share
