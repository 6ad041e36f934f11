"""Writing to the store and reading from it, off the event loop. Races go on whatever it does.

Each race is first written with its room, and then to a folder of its own, where it is deleted once
the store has it. So a store that is down loses nothing, even if the server is killed. If that
folder cannot be written either, the race waits in memory.
"""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

from maze_server.hosting.room_files import RoomFile
from maze_server.hosting.unsaved import (
    Unsaved,
    adopt_strays,
    other_folders,
    read_unsaved,
    unsaved_files,
)
from maze_server.net.tasks import BackgroundTasks, in_thread
from maze_server.race.record import RaceEnded, Saved
from maze_shared.errors import CommandError, StoreBusy, StoreDown, StoreError
from maze_shared.store.details import WhoRaced
from maze_shared.store.store import Store

log = logging.getLogger("maze")

MAX_BYTES_IN_MEMORY = 256 * 2**20
_RESULTS_WAIT_SECONDS = 5.0  # results are not held up for longer by a store that is slow
_READ_SECONDS = 8.0
_SHUTDOWN_SECONDS = 1.0  # for the store, when every race that waits is on disk
_LAST_CHANCE_SECONDS = 30.0  # for a store that is locked or down, when some are not
_PATIENCE_SECONDS = 0.25  # for a lock, in one try
_RETRY_SECONDS = 1.0  # after any other failure
_MAX_WAITING_READS = 2000
# For a guess at the memory that a waiting race takes.
_BYTES_A_RACER = 2000
_BYTES_A_STEP = 10

T = TypeVar("T")


@dataclass(eq=False)
class _Waiting:
    """A race that the store does not have yet."""

    race: Unsaved | None  # once it is on disk, it is kept only until its results have gone out
    path: Path | None
    size: int = 0
    saved: "asyncio.Future[Saved]" = field(default_factory=asyncio.Future)
    is_safe: Callable[[], None] = lambda: None  # it is called once its room need not keep it

    def settle(self, saved: Saved) -> None:
        if not self.saved.done():
            self.saved.set_result(saved)
        if self.path:
            self.race = None


class Recorder:
    """It saves races one at a time, in the order that they ended."""

    def __init__(self, where: Path | str, folder: Path, *, solo: bool = False) -> None:
        self.lost = 0  # races that are neither in the store nor on disk
        self._store = Store(where, _PATIENCE_SECONDS, warn=log.warning)
        self._patient_store = Store(where)
        self._folder = folder
        self._solo = solo
        self._has_an_address = not isinstance(where, Path)  # which could change
        self._looked_for_strays = False
        self._readers = asyncio.Semaphore(2)
        self._reads = 0
        self._in_order = asyncio.Lock()
        self._queueing = BackgroundTasks()
        self._writing = BackgroundTasks()
        self._waiting: deque[_Waiting] = deque()
        self._writer: asyncio.Task[None] | None = None
        self._try_now = asyncio.Event()
        self._working = self._readable = True
        self._closing = False

    async def prepare(self) -> None:
        """Say at once if results cannot be kept. A store from a newer release raises."""
        paths = unsaved_files(self._folder)
        try:
            async with asyncio.timeout(_READ_SECONDS):
                await in_thread(self._store.prepare)
                paths += await self._strays()
        except (StoreBusy, TimeoutError):
            pass  # the first save prepares it
        except StoreError as error:
            self._warn(str(error))
        if paths:
            log.info("races that an earlier run could not save: %d", len(paths))
            self._add(*(_Waiting(None, path) for path in sorted(paths)))
        for other in other_folders(self._folder):
            log.warning(
                "races wait in %s for another store: if they are for this one, move them to %s "
                "and start again",
                other,
                self._folder,
            )

    def save(
        self, id: str, room: str, ended: RaceEnded, room_file: RoomFile | None = None
    ) -> Awaitable[Saved]:
        """Queue a race at once. Awaiting the result gives the store a few seconds to commit it."""
        race = ended.race
        racers = sum(_BYTES_A_RACER + _BYTES_A_STEP * entry.seq for entry in race.everyone())
        build = partial(Unsaved.of, id, room, ended, solo=self._solo)
        return self._save(build, len(race.maze.tiles) + racers, room_file)

    def save_who_raced(
        self, id: str, who_raced: WhoRaced, room_file: RoomFile | None = None
    ) -> Awaitable[Saved]:
        return self._save(partial(Unsaved, id, who_raced), _BYTES_A_RACER, room_file)

    async def read(self, query: Callable[[Store], T]) -> T:
        """Ask the store something, away from the event loop and from the writes."""
        if self._reads >= _MAX_WAITING_READS:
            raise StoreBusy("too many reads are waiting for the store")
        self._reads += 1
        try:
            async with asyncio.timeout(_READ_SECONDS):
                await self._readers.acquire()
                reading = in_thread(partial(query, self._patient_store))
                reading.add_done_callback(self._read_ended)  # a read that hangs keeps its thread
                return await asyncio.shield(reading)
        except TimeoutError:
            raise StoreDown(f"{self._store.name} does not answer") from None
        finally:
            self._reads -= 1

    async def close(self) -> None:
        """Write the races that are waiting, if the store will take them soon."""
        self._closing = True
        await self._queueing.finish(_LAST_CHANCE_SECONDS)
        self._try_now.set()
        await self._writing.finish(_SHUTDOWN_SECONDS)
        if self._writer and not self._writer.done() and self._in_memory():
            log.warning("waiting up to %d s for the store", _LAST_CHANCE_SECONDS)
            await self._writing.finish(_LAST_CHANCE_SECONDS)
        self._writing.cancel()
        self.lost += len(self._in_memory())
        if on_disk := len(self._waiting) - len(self._in_memory()):
            log.warning("races that wait in %s for the next start: %d", self._folder, on_disk)

    def _read_ended(self, reading: "asyncio.Future[T]") -> None:
        self._readers.release()
        fault = None if reading.cancelled() else reading.exception()
        failed = isinstance(fault, StoreError) and not isinstance(fault, StoreBusy)
        if failed and self._readable and self._working:
            log.warning("the store cannot be read: %s", fault)
        self._readable = not failed

    def _in_memory(self) -> list[_Waiting]:
        return [waiting for waiting in self._waiting if not waiting.path]

    def _save(
        self, build: Callable[[], Unsaved], size: int, room_file: RoomFile | None
    ) -> Awaitable[Saved]:
        waiting = _Waiting(None, None, size)
        build = cache(build)
        with_room = None
        if room_file:
            with_room = room_file.write_with(build)
            waiting.is_safe = partial(room_file.release, build)
        self._queueing.start(self._queue(waiting, build, with_room))
        return waiting.saved

    async def _strays(self) -> list[Path]:
        """The races that wait for this store under an address that it had before."""
        if self._looked_for_strays or not self._has_an_address:
            return []
        store_id = await in_thread(self._store.id)
        self._looked_for_strays = True
        return await in_thread(partial(adopt_strays, self._folder, store_id))

    async def _queue(
        self,
        waiting: _Waiting,
        build: Callable[[], Unsaved],
        with_room: "asyncio.Future[None] | None",
    ) -> None:
        try:
            async with self._in_order:
                if with_room:
                    await asyncio.wait([with_room], timeout=_RESULTS_WAIT_SECONDS)
                waiting.race = race = await in_thread(build)
                with suppress(OSError):
                    waiting.path = await in_thread(partial(race.write, self._folder))
                    waiting.is_safe()
        except Exception:
            log.exception("a fault has kept a race from being saved")
            self._lose(waiting)
            return
        others = [] if waiting.path else self._in_memory()
        if others and sum(each.size for each in others) + waiting.size > MAX_BYTES_IN_MEMORY:
            log.warning("a race is lost: %d are already waiting for the store", len(others))
            self._lose(waiting)
            return
        self._add(waiting)
        asyncio.get_running_loop().call_later(
            _RESULTS_WAIT_SECONDS, self._give_up_on, waiting.saved
        )

    def _lose(self, waiting: _Waiting) -> None:
        self.lost += 1
        waiting.is_safe()
        waiting.settle(Saved())

    def _give_up_on(self, saved: "asyncio.Future[Saved]") -> None:
        for waiting in () if saved.done() else self._waiting:
            if waiting.saved is saved:
                self._warn("the store is locked or slow")
                waiting.settle(Saved())

    def _add(self, *races: _Waiting) -> None:
        self._waiting += races
        self._try_now.set()
        if not self._writer or self._writer.done():
            self._writer = self._writing.start(self._write_all())

    def _write(self, race: Unsaved | None, path: Path | None) -> Saved:
        race = race or (read_unsaved(path) if path else None)
        saved = race.save(self._store) if race else Saved()
        if path:
            with suppress(OSError):  # one that stays is only saved again, which changes nothing
                path.unlink()
        return saved

    async def _write_all(self) -> None:
        while self._waiting:
            self._try_now.clear()
            first = self._waiting[0]
            try:
                first.settle(await in_thread(partial(self._write, first.race, first.path)))
                first.is_safe()
            except StoreBusy:
                continue
            except CommandError as error:
                self._warn(str(error))
                for waiting in self._waiting:
                    waiting.settle(Saved())
                if self._closing and not isinstance(error, StoreDown):
                    return
                with suppress(TimeoutError):
                    async with asyncio.timeout(_RETRY_SECONDS):
                        await self._try_now.wait()
                continue
            except Exception:
                log.exception("a fault has kept %s from being saved", first.path or "a race")
                self._lose(first)
            self._waiting.popleft()
            with suppress(CommandError):
                self._waiting += [_Waiting(None, path) for path in await self._strays()]
        if not self._working:
            log.warning("races are being saved again")
        self._working = True

    def _warn(self, cause: str) -> None:
        if self._working:
            log.warning("races go on, but are not saved yet: %s", cause)
        self._working = False
