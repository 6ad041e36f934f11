"""Writing races to the store, on a thread of its own. Races go on whatever happens to it.

A race that cannot be written waits in memory, in order, and is tried again until it can be.
"""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple, TypeVar

from maze_server.game.events import RaceEnded, Saved
from maze_shared.clock import now_ms
from maze_shared.errors import CommandError, StoreBusy, StoreDown, StoreError
from maze_shared.protocol.messages import Best
from maze_shared.records.replay import record
from maze_shared.records.store import Store

log = logging.getLogger("maze")

MAX_WAITING_BYTES = 256 * 2**20
_RESULTS_WAIT_SECONDS = 5.0  # results are not held up for longer by a store that is slow
_SHUTDOWN_WAIT_SECONDS = 30.0  # for a store that is locked or down
_PATIENCE_SECONDS = 0.25  # for a lock, in one try
_RETRY_SECONDS = 1.0  # after any other failure
_MAX_WAITING_READS = 2000

T = TypeVar("T")


class _Waiting(NamedTuple):
    write: Callable[[], Saved]
    size: int
    saved: "asyncio.Future[Saved]"


class Recorder:
    def __init__(self, where: Path | str, *, with_best: bool = False) -> None:
        self._store, self._patient_store = Store(where, _PATIENCE_SECONDS), Store(where)
        self._readers = ThreadPoolExecutor(2, "reader")
        self._reads = 0
        self._with_best = with_best
        self._thread = ThreadPoolExecutor(1, "recorder")
        self._waiting: deque[_Waiting] = deque()
        self._waiting_bytes = 0
        self._writer: asyncio.Task[None] | None = None
        self._try_now = asyncio.Event()
        self._working = True
        self._closing = False

    def prepare(self) -> None:
        """Say at once if results cannot be kept. A store from a newer release raises."""
        try:
            self._store.prepare()
        except StoreBusy:
            pass  # the first save prepares it
        except StoreError as error:
            self._warn(str(error))

    def save(self, id: str, room: str, ended: RaceEnded) -> Awaitable[Saved]:
        """Queue a race at once. Awaiting the result gives the store a few seconds to commit it."""
        race = ended.race
        started = datetime.now(UTC) - timedelta(milliseconds=now_ms() - ended.zero_ms)

        attendance = ended.attendance._replace(zero_ms=round(started.timestamp() * 1000))

        def write() -> Saved:
            if not race.entries:
                self._store.save_attempts(attendance)
                return Saved()
            replay = record(race, ended.course, started)
            course, person = replay.course_id(), ended.person if self._with_best else None
            before = self._store.best_run(course, person) if person else None
            options = ended.options.by_name()
            kept = self._store.save(
                id,
                room,
                options,
                replay,
                whole=race.recorded,
                match=ended.match,
                attendance=attendance,
            )
            rated = any(each.rated for each in attendance.players)
            ratings = self._store.boards.rating_changes(id) if rated else {}
            before_ms = before[0].time_ms if before else None
            return Saved(id if kept else None, self._best(course), before_ms, ratings)

        size = len(race.maze.tiles) + sum(
            2000 + 10 * e.seq for e in (*race.entries.values(), *race.left)
        )
        waiting = _Waiting(write, size, asyncio.get_running_loop().create_future())
        if self._waiting and self._waiting_bytes + size > MAX_WAITING_BYTES:
            log.warning("a race is lost: %d are already waiting for the store", len(self._waiting))
            waiting.saved.set_result(Saved())
        else:
            self._waiting.append(waiting)
            self._waiting_bytes += size
            self._try_now.set()
            if not self._writer or self._writer.done():
                self._writer = asyncio.create_task(self._write_all())
        return asyncio.create_task(self._in_time(waiting.saved))

    async def replay(self, id: str) -> bytes | None:
        return await self.read(lambda store: store.replay(id))

    async def read(self, query: Callable[[Store], T]) -> T:
        """Ask the store something, away from the event loop and from the writes."""
        if self._reads >= _MAX_WAITING_READS:
            raise StoreBusy("too many reads are waiting for the store")
        self._reads += 1
        try:
            return await asyncio.wrap_future(self._readers.submit(query, self._patient_store))
        finally:
            self._reads -= 1

    async def close(self) -> None:
        """Write the races that are waiting. Only a store that is locked or down is waited for."""
        self._closing = True
        self._try_now.set()
        if self._writer:
            if (await asyncio.wait([self._writer], timeout=1))[1]:
                log.warning("waiting up to %d s for the store", _SHUTDOWN_WAIT_SECONDS)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._writer, _SHUTDOWN_WAIT_SECONDS)
        if self._waiting:
            log.warning("races that could not be saved: %d", len(self._waiting))
        self._readers.shutdown(wait=False, cancel_futures=True)
        await asyncio.to_thread(self._thread.shutdown)

    def _best(self, course: str) -> Best | None:
        times = self._store.best_times(course, 1) if self._with_best else []
        return Best(times[0].name, times[0].time_ms) if times else None

    async def _in_time(self, saved: "asyncio.Future[Saved]") -> Saved:
        await asyncio.wait([saved], timeout=_RESULTS_WAIT_SECONDS)
        if saved.done():
            return saved.result()
        self._warn("the store is locked or slow")
        return Saved()

    async def _write_all(self) -> None:
        while self._waiting:
            self._try_now.clear()
            try:
                saved = await asyncio.wrap_future(self._thread.submit(self._waiting[0].write))
            except StoreBusy:
                continue
            except CommandError as error:
                self._warn(str(error))
                for waiting in self._waiting:
                    _settle(waiting, Saved())
                if self._closing and not isinstance(error, StoreDown):
                    return
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._try_now.wait(), _RETRY_SECONDS)
                continue
            except Exception:
                log.exception("a fault has kept a race from being saved")
                saved = Saved()
            written = self._waiting.popleft()
            self._waiting_bytes -= written.size
            _settle(written, saved)
        if not self._working:
            log.warning("races are being saved again")
        self._working = True

    def _warn(self, cause: str) -> None:
        if self._working:
            log.warning("races go on, but are not saved yet: %s", cause)
        self._working = False


def _settle(waiting: _Waiting, saved: Saved) -> None:
    if not waiting.saved.done():
        waiting.saved.set_result(saved)
