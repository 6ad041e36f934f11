"""One client's WebSocket, from its handshake to its close.

It drives websockets' sans-I/O layer itself, so that a tick is framed once and written to every
transport as it is, and so that no connection needs a task of its own.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NamedTuple, Protocol, cast

from websockets.frames import CloseCode
from websockets.http11 import Request
from websockets.protocol import State
from websockets.server import ServerProtocol
from websockets.typing import Subprotocol

from maze_server.net.framing import JSON, MSGPACK, frame
from maze_server.net.inbox import Inbox
from maze_server.net.message_reader import MessageReader
from maze_server.net.metrics import Metrics
from maze_server.net.slots import Slot
from maze_server.net.tasks import BackgroundTasks
from maze_shared.clock import now_ms
from maze_shared.protocol import limits
from maze_shared.protocol.codec import ProtocolError
from maze_shared.protocol.door import TOKEN_HEADER
from maze_shared.protocol.json_codec import SUBPROTOCOL
from maze_shared.protocol.messages import Error, Message

GOODBYE_MS = 2000
_PING_AFTER_MS = 4000
_CLOSE_CODES = {"shutting_down": CloseCode.GOING_AWAY, "server_error": CloseCode.INTERNAL_ERROR}


class MessageHandler(Protocol):
    """What a connection hands its messages to."""

    def received(self, data: bytes, now_ms: int) -> None: ...
    def closed(self, *, for_good: bool) -> None: ...

    def resumed(self, unread_ms: int) -> None:
        """Reading was paused, so the next messages may come closer together than they were sent."""


class Refusal(NamedTuple):
    """The HTTP answer to a handshake that is not accepted."""

    status: int
    text: str
    location: str | None = None


Answer = Callable[["Connection", Request], Awaitable[Refusal | MessageHandler]]


def header(request: Request, name: str) -> str:
    return ",".join(request.headers.get_all(name))


class Pool:
    """The open WebSockets of one server, and what they share."""

    def __init__(self, answer: Answer, metrics: Metrics) -> None:
        self.answer = answer
        self.metrics = metrics
        self.connections: set[Connection] = set()
        self.background = BackgroundTasks()
        # One small buffer serves every read, and bounds the work that a flood gets in one turn.
        # It is a view because asyncio's TLS reads into slices of it, which must not be copies.
        self.buffer = memoryview(bytearray(16 * 1024))


class Connection(asyncio.BufferedProtocol):
    """One WebSocket, from its handshake to its close."""

    def __init__(
        self, pool: Pool, slot: Slot, transport: asyncio.Transport, hello_by_ms: int
    ) -> None:
        self.slot = slot
        self.closing = False
        self.format = MSGPACK
        self.deadline_ms: int | None = hello_by_ms
        self._pool = pool
        self._transport = transport
        self._writable = True
        self._ws = ServerProtocol(max_size=limits.MAX_MESSAGE_BYTES)
        self._handler: MessageHandler | None = None
        self._pinged_ms = self._excused_ms = now_ms()
        self.reader = MessageReader(self._ws, MSGPACK, now_ms())
        self.inbox = Inbox(transport, self._read, self._resumed)
        pool.connections.add(self)
        transport.set_write_buffer_limits(limits.MAX_UNSENT_BYTES)

    def send(self, frames: bytes) -> None:
        if self._writable and not self.closing:
            self._transport.write(frames)

    def send_message(self, message: Message) -> None:
        self.send(frame(message, self.format))

    def dismiss(
        self,
        code: str,
        message: str,
        url: str | None = None,
        option: str | None = None,
        *,
        retry: bool = False,
    ) -> None:
        """Send an error, and close."""
        if self.closing:
            return
        if self._ws.state is not State.OPEN:
            self.abort()
            return
        self._pool.metrics.drops.labels(code).inc()
        self.send_message(Error(code, message, url, option=option, retry=retry or None))
        self._ws.fail(_CLOSE_CODES.get(code, CloseCode.POLICY_VIOLATION), code)
        self._flush()

    def abort(self, reason: str | None = None) -> None:
        if reason and not self.closing:
            self._pool.metrics.drops.labels(reason).inc()
        self.closing = True
        if self._writable:
            self._transport.abort()

    def check(self, now_ms: int) -> None:
        """Enforce the deadlines, and ping a client that has been quiet."""
        heard_ms = self.reader.heard_ms
        if self.deadline_ms is not None:
            if now_ms >= self.deadline_ms and self.closing:
                self.abort()
            elif now_ms >= self.deadline_ms:
                self.dismiss("bad_message", "Cut off: no `hello` came within 10 seconds.")
        elif self.inbox.paused_ms is not None or self.inbox.waiting:
            self._excused_ms = now_ms  # the silence is the server's
        elif now_ms - max(heard_ms, self._excused_ms) >= limits.SILENCE_MS:
            self.abort("silent")
        elif now_ms - max(heard_ms, self._pinged_ms) >= _PING_AFTER_MS and not self.closing:
            self._pinged_ms = now_ms
            self._ws.send_ping(b"")
            self._flush()

    def data_received(self, data: bytes) -> None:
        """uvicorn hands over the handshake here. All after it comes through the buffer."""
        self._ws.receive_data(data)
        for request in self._ws.events_received():
            self._pool.background.start(self._answer(cast(Request, request)))
        self._flush()

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._pool.buffer

    def buffer_updated(self, nbytes: int) -> None:
        if not self.closing:
            # A move counts from when it came, and shows in the next tick, so it can wait for that.
            # A ping cannot. Telling them apart by size leaves all the decoding for later.
            may_wait = nbytes in self.format.move_sizes
            self.inbox.put(self._pool.buffer[:nbytes].tobytes(), may_wait=may_wait)

    def pause_writing(self) -> None:
        self.abort("slow_reader")

    def eof_received(self) -> None:
        self._writable = False

    def connection_lost(self, exc: Exception | None) -> None:
        self._writable = False
        if self.inbox.queue and self.inbox.waiting:
            self.inbox.queue.run(self._lost)  # its last steps and its goodbye come first
        else:
            self._lost()

    def _lost(self) -> None:
        self.closing = True
        self._pool.connections.discard(self)
        self.slot.release()
        self._tell_handler(for_good=False)

    async def _answer(self, request: Request) -> None:
        offered = header(request, "Sec-WebSocket-Protocol").split(",")
        if SUBPROTOCOL in map(str.strip, offered):
            self.format = JSON
            self._ws.available_subprotocols = [Subprotocol(SUBPROTOCOL)]
            self.reader = MessageReader(self._ws, JSON, now_ms())
        self.slot.note_forwarded(header(request, "X-Forwarded-For"), header(request, TOKEN_HEADER))
        if self.slot.refusal:
            self._pool.metrics.drops.labels("crowded").inc()
            answer: Refusal | MessageHandler = Refusal(503, self.slot.refusal)
        else:
            answer = await self._pool.answer(self, request)
        if self.closing:
            return
        if isinstance(answer, Refusal):
            response = self._ws.reject(answer.status, answer.text + "\n")
            if answer.location:
                response.headers["Location"] = answer.location
            self._ws.send_response(response)
        else:
            self._ws.send_response(self._ws.accept(request))
            self._handler = answer if self._ws.state is State.OPEN else None
        self._flush()

    def _read(self, data: bytes, now: int) -> None:
        if self.closing:
            return
        if not (handler := self._handler):
            self.abort()  # it has not waited for the answer to its handshake
        elif message := self.reader.sole_message(data, now):
            handler.received(message, now)
        else:
            try:
                for message in self.reader.parse(data):
                    if not self.closing:
                        handler.received(message, now)
            except ProtocolError as error:
                self.dismiss(error.code, f"Cut off: {error}.")
            self._flush()

    def _resumed(self, unread_ms: int) -> None:
        self.reader.excuse(unread_ms)
        if self._handler:
            self._handler.resumed(unread_ms)

    def _flush(self) -> None:
        for data in self._ws.data_to_send():
            if data:
                self.send(data)
            elif not self.closing:
                self._hang_up()

    def _hang_up(self) -> None:
        self.closing = True
        self.inbox.set_backlogged(False)
        self.deadline_ms = now_ms() + GOODBYE_MS
        # Closing with input unread would reset the link, and could lose the last error.
        with suppress(OSError):
            if self._writable and self._transport.can_write_eof():
                self._transport.write_eof()
            elif self._writable:
                self._transport.close()
        # A racer gives up its seat by saying goodbye, or by being cut off for a fault. A browser
        # says "going away" on every reload, so from one that is no goodbye.
        goodbye = self._ws.close_rcvd
        going_away = self.format is MSGPACK and goodbye and goodbye.code == CloseCode.GOING_AWAY
        self._tell_handler(
            for_good=not goodbye or goodbye.code == CloseCode.NORMAL_CLOSURE or bool(going_away)
        )

    def _tell_handler(self, *, for_good: bool) -> None:
        handler = self._handler
        self._handler = None
        if handler:
            handler.closed(for_good=for_good)
