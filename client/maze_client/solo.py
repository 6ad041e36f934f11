"""The real server, inside the client's process and on loopback only."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from maze_client.net.address import Address
from maze_server.config import Config
from maze_server.server import Server
from maze_shared.mazes.course import Course
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.room_options import RoomOptions
from maze_shared.protocol.messages import Hello


@asynccontextmanager
async def own_server(
    factory: CourseFactory, course: Course, data: Path | str, hello: Hello, room: RoomOptions
) -> AsyncIterator[Address]:
    """A server that only `hello` can enter: its password keeps this machine's other users out."""
    hello.password = secrets.token_urlsafe()
    config = Config(
        factory, course, data, room=room, max_rooms=0, password=hello.password, solo=True
    )
    hello.host_key = config.host_key
    async with Server(config) as server:
        yield Address(f"ws://127.0.0.1:{server.port}")
