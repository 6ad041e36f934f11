"""One HTTP connection: uvicorn's, with deadlines, which hands a WebSocket over to the game."""

import asyncio
import logging
from email.utils import formatdate
from typing import Any, cast

import h11
from starlette.types import ASGIApp
from uvicorn import Config
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.server import ServerState

from maze_server.net.connection import GOODBYE_MS, Connection, Pool
from maze_server.net.slots import Slot
from maze_shared.clock import now_ms
from maze_shared.protocol import limits

MAX_HEAD_BYTES = 32 * 1024  # of a request. A browser's is about 1 KiB, and its cookies add to that
_ANSWER_MS = 60_000

# uvicorn warns of every port probe. Only its errors, which are faults of ours, are worth a line.
_log = logging.getLogger("maze.http")
_log.setLevel(logging.ERROR)


def _is_a_fault(record: logging.LogRecord) -> bool:
    """A request that is cancelled, as the server stops, is none."""
    return not (record.exc_info and record.exc_info[0] is asyncio.CancelledError)


_log.addFilter(_is_a_fault)


class HttpPool:
    """The open HTTP connections of one server, and what they share."""

    def __init__(self, app: ASGIApp, websockets: Pool) -> None:
        self.websockets = websockets
        self.connections: set[HttpConnection] = set()
        self.idle: set[HttpConnection] = set()  # kept alive, between two requests
        self.state = ServerState()
        self.config = Config(
            app,
            http=H11Protocol,
            ws="none",  # each connection names its own
            interface="asgi3",
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            h11_max_incomplete_event_size=MAX_HEAD_BYTES,
        )
        self.update_date()

    def update_date(self) -> None:
        date = formatdate(usegmt=True).encode()
        self.state.default_headers = [(b"date", date), (b"x-content-type-options", b"nosniff")]


class HttpConnection(H11Protocol):
    """uvicorn's connection, with a deadline, and a place in the server's count."""

    def __init__(self, pool: HttpPool, slot: Slot) -> None:
        super().__init__(pool.config, pool.state, {"slot": slot})
        self.logger = _log
        self.ws_protocol_class = cast(Any, self._upgraded)
        self._pool = pool
        self._slot = slot
        self._since_ms = now_ms()  # when it connected, or had its last answer

    def check(self, now_ms: int) -> None:
        answering = self.cycle and not self.cycle.response_complete
        most_ms = _ANSWER_MS if answering else limits.HELLO_MS
        if now_ms - self._since_ms >= (GOODBYE_MS if self._slot.refusal else most_ms):
            self.abort()

    def abort(self) -> None:
        self._forget()
        self._slot.release()
        self.transport.abort()

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._pool.connections.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._unset_keepalive_if_required()
        self._forget()
        self._slot.release()

    def data_received(self, data: bytes) -> None:
        self._pool.idle.discard(self)
        super().data_received(data)

    def on_response_complete(self) -> None:
        self._since_ms = now_ms()
        super().on_response_complete()  # it goes on to any request that was sent behind this one
        sent = self.cycle.response_complete and not self.transport.get_write_buffer_size()
        if sent and self in self._pool.connections:
            self._pool.idle.add(self)

    def send_400_response(self, msg: str) -> None:
        why = f"That is not HTTP, or its head is over {MAX_HEAD_BYTES // 1024} KiB.\n"
        if self.conn.our_state is h11.IDLE:
            super().send_400_response(why)
        else:  # the fault is in the body of a request that is being answered, or has been
            self.abort()

    def _upgraded(self, **uvicorns_arguments: object) -> Connection:
        self._forget()
        hello_by_ms = self._since_ms + limits.HELLO_MS
        return Connection(self._pool.websockets, self._slot, self.transport, hello_by_ms)

    def _forget(self) -> None:
        self._pool.connections.discard(self)
        self._pool.idle.discard(self)
