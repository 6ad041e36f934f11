"""One client's connection: its WebSocket state, its message rate and its deadlines.

It drives websockets' sans-I/O layer itself, so that a tick is framed once and written to every
transport as it is, and so that no connection needs a task of its own.
"""

import asyncio
import math
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Protocol, cast

from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request, Response
from websockets.protocol import State
from websockets.server import ServerProtocol
from websockets.typing import Subprotocol

from maze_server.net.fair_share import Share
from maze_server.net.framing import JSON, MSGPACK, frame, sole_message, wire_size
from maze_server.net.metrics import Metrics
from maze_server.net.replies import Reply, header, response, text_reply
from maze_server.net.tasks import BackgroundTasks
from maze_shared.clock import now_ms
from maze_shared.protocol import limits
from maze_shared.protocol.json_codec import SUBPROTOCOL
from maze_shared.protocol.messages import Error, Message

_PING_AFTER_MS = 4000
_GOODBYE_MS = 2000
_DOWNLOAD_MS = 60_000
_MAX_DEFERRED_READS, _MAX_DEFERRED_BYTES = 4, 4096  # past either, the rest waits in the socket
_MAX_DOWNLOADS = 8  # of replies larger than a connection's output limit
_CLOSE_CODES = {"shutting_down": CloseCode.GOING_AWAY, "server_error": CloseCode.INTERNAL_ERROR}


def asks_for_json(request: Request) -> bool:
    offered = header(request, "Sec-WebSocket-Protocol").split(",")
    return SUBPROTOCOL in map(str.strip, offered)


class MessageHandler(Protocol):
    def received(self, data: bytes | bytearray, now_ms: int) -> None: ...
    def closed(self, *, for_good: bool) -> None: ...

    def held_back(self) -> None:
        """Reading has paused, so later messages may come closer together than they were sent."""


Answer = Callable[["Connection", Request], Awaitable[Reply | MessageHandler]]


class Pool:
    """The open connections of one server, and what they share."""

    def __init__(self, answer: Answer, metrics: Metrics) -> None:
        self.answer = answer
        self.metrics = metrics
        self.connections: set[Connection] = set()
        self.downloads: set[Connection] = set()
        self.background = BackgroundTasks()
        # One small buffer serves every read, and bounds the work that a flood gets in one turn.
        # It is a view because asyncio's TLS reads into slices of it, which must not be copies.
        self.buffer = memoryview(bytearray(16 * 1024))


class Connection(asyncio.BufferedProtocol):
    def __init__(self, pool: Pool, address: str, crowded: bool) -> None:
        self.address = address
        self.crowded = crowded  # it came when the server was at its limit
        self.messages_a_second = limits.SPARE_MESSAGES_A_SECOND
        self.closing = False
        self.format = MSGPACK
        self.share: Share | None = None  # of the core, which pays for what it reads
        self._pool = pool
        self._ws = ServerProtocol(max_size=limits.MAX_MESSAGE_BYTES)
        self._transport: asyncio.Transport | None = None
        self._handler: MessageHandler | None = None
        self._fragments = bytearray()
        self._unparsed = 0  # bytes of a frame that websockets is still in the middle of
        self._allowance = self._most_allowance = float(limits.MESSAGE_BURST)
        self._deferred_reads = self._deferred_bytes = 0
        self._held = self._paused = False
        self._heard_ms = self._pinged_ms = self._resumed_ms = now_ms()
        self.deadline_ms: int | None = now_ms() + (_GOODBYE_MS if crowded else limits.HELLO_MS)

    def send(self, frames: bytes) -> None:
        if self._transport and not self.closing:
            self._transport.write(frames)

    def send_message(self, message: Message) -> None:
        self.send(frame(message, self.format))

    def dismiss(self, code: str, message: str, url: str | None = None) -> None:
        """Send an error, and close."""
        if self.closing:
            return
        if self._ws.state is not State.OPEN:
            self.abort()
            return
        self._pool.metrics.drops.labels(code).inc()
        self.send_message(Error(code, message, url))
        self._ws.fail(_CLOSE_CODES.get(code, CloseCode.POLICY_VIOLATION), code)
        self._flush()

    def abort(self, reason: str | None = None) -> None:
        if reason and not self.closing:
            self._pool.metrics.drops.labels(reason).inc()
        self.closing = True
        if self._transport:
            self._transport.abort()

    def hold(self, held: bool) -> None:
        """Leave what comes unread in the socket, or read it again."""
        self._held = held
        self._pause_if_need_be()

    def check(self, now_ms: int) -> None:
        if self.deadline_ms is not None:
            if now_ms < self.deadline_ms:
                return
            if self.closing:
                self.abort()
            else:
                self.dismiss("bad_message", "Cut off: no `hello` came within 10 seconds.")
        elif self._paused or self._deferred_reads:
            self._resumed_ms = now_ms  # the silence is the server's
        elif now_ms - max(self._heard_ms, self._resumed_ms) >= limits.SILENCE_MS:
            self.abort("silent")
        elif now_ms - max(self._heard_ms, self._pinged_ms) >= _PING_AFTER_MS and not self.closing:
            self._pinged_ms = now_ms
            self._ws.send_ping(b"")
            self._flush()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.set_write_buffer_limits(limits.MAX_UNSENT_BYTES)

    def connection_lost(self, exc: Exception | None) -> None:
        self._transport = None
        if self.share and self._deferred_reads:
            self.share.run(self._lost)  # its last steps and its goodbye come first
        else:
            self._lost()

    def _lost(self) -> None:
        self.closing = True
        self._pool.connections.discard(self)
        self._pool.downloads.discard(self)
        self._tell_handler(for_good=False)

    def pause_writing(self) -> None:
        if self not in self._pool.downloads:
            self.abort("slow_reader")

    def eof_received(self) -> None:
        if self._deferred_reads:
            self._transport = None
        else:
            self.closing = True

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._pool.buffer

    def buffer_updated(self, nbytes: int) -> None:
        if self.closing:
            return
        data, share = self._pool.buffer[:nbytes].tobytes(), self.share
        if not share:
            self._read(data, now_ms())
            return
        self._deferred_reads += 1
        self._deferred_bytes += nbytes
        job = partial(self._read_deferred, data, now_ms())
        # A move counts from when it came, and shows in the next tick, so it can wait for that.
        can_wait = share.works_soon and self._deferred_reads < _MAX_DEFERRED_READS
        if can_wait and nbytes in self.format.move_sizes:
            share.postpone(job)
        else:
            share.run(job)
            self._pause_if_need_be()

    def _read_deferred(self, data: bytes, now: int) -> None:
        self._deferred_reads -= 1
        self._deferred_bytes -= len(data)
        if not self.closing:
            self._read(data, now)
        if self._paused:
            self._pause_if_need_be()

    def _pause_if_need_be(self) -> None:
        full = (
            self._deferred_reads >= _MAX_DEFERRED_READS
            or self._deferred_bytes >= _MAX_DEFERRED_BYTES
        )
        paused = (self._held or full) and not self.closing
        if paused == self._paused or not self._transport or self._transport.is_closing():
            return
        self._paused = paused
        if not paused:
            self._transport.resume_reading()
            return
        self._transport.pause_reading()
        # What piles up meanwhile is no flood, so from now on only its mean rate is held.
        self._most_allowance = math.inf
        if self._handler:
            self._handler.held_back()

    def _read(self, data: bytes, now: int) -> None:
        self._allowance += (now - self._heard_ms) * self.messages_a_second / 1000
        if self._allowance > self._most_allowance:
            self._allowance = self._most_allowance
        self._heard_ms = now
        between_messages = not self._unparsed and not self._fragments
        message = between_messages and self._allowance >= 1.0 and sole_message(data, self.format)
        if message and self._handler:
            self._allowance -= 1.0
            self._handler.received(message, now)
            return
        self._unparsed += len(data) if self._handler else 0
        self._ws.receive_data(data)
        for event in self._ws.events_received():
            if self.closing:
                return
            if isinstance(event, Frame):
                self._take_frame(event, now)
            elif isinstance(event, Request):
                self._pool.background.start(self._answer(event))
        self._flush()

    def _take_frame(self, frame: Frame, now: int) -> None:
        self._allowance -= 1
        self._unparsed -= wire_size(frame)
        if not self._handler:
            self.abort()
        elif self._allowance < 0:
            self.dismiss("flood", "Cut off: too many messages came too fast.")
        elif frame.opcode is self.format.opcode and frame.fin:
            self._handler.received(cast(bytes, frame.data), now)
        elif frame.opcode in (self.format.opcode, Opcode.CONT):
            self._fragments += frame.data
            if frame.fin:
                data, self._fragments = self._fragments, bytearray()
                self._handler.received(data, now)
        elif frame.opcode in (Opcode.TEXT, Opcode.BINARY):
            self.dismiss("bad_message", f"Cut off: {self.format.rule}.")

    async def _answer(self, request: Request) -> None:
        answer = await self._pool.answer(self, request)
        if self.closing:
            return
        if isinstance(answer, Reply):
            self._ws.send_response(self._response(answer, request))
        else:
            if asks_for_json(request):
                self.format, self._ws.available_subprotocols = JSON, [Subprotocol(SUBPROTOCOL)]
            self._ws.send_response(self._ws.accept(request))
            self._handler = answer if self._ws.state is State.OPEN else None
        self._flush()

    def _response(self, reply: Reply, request: Request) -> Response:
        if len(reply.body) > limits.MAX_UNSENT_BYTES // 2:
            if len(self._pool.downloads) < _MAX_DOWNLOADS:
                self._pool.downloads.add(self)
            else:
                reply = text_reply(503, "The server is busy sending replays. Try again soon.")
        return response(reply, request)

    def _flush(self) -> None:
        for data in self._ws.data_to_send():
            if data:
                self.send(data)
            elif not self.closing:
                self._hang_up(self._transport)

    def _hang_up(self, transport: asyncio.Transport | None) -> None:
        self.closing = True
        self._pause_if_need_be()
        self.deadline_ms = now_ms() + (
            _DOWNLOAD_MS if self in self._pool.downloads else _GOODBYE_MS
        )
        # Closing with input unread would reset the link, and could lose the last error.
        with suppress(OSError):
            if transport and transport.can_write_eof():
                transport.write_eof()
            elif transport:
                transport.close()
        # A racer gives up its seat by saying goodbye, or by being cut off for a fault.
        goodbye = self._ws.close_rcvd
        self._tell_handler(
            for_good=not goodbye or goodbye.code in (CloseCode.NORMAL_CLOSURE, CloseCode.GOING_AWAY)
        )

    def _tell_handler(self, *, for_good: bool) -> None:
        handler, self._handler = self._handler, None
        if handler:
            handler.closed(for_good=for_good)
