"""Keeping rooms on disk, so that they outlast the server.

A room's file also holds any race that the room has counted and that is not yet safe elsewhere. The
two are written together, so after a crash a race is in both the match and the store, or in neither.
A later release must be able to read these files: only add fields, with defaults.
"""

import asyncio
import hashlib
import logging
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec
from filelock import FileLock
from msgspec import Raw, Struct

from maze_server.hosting.unsaved import Unsaved
from maze_server.net.tasks import BackgroundTasks, in_thread
from maze_server.room.kept import KeptRoom
from maze_shared.clock import now_ms
from maze_shared.files import write_atomically
from maze_shared.options.race_options import RaceOptions
from maze_shared.options.room_options import RoomOptions
from maze_shared.protocol.limits import KEPT_MS

log = logging.getLogger("maze")

_SUFFIX = ".room"
_LOCK = "lock"
_LOCK_SECONDS = 1  # another server may be looking through the folder as it starts
_TOUCH_MS = 60_000  # a file's time says how lately its server was running
_RETRY_MS = 5000
_WRITES_AT_ONCE = 2
_SHUTDOWN_SECONDS = 5


class StoredRoom(Struct):
    """A room, with what it was opened with."""

    code: str
    race: RaceOptions
    room: RoomOptions
    host_key: str | None  # only if the server made it up
    network: str  # that a guest made it from
    state: KeptRoom


class _Contents(Struct):
    """The parts are read one by one, so that a room which cannot be read loses no race."""

    room: bytes | None
    waiting: list[Raw]  # each an `Unsaved`
    waiting_folder: str  # the name of the one that they belong in


class RoomFolder:
    """The folder of one server's rooms. Servers that share `--data` each have their own."""

    def __init__(self, data: Path, waiting_folder: Path) -> None:
        self.waiting_folder = waiting_folder
        self.writers = BackgroundTasks()
        self.turns = asyncio.Semaphore(_WRITES_AT_ONCE)
        self._root = data / "rooms"
        self._path: Path | None = None  # if it could be locked
        self._lock: FileLock | None = None
        self._working = True

    def open(self, public_url: str | None, port: int) -> list[StoredRoom]:
        """Take the folder, and return the rooms to reopen, the most recently written first."""
        names = [f"port-{port}"]
        if public_url:
            names.insert(0, f"url-{hashlib.sha256(public_url.encode()).hexdigest()[:12]}")
        try:
            self._root.mkdir(0o700, parents=True, exist_ok=True)
            self._take_one_of(names)
            self._tidy_other_servers_folders()
            return self._read_all(self._path) if self._path else []
        except OSError as error:
            self.note_failure(error)
            return []

    def file_for(self, code: str, snapshot: Callable[[], StoredRoom]) -> "RoomFile | None":
        return RoomFile(self, self._path / f"{code}{_SUFFIX}", snapshot) if self._path else None

    async def close(self) -> None:
        await self.writers.finish(_SHUTDOWN_SECONDS)
        self.writers.cancel()
        if self._lock:
            self._lock.release()

    def note_failure(self, error: Exception) -> None:
        if self._working:
            cause = error.strerror if isinstance(error, OSError) else error
            log.warning("races go on, but rooms cannot be kept in %s: %s", self._root, cause)
        self._working = False

    def note_success(self) -> None:
        if not self._working:
            log.warning("rooms are being kept again")
        self._working = True

    def _take_one_of(self, names: Iterable[str]) -> None:
        for name in names:
            (self._root / name).mkdir(0o700, exist_ok=True)
            with suppress(TimeoutError):
                self._lock = _locked(self._root / name, _LOCK_SECONDS)
                self._path = self._root / name
                return
        log.warning("rooms are not kept, since a server with this port also uses %s", self._root)

    def _tidy_other_servers_folders(self) -> None:
        for folder in self._root.iterdir():
            if folder == self._path:
                continue
            with suppress(OSError):  # its server is running, or has just tidied it too
                lock = _locked(folder, 0)
                try:
                    self._read_all(folder)
                    is_empty = not any(folder.glob(f"*{_SUFFIX}"))
                finally:
                    lock.release()
                if is_empty:
                    (folder / _LOCK).unlink(missing_ok=True)
                    folder.rmdir()

    def _read_all(self, folder: Path) -> list[StoredRoom]:
        """Rescue the races that wait in a folder's files, and delete the files that are too old."""
        ages = {path: time.time() - path.stat().st_mtime for path in folder.iterdir()}
        rooms = []
        for path in sorted(ages, key=ages.__getitem__):
            is_too_old = ages[path] * 1000 > KEPT_MS
            try:
                if path.suffix == _SUFFIX:
                    room = self._rescue_races(path)
                    if room and not is_too_old and folder == self._path:
                        rooms.append(msgspec.msgpack.decode(room, type=StoredRoom))
            except ValueError as error:
                log.warning("the room in %s cannot be read, and is left out: %s", path, error)
            except OSError as error:
                log.warning("the room in %s is left out: %s", path, error.strerror)
                continue
            if is_too_old and path.name != _LOCK:
                path.unlink()
        return rooms

    def _rescue_races(self, path: Path) -> bytes | None:
        contents = msgspec.msgpack.decode(path.read_bytes(), type=_Contents)
        folder = self.waiting_folder.with_name(contents.waiting_folder)
        for record in contents.waiting:
            msgspec.msgpack.decode(record, type=Unsaved).write(folder)
        return contents.room


def _locked(folder: Path, seconds: float) -> FileLock:
    lock = FileLock(folder / _LOCK, mode=0o600, thread_local=False)
    lock.acquire(seconds)
    return lock


class RoomFile:
    """One room's file. Writing is done on a thread, and changes that come meanwhile are joined."""

    def __init__(self, folder: RoomFolder, path: Path, snapshot: Callable[[], StoredRoom]) -> None:
        self._folder = folder
        self._path = path
        self._snapshot: Callable[[], StoredRoom] | None = snapshot  # None once the room has gone
        self._records: list[Callable[[], Unsaved]] = []
        self._written: bytes | None = None  # the room, as the file has it
        self._rewrite_ms = 0  # when it is written even if it is the same
        self._failed = False
        self._next_write: asyncio.Future[None] | None = None  # one that has yet to look at the room
        self._in_order = asyncio.Lock()

    def note_change(self) -> None:
        is_due = now_ms() >= self._rewrite_ms
        if self._next_write or (self._failed and not is_due):
            return
        if is_due or self._encoded_room() != self._written:
            self.write()

    def write(self) -> "asyncio.Future[None]":
        """It is done when the file has the room as it now is, or when that has failed."""
        if not self._next_write:
            self._next_write = self._folder.writers.start(self._write())
        return self._next_write

    def write_with(self, record: Callable[[], Unsaved]) -> "asyncio.Future[None]":
        """From now until `release`, the room is written only with this record."""
        self._records.append(record)
        return self.write()

    def release(self, record: Callable[[], Unsaved]) -> None:
        if record in self._records:
            self._records.remove(record)
            self.write()

    def delete(self) -> None:
        self._snapshot = None
        self.write()

    def _encoded_room(self) -> bytes | None:
        try:
            return msgspec.msgpack.encode(self._snapshot()) if self._snapshot else None
        except ValueError as error:  # such as a maze file whose name is not Unicode
            self._folder.note_failure(error)
            return None

    async def _write(self) -> None:
        async with self._in_order, self._folder.turns:
            self._next_write = None
            room = self._encoded_room()
            try:
                await in_thread(partial(self._put, room, list(self._records)))
            except OSError as error:
                self._folder.note_failure(error)
                self._failed = True
                self._rewrite_ms = now_ms() + _RETRY_MS
                return
        self._failed = False
        self._written = room
        self._rewrite_ms = now_ms() + _TOUCH_MS
        if room:
            self._folder.note_success()

    def _put(self, room: bytes | None, records: list[Callable[[], Unsaved]]) -> None:
        if not (room or records):
            self._path.unlink(missing_ok=True)
            return
        try:
            waiting = [Raw(msgspec.msgpack.encode(record())) for record in records]
            contents = _Contents(room, waiting, self._folder.waiting_folder.name)
            write_atomically(self._path, msgspec.msgpack.encode(contents))
        except Exception:
            if records:  # the old file would have that race run, and counted, a second time
                self._path.unlink(missing_ok=True)
            raise
