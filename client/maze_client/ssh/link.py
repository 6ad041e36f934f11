"""A visitor's TCP connection, which limits what any ssh packets can cost the other visitors.

asyncssh parses all that it is given at once, and buffers all that the other end does not read.
"""

import asyncio
from collections.abc import Callable
from typing import cast

_READ_BYTES = 2048  # more than anyone types between two reads
_REST_SECONDS = 0.03  # after a read of that size
_MOST_UNSENT_BYTES = 2**20


class Link(asyncio.BufferedProtocol):
    """It stands between a socket and asyncssh's connection."""

    def __init__(self, ssh: asyncio.Protocol) -> None:
        self._ssh = ssh
        self._buffer = bytearray(_READ_BYTES)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.set_write_buffer_limits(_MOST_UNSENT_BYTES)
        self._ssh.connection_made(transport)

    def get_buffer(self, sizehint: int) -> bytearray:
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        if nbytes == _READ_BYTES:
            self._transport.pause_reading()
            asyncio.get_running_loop().call_later(_REST_SECONDS, self._transport.resume_reading)
        self._ssh.data_received(bytes(self._buffer[:nbytes]))

    def pause_writing(self) -> None:
        self._transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._ssh.connection_lost(exc)


class Links:
    """asyncssh listens through this as through a tunnel, and so gets a `Link` for each visitor."""

    def __init__(self, backlog: int) -> None:
        self._backlog = backlog

    async def create_server(
        self, new_ssh: Callable[[str, int], asyncio.Protocol], host: str, port: int
    ) -> asyncio.Server:
        return await asyncio.get_running_loop().create_server(
            lambda: Link(new_ssh(host, port)), host, port, backlog=self._backlog
        )
