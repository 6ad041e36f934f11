"""One visit: from what ssh asked for, through the game, to the last line that it is told."""

import asyncio
import logging
import re
import secrets
from collections.abc import Callable
from contextlib import AsyncExitStack

import asyncssh

from maze_client.net.address import Address
from maze_client.net.api import Api
from maze_client.net.connection import Connection
from maze_client.net.memory import Memory
from maze_client.ssh.door import Door
from maze_client.ssh.remote import Channel, RemoteInput, remote_terminal
from maze_client.terminal.screens.prompts import Cancelled, ask, with_password
from maze_client.terminal.screens.room_keys import Visit
from maze_client.terminal.terminal import Terminal
from maze_client.terminal.visiting import hello_from, invitation_to, play
from maze_shared.errors import CommandError
from maze_shared.names import made_up_name, plain
from maze_shared.protocol.api import Known
from maze_shared.protocol.links import room_code

log = logging.getLogger("maze")

_COMMAND = re.compile(
    r"(?P<watch>watch\b)? *(?P<room>[A-Za-z0-9][A-Za-z0-9-]{3,11})?", re.IGNORECASE
)
_ONLY_THE_GAME = "This is only a game. After the host, give nothing, 'watch', or a room's code."
_NEEDS_A_TERMINAL = "The game needs a terminal: run ssh in one, with -t and no TERM=dumb."
_FULL = "The game has all the ssh visitors that it can take, in all or from you. Try again soon."
_STOPPED = "The server has stopped. If it is back within 15 minutes, so is your seat. Run: {}"
_MOST_UNREAD_BYTES = 65_536  # past this, frames are left out until the visitor reads again
_HANG_UP_SECONDS = 5


class Session(asyncssh.SSHServerSession[bytes]):
    """`secret` is None for a guest."""

    def __init__(
        self,
        door: Door,
        connection: asyncssh.SSHServerConnection,
        secret: str | None,
        on_start: Callable[[], None],
    ) -> None:
        self._door = door
        self._connection = connection
        self._address: str = connection.get_extra_info("peername")[0]
        self._secret = secret
        self._on_start = on_start
        self._input: RemoteInput | None = None
        self._terminal: Terminal | None = None

    def connection_made(self, chan: Channel) -> None:
        self._channel = chan
        chan.set_write_buffer_limits(_MOST_UNREAD_BYTES)

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        """Nothing is run. It is taken so that a refusal can say why."""
        return True

    def session_started(self) -> None:
        channel = self._channel
        asked = _COMMAND.fullmatch((channel.get_command() or "").strip())
        if self._terminal:
            return
        if not asked:
            self._say_goodbye(_ONLY_THE_GAME, failed=True)
        elif channel.get_terminal_type() in (None, "dumb"):
            self._say_goodbye(_NEEDS_A_TERMINAL, failed=True)
        elif self._door.is_closing or not self._door.visitors.take(self._address):
            self._say_goodbye(_FULL, failed=True)
        else:
            self._on_start()
            self._input = RemoteInput(channel)
            terminal = self._terminal = remote_terminal(channel, self._input)
            server = self._door.server_for(self._address, room_code(asked["room"] or "") or None)
            visit = self._visit(terminal, server, watches=bool(asked["watch"]))
            self._door.add_visit(asyncio.create_task(visit), terminal)

    def data_received(self, data: bytes, datatype: int | None) -> None:
        if self._input:
            self._input.add(data)

    def eof_received(self) -> bool:
        return True

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        if self._terminal:
            self._terminal.resized()

    def pause_writing(self) -> None:
        self._set_stalled(True)

    def resume_writing(self) -> None:
        self._set_stalled(False)

    def connection_lost(self, exc: Exception | None) -> None:
        if self._terminal and not self._terminal.has_quit:
            self._terminal.interrupt()
        self._connection.close()

    def _set_stalled(self, is_stalled: bool) -> None:
        if self._terminal and self._input:
            self._terminal.is_stalled = self._input.is_stalled = is_stalled
            self._terminal.refresh()

    async def _visit(self, terminal: Terminal, server: Address, *, watches: bool) -> None:
        try:
            with terminal:
                line = await self._play(terminal, server, watches=watches)
        except Cancelled:
            self._say_goodbye("", failed=False)
        except CommandError as error:
            self._say_goodbye(str(error), failed=True)
        except Exception:
            log.exception("a fault has ended a visit over ssh")
            self._say_goodbye("A fault has ended your visit.", failed=True)
        else:
            self._say_goodbye(line or "", failed=self._door.is_closing)
        finally:
            self._door.visitors.give_back(self._address)

    async def _play(self, terminal: Terminal, server: Address, *, watches: bool) -> str | None:
        secret = self._secret
        memory = self._door.memory_of(secret) if secret else Memory()

        async def look_up(password: str | None) -> tuple[str | None, Known | None]:
            api = Api(server, password, secret)
            return password, await api.in_thread(api.own_player)

        password, known = await with_password(terminal, "this server", None, look_up)
        if secret and not (watches or known or memory.name()):
            memory.keep_name(await ask(terminal, "Welcome! What should the others call you?"))
        hello = hello_from(memory, secret, watches=watches)
        if known:  # it may have been renamed on another device
            hello.name = known.name
        elif not secret:
            hello.name = made_up_name(secrets.randbits(32))
        async with AsyncExitStack() as stack:

            async def connect(password: str | None) -> Connection:
                hello.password = password
                return await stack.enter_async_context(Connection(server, hello))

            connection = await with_password(terminal, "this server", password, connect)
            invitation = invitation_to(connection)
            line = await play(Visit(connection, terminal, memory, invitation))
            return _STOPPED.format(invitation.ssh_command) if self._door.is_closing else line

    def _say_goodbye(self, line: str, *, failed: bool) -> None:
        """A client that does not then hang up is cut off."""
        channel = self._channel
        if not channel.is_closing():
            if line:
                write = channel.write_stderr if failed else channel.write
                write(f"{plain(line, 2000)}\r\n".encode())
            channel.exit(int(failed))
        asyncio.get_running_loop().call_later(_HANG_UP_SECONDS, self._connection.abort)
