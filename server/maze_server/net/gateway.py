"""Accepting connections, holding them to a limit, and closing them all at the end."""

import asyncio
import socket
import ssl
from contextlib import suppress

from maze_server.net.connection import Answer, Connection, Pool
from maze_server.net.metrics import Metrics
from maze_shared.clock import now_ms
from maze_shared.protocol import limits

SPARE_CONNECTIONS = 64  # kept open past the limit, just long enough to be told so

_BUSY = b"HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"


class Gateway:
    def __init__(
        self, answer: Answer, metrics: Metrics, limit: int, tls: ssl.SSLContext | None
    ) -> None:
        self.pool = Pool(answer, metrics)
        self._limit = limit
        self._tls = tls
        self._sockets: list[socket.socket] = []
        metrics.connections.set_function(lambda: len(self.pool.connections))

    def open(self, sockets: list[socket.socket]) -> None:
        self._sockets = sockets
        self.pool.background.start(self._sweep())
        for listening in sockets:
            self.pool.background.start(self._accept(listening))

    async def close(self) -> None:
        """Tell everyone, and give them a moment to hang up. A stuck peer is not waited for."""
        self.pool.background.cancel()
        for connection in list(self.pool.connections):
            connection.dismiss("shutting_down", "The server is shutting down.")
        await self.pool.background.finish(0.1)
        for listening in self._sockets:
            listening.close()
        deadline_ms = now_ms() + 500
        while self.pool.connections and now_ms() < deadline_ms:
            await asyncio.sleep(0.01)
        for connection in list(self.pool.connections):
            connection.abort()

    async def _accept(self, listening: socket.socket) -> None:
        # Accepting by hand counts a connection before its TLS handshake, not after.
        while True:
            try:
                accepted, address = await asyncio.get_running_loop().sock_accept(listening)
            except OSError:
                await asyncio.sleep(0.05)
                continue
            if len(self.pool.connections) >= self._limit + SPARE_CONNECTIONS:
                self.pool.metrics.drops.labels("crowded").inc()
                with accepted, suppress(OSError):
                    accepted.send(_BUSY)
                continue
            connection = Connection(
                self.pool, address[0], len(self.pool.connections) >= self._limit
            )
            self.pool.connections.add(connection)
            self.pool.background.start(self._attach(connection, accepted))

    async def _attach(self, connection: Connection, accepted: socket.socket) -> None:
        try:
            accepted.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            await asyncio.get_running_loop().connect_accepted_socket(
                lambda: connection,
                accepted,
                ssl=self._tls,
                ssl_handshake_timeout=limits.HELLO_MS / 1000 if self._tls else None,
            )
        except OSError:
            self.pool.connections.discard(connection)

    async def _sweep(self) -> None:
        while True:
            await asyncio.sleep(0.5)
            self.check(now_ms())

    def check(self, now_ms: int) -> None:
        for connection in list(self.pool.connections):
            connection.check(now_ms)
