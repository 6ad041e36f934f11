"""A connection's reads while they wait in its room's queue. Past a few, the socket is not read."""

import asyncio
from collections.abc import Callable
from functools import partial

from maze_server.net.fair_share import WorkQueue
from maze_shared.clock import now_ms

_MAX_READS = 4
_MAX_BYTES = 4096


class Inbox:
    """One connection's unread bytes, with when each came."""

    def __init__(
        self,
        transport: asyncio.Transport,
        read: Callable[[bytes, int], None],
        resumed: Callable[[int], None],
    ) -> None:
        """`read` gets each read with the time that it came, and `resumed` each pause's length."""
        self.queue: WorkQueue | None = None  # until it is in a room, nothing waits
        self.waiting = 0
        self.paused_ms: int | None = None  # when reading stopped
        self._transport = transport
        self._read = read
        self._resumed = resumed
        self._bytes = 0
        self._backlogged = False

    def put(self, data: bytes, *, may_wait: bool) -> None:
        if not (queue := self.queue):
            self._read(data, now_ms())
            return
        self.waiting += 1
        self._bytes += len(data)
        job = partial(self._take, data, now_ms())
        if may_wait and queue.works_soon and self.waiting < _MAX_READS:
            queue.postpone(job)
        else:
            queue.run(job)
            self._pause_or_resume()

    def set_backlogged(self, backlogged: bool) -> None:
        """While the room has too many of its steps still to apply, nothing more is read."""
        self._backlogged = backlogged
        self._pause_or_resume()

    def _take(self, data: bytes, came_ms: int) -> None:
        self.waiting -= 1
        self._bytes -= len(data)
        self._read(data, came_ms)
        if self.paused_ms is not None:
            self._pause_or_resume()

    def _pause_or_resume(self) -> None:
        full = self._backlogged or self.waiting >= _MAX_READS or self._bytes >= _MAX_BYTES
        if self._transport.is_closing():
            return
        if full and self.paused_ms is None:
            self.paused_ms = now_ms()
            self._transport.pause_reading()
        elif not full and self.paused_ms is not None:
            unread_ms = now_ms() - self.paused_ms
            self.paused_ms = None
            self._transport.resume_reading()
            self._resumed(unread_ms)
