"""The client with no arguments: the home screen, and the servers that it offers.

It imports little, so that its first frame comes quickly.
"""

import asyncio
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING

from maze_client.cli_options import Preferences
from maze_client.net.memory import Memory
from maze_client.terminal.screens.home import HomeScreen, ServerRow
from maze_client.terminal.terminal import Terminal
from maze_shared.errors import CommandError
from maze_shared.protocol.limits import DEFAULT_PORT

if TYPE_CHECKING:
    from maze_client.net.nearby import Nearby

_FIRST_FRAME_SECONDS = 0.02
_KNOCK_SECONDS = 1.0
_THIS_MACHINE = "localhost"


async def stay_home(terminal: Terminal, memory: Memory, preferences: Preferences) -> None:
    """Show the home screen, do what is chosen there, and come back, until the user quits."""
    screen = HomeScreen(terminal, memory)
    offers = _Offers(screen, memory)
    errands = None
    while True:
        screen.come_back()
        await terminal.show(screen, offers.keep_up())
        if terminal.has_quit or not screen.choice:
            return
        from maze_client.errands import Errands

        errands = errands or Errands(terminal, memory, preferences)
        try:
            await errands.run(screen.choice)
        except CommandError as error:
            screen.problem = str(error)


class _Offers:
    """A server on this machine comes first, then those that were joined before, then any nearby."""

    def __init__(self, screen: HomeScreen, memory: Memory) -> None:
        self._screen = screen
        self._memory = memory
        self._joined: list[str] = []
        self._nearby: list[Nearby] = []
        self._is_running_here = False

    async def keep_up(self) -> None:
        self._joined = self._memory.servers()
        self._offer()
        await asyncio.gather(self._watch_this_machine(), self._watch_nearby())

    async def _watch_this_machine(self) -> None:
        while True:
            self._is_running_here = await _answers(DEFAULT_PORT)
            self._offer()
            await asyncio.sleep(_KNOCK_SECONDS)

    async def _watch_nearby(self) -> None:
        await asyncio.sleep(_FIRST_FRAME_SECONDS)
        nearby = await asyncio.to_thread(import_module, "maze_client.net.nearby")
        async for self._nearby in nearby.nearby_servers():
            self._offer()

    def _offer(self) -> None:
        rows = {_THIS_MACHINE: ServerRow(_THIS_MACHINE, "This machine", "running")}
        if not self._is_running_here:
            rows.clear()
        for host in self._joined:
            if host != _THIS_MACHINE:
                rows[host] = ServerRow(host, host, "joined before")
        running_here = {_THIS_MACHINE}
        for server in self._nearby:
            # A player belongs to the address that was dialled, so this machine has only one.
            host = server.by_loopback or server.host
            note = "this machine" if server.by_loopback else host
            rows[host] = ServerRow(host, server.name, note + ", password" * server.has_password)
            running_here.add(server.by_loopback)
        self._screen.offer(sorted(rows.values(), key=lambda row: row.host not in running_here))


async def _answers(port: int) -> bool:
    with suppress(OSError):
        async with asyncio.timeout(_KNOCK_SECONDS):
            _, writer = await asyncio.open_connection("127.0.0.1", port)
            writer.close()
            return True
    return False
