"""A seat's token on disk, so that a client that was killed can resume.

Each seat has a file and a lock of its own. The system frees the lock when its process dies, so
a token that can be locked belongs to no live client. With no usable folder, nothing is kept.
"""

import hashlib
import secrets
import time
from contextlib import suppress
from pathlib import Path

import platformdirs
from filelock import BaseFileLock, FileLock

_STALE_SECONDS = 24 * 3600


class SeatFile:
    def __init__(self, url: str, name: str | None) -> None:
        self._folder = platformdirs.user_state_path("maze-race", appauthor=False) / "seats"
        self._owner = url, name
        self._held: tuple[Path, BaseFileLock] | None = None

    def claim(self, room: str) -> str | None:
        """The token that a dead client of this name left for this room, if there is one."""
        with suppress(OSError, ValueError):
            ages = {
                path: time.time() - path.stat().st_mtime for path in self._folder.glob("*.seat")
            }
            for path in ages:
                if ages[path] > _STALE_SECONDS and self._lock(path):
                    self.forget()
            for path in sorted(ages, key=ages.__getitem__):
                if path.name.startswith(self._key(room)) and path.exists() and self._lock(path):
                    return path.read_text("utf-8")
        return None

    def keep(self, room: str, token: str) -> None:
        self.forget()
        with suppress(OSError):
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            path = self._folder / f"{self._key(room)}-{secrets.token_hex(4)}.seat"
            if self._lock(path):
                path.touch(0o600)
                path.write_text(token, "utf-8")

    def forget(self) -> None:
        if self._held:
            (path, lock), self._held = self._held, None
            with suppress(OSError):
                path.unlink(missing_ok=True)
                lock.release()
                Path(lock.lock_file).unlink(missing_ok=True)

    def _key(self, room: str) -> str:
        return hashlib.sha256(ascii((*self._owner, room.upper())).encode()).hexdigest()[:16]

    def _lock(self, path: Path) -> bool:
        lock = FileLock(path.with_suffix(".lock"), mode=0o600)
        try:
            lock.acquire(blocking=False)
        except TimeoutError:
            return False
        self._held = path, lock
        return True
