"""Accepting connections, holding them to their deadlines, and closing them all at the end."""

import asyncio
import socket
import ssl
from contextlib import suppress
from functools import partial

from starlette.types import ASGIApp

from maze_server.net.connection import Answer, Pool
from maze_server.net.http import HttpConnection, HttpPool
from maze_server.net.metrics import Metrics
from maze_server.net.slots import Slot, Slots
from maze_shared.clock import now_ms
from maze_shared.protocol import limits

_SHUTTING_DOWN = "The server is shutting down."
_BUSY = b"HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"


class Gateway:
    """Each connection begins as HTTP, and may become a WebSocket."""

    def __init__(
        self,
        app: ASGIApp,
        answer: Answer,
        metrics: Metrics,
        slots: Slots,
        tls: ssl.SSLContext | None,
    ) -> None:
        self.pool = Pool(answer, metrics)
        self.http = HttpPool(app, self.pool)
        self._slots = slots
        self._tls = tls
        self._sockets: list[socket.socket] = []
        metrics.connections.set_function(lambda: slots.admitted[None] + slots.refused[None])

    def open(self, sockets: list[socket.socket], without_tls: list[socket.socket]) -> None:
        self._sockets = sockets + without_tls
        self.pool.background.keep_running("the check of deadlines", self._sweep)
        for listening in self._sockets:
            accept = partial(self._accept, listening, self._tls if listening in sockets else None)
            self.pool.background.keep_running("the accepting of connections", accept)

    async def close(self) -> None:
        """Tell everyone, and give them a moment to hang up. A stuck peer is not waited for."""
        self.pool.background.cancel()
        for connection in list(self.pool.connections):
            connection.dismiss("shutting_down", _SHUTTING_DOWN)
        for request in list(self.http.connections):
            request.abort()
        for task in self.http.state.tasks:
            task.cancel()
        await self.pool.background.finish(0.1)
        for listening in self._sockets:
            listening.close()
        with suppress(TimeoutError):
            async with asyncio.timeout(0.5):
                while self.pool.connections:
                    await asyncio.sleep(0.01)
        for connection in list(self.pool.connections):
            connection.abort()

    def check(self, now_ms: int) -> None:
        for connection in list(self.pool.connections):
            connection.check(now_ms)
        for request in list(self.http.connections):
            request.check(now_ms)

    async def _accept(self, listening: socket.socket, tls: ssl.SSLContext | None) -> None:
        # Accepting by hand counts a connection before its TLS handshake, not after.
        while True:
            try:
                accepted, address = await asyncio.get_running_loop().sock_accept(listening)
            except OSError:
                await asyncio.sleep(0.05)
                continue
            if (slot := self._slot_for(address[0])).can_be_answered:
                self.pool.background.start(self._attach(slot, accepted, tls))
                continue
            slot.release()
            self.pool.metrics.drops.labels("crowded").inc()
            with accepted, suppress(OSError):
                accepted.send(_BUSY)

    def _slot_for(self, address: str) -> Slot:
        """Connections that are only being kept alive give way to a new one."""
        slot = self._slots.take(address)
        if not (slot.refusal and self.http.idle):
            return slot
        slot.release()
        for idle in list(self.http.idle):
            idle.abort()
        return self._slots.take(address)

    async def _attach(
        self, slot: Slot, accepted: socket.socket, tls: ssl.SSLContext | None
    ) -> None:
        try:
            accepted.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            await asyncio.get_running_loop().connect_accepted_socket(
                partial(HttpConnection, self.http, slot),
                accepted,
                ssl=tls,
                ssl_handshake_timeout=limits.HELLO_MS / 1000 if tls else None,
            )
        except OSError:
            slot.release()

    async def _sweep(self) -> None:
        while True:
            await asyncio.sleep(0.5)
            self.http.update_date()
            self.check(now_ms())
