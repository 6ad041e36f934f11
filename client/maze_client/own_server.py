"""The real server inside the client's process: for one player alone, or for a party."""

import secrets
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from pathlib import Path

from maze_client.net.address import Address
from maze_server.config import Config
from maze_server.net.sockets import PortInUse
from maze_server.server import Server
from maze_shared.cli.first_course import first_course
from maze_shared.options.race_options import RaceOptions
from maze_shared.options.room_options import RoomOptions
from maze_shared.protocol.limits import DEFAULT_PORT
from maze_shared.protocol.messages import Hello
from maze_shared.store.store import Store


def config_for(race: RaceOptions, room: RoomOptions, data: Path | str, name: str = "") -> Config:
    """It makes the first maze, which can take a while."""
    return Config(*first_course(race, Store(data), name), data, room=room)


@asynccontextmanager
async def server_alone(config: Config, hello: Hello) -> AsyncIterator[Address]:
    """On loopback. Only `hello` can enter: its password keeps this machine's other users out."""
    hello.password = secrets.token_urlsafe()
    hello.host_key = config.host_key
    alone = replace(config, max_rooms=0, password=hello.password, solo=True)
    async with Server(alone) as server:
        yield Address(f"ws://127.0.0.1:{server.port}")


@asynccontextmanager
async def server_for_others(config: Config, hello: Hello) -> AsyncIterator[Address]:
    """As `maze-server` would run it, but on any port if the usual one is taken."""
    config = replace(config, host=None, announce=True, host_key_is_made_up=True)
    async with AsyncExitStack() as stack:
        try:
            server = await stack.enter_async_context(Server(replace(config, port=DEFAULT_PORT)))
        except PortInUse:
            server = await stack.enter_async_context(Server(config))
        hello.host_key = server.rooms.host_key
        yield Address(f"ws://localhost:{server.port}")
