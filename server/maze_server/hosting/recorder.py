"""Writing races to the store, on a thread of its own. Races go on whatever happens to it."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from pathlib import Path

from maze_server.game.events import RaceEnded
from maze_shared.clock import now_ms
from maze_shared.errors import CommandError
from maze_shared.options.race_options import RaceOptions
from maze_shared.protocol.messages import Best
from maze_shared.records.replay import record
from maze_shared.records.store import Store, StoreError

log = logging.getLogger("maze")

_LONGEST_WAIT_SECONDS = 5.0  # results are not held up for longer by a disk that hangs
_PATIENCE_SECONDS = {True: 1.5, False: 0.2}  # for a lock, by whether the last write worked


class Recorder:
    def __init__(self, folder: Path, *, with_best: bool = False) -> None:
        self._store = Store(folder, _PATIENCE_SECONDS[True])
        self._with_best = with_best
        self._thread = ThreadPoolExecutor(1, "recorder")
        self._working = True

    def prepare(self) -> None:
        """Say at once if results cannot be kept. A store from a newer release raises."""
        try:
            self._store.prepare()
        except StoreError as error:
            self._note(error)

    async def save(
        self, id: str, room: str, options: RaceOptions, ended: RaceEnded
    ) -> tuple[str | None, Best | None]:
        """Commit a race. Return its replay's id if that was kept, and the course's best time."""
        started = datetime.now(UTC) - timedelta(milliseconds=now_ms() - ended.zero_ms)

        def write() -> tuple[str | None, Best | None]:
            replay = record(ended.race, ended.course, started)
            kept = self._store.save(id, room, asdict(options), replay)
            times = self._store.best_times(replay.course_id(), 1) if self._with_best else []
            return id if kept else None, Best(times[0].name, times[0].time_ms) if times else None

        writing = asyncio.wrap_future(self._thread.submit(write))
        try:
            saved = await asyncio.wait_for(asyncio.shield(writing), _LONGEST_WAIT_SECONDS)
        except (CommandError, TimeoutError) as error:
            self._note(error)
            return None, None
        self._note(None)
        return saved

    async def replay(self, id: str) -> bytes | None:
        return await asyncio.to_thread(self._store.replay, id)

    async def close(self) -> None:
        """Wait for the writes that are under way."""
        await asyncio.to_thread(self._thread.shutdown)

    def _note(self, error: Exception | None) -> None:
        if error and self._working:
            log.warning("races go on, but are not saved: %s", str(error) or "the disk is too slow")
        elif not error and not self._working:
            log.warning("races are being saved again")
        self._working = not error
        self._store.patience = _PATIENCE_SECONDS[self._working]
