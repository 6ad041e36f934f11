"""Results and replays in SQLite.

Each call opens the file afresh, so servers and readers can share it, and a store that was
locked or full works again as soon as it can. The default rollback journal is kept on purpose:
at rest the store is one file, which can be read on a read-only disk.
"""

import json
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from maze_shared.errors import CommandError
from maze_shared.protocol.messages import Standing
from maze_shared.records.details import MatchRace
from maze_shared.records.replay import MAX_REPLAY_BYTES, Replay, replay_bytes
from maze_shared.records.schema import migrate, migrations_applied

FILE_NAME = "races.sqlite3"
# SQLite has no queue for its lock: one who waits only looks again, up to 0.1 s later. So pruning
# holds the lock briefly, and then stays away for longer than that.
_PRUNE_HOLD_SECONDS, _PRUNE_PAUSE_SECONDS = 0.1, 0.15
_PAGE_OF_RACES = 5000  # a reader lets go between pages, so that it never holds up a server


class StoreError(CommandError):
    """The store cannot be used just now."""


class StoreBusy(StoreError):
    """Someone else has the store locked, which should soon pass."""


class StoredRace(NamedTuple):
    id: int
    replay: str
    room: str
    started: str
    course: str
    shortest: int
    seed: int | None
    options: str  # JSON
    standings: str  # JSON
    match_id: str | None = None
    match_race: int | None = None
    match_of: int | None = None


class Finish(NamedTuple):
    name: str
    time_ms: int
    replay: str


def _stored_row(row: Standing) -> dict[str, object]:
    always = {name: getattr(row, name) for name in ("id", "name", "moves", "place", "time_ms")}
    return always | dict(msgspec.to_builtins(row))


class Store:
    def __init__(self, folder: Path, patience: float = 2.0) -> None:
        self.path = folder / FILE_NAME
        self.patience = patience  # seconds to wait for someone else's lock

    def prepare(self) -> None:
        """Make the store if there is none, and check that it is one."""
        with self._writing():
            pass

    def save(
        self,
        id: str,
        room: str,
        options: Mapping[str, object],
        replay: Replay,
        *,
        whole: bool = True,
        match: MatchRace | None = None,
    ) -> bool:
        """Commit a race. Return whether its replay was kept: it must be whole, and not too big."""
        file, course = replay_bytes(replay), replay.course_id()
        standings = json.dumps([_stored_row(row) for row in replay.standings])
        with self._writing() as db:
            race = db.execute(
                "INSERT INTO races VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
                (
                    *(id, room, replay.started, course, replay.shortest, replay.seed),
                    *(json.dumps(options), standings),
                ),
            ).lastrowid
            db.executemany(
                "INSERT INTO finishes VALUES (?, ?, ?, ?, ?, ?)",
                [
                    (race, s.id, course, s.name, s.place, s.time_ms)
                    for s in replay.standings
                    if s.place
                ],
            )
            if match:
                db.execute("INSERT INTO match_races VALUES (?, ?, ?, ?)", (race, *match))
            if kept := whole and len(file) <= MAX_REPLAY_BYTES:
                db.execute("INSERT INTO replays VALUES (?, ?)", (race, file))
        return kept

    def prune(self, before: str) -> int:
        """Delete the races that started before an ISO time, and return how many."""
        query = "DELETE FROM races WHERE id IN (SELECT id FROM races WHERE started < ? LIMIT 50)"
        deleted = 0
        while self.path.exists():
            with self._writing() as db:
                until = time.monotonic() + _PRUNE_HOLD_SECONDS
                while batch := db.execute(query, (before,)).rowcount:
                    deleted += batch
                    if time.monotonic() >= until:
                        break
            if not batch:
                break
            time.sleep(_PRUNE_PAUSE_SECONDS)
        return deleted

    def replay(self, id: str) -> bytes | None:
        rows = self._read(
            "SELECT file FROM replays JOIN races ON races.id = race WHERE replay = ?", id
        )
        return rows[0][0] if rows else None

    def races(self, latest: int | None = None) -> Iterator[list[StoredRace]]:
        """Pages of races, oldest first: all of them, or only the latest."""
        after = ("", 0)
        if latest is not None:
            query = "SELECT started, id FROM races ORDER BY started DESC, id DESC LIMIT 1 OFFSET ?"
            after = next(iter(self._read(query, min(latest, 2**63 - 1))), after)
        source = "races.*, NULL, NULL, NULL FROM races"
        if self._read("SELECT 1 FROM sqlite_master WHERE name = 'match_races'"):
            source = (
                "races.*, match_id, number, races FROM races LEFT JOIN match_races ON race = id"
            )
        query = f"SELECT {source} WHERE (started, id) > (?, ?) ORDER BY started, id LIMIT ?"
        while page := list(map(StoredRace._make, self._read(query, *after, _PAGE_OF_RACES))):
            yield page
            after = (page[-1].started, page[-1].id)

    def wins(self, most: int) -> list[tuple[str, int]]:
        return self._read(
            "SELECT name, count(*) AS wins FROM finishes WHERE place = 1"
            " GROUP BY name ORDER BY wins DESC, name LIMIT ?",
            most,
        )

    def best_times(self, course: str, most: int) -> list[Finish]:
        rows = self._read(
            "SELECT name, time_ms, replay FROM finishes JOIN races ON races.id = race"
            " WHERE finishes.course = ? ORDER BY time_ms LIMIT ?",
            course,
            most,
        )
        return list(map(Finish._make, rows))

    def best_of(self, name: str, course: str) -> Finish | None:
        rows = self._read(
            "SELECT name, time_ms, replay FROM finishes JOIN races ON races.id = race"
            " WHERE finishes.course = ? AND name = ? ORDER BY time_ms LIMIT 1",
            course,
            name,
        )
        return Finish(*rows[0]) if rows else None

    def _read(self, query: str, *arguments: object) -> list[Any]:
        with self._explained():
            if not self.path.exists():
                return []
            with self._connect() as db:
                db.execute("BEGIN")
                empty = migrations_applied(db, self.path) is None
                return [] if empty else db.execute(query, arguments).fetchall()

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._explained():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self._connect() as db:
                db.execute("PRAGMA foreign_keys = ON")
                db.execute("BEGIN IMMEDIATE")
                migrate(db, self.path)
                yield db
                db.execute("COMMIT")

    def _connect(self) -> closing[sqlite3.Connection]:
        return closing(sqlite3.connect(self.path, timeout=self.patience, isolation_level=None))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            if getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY"):
                raise StoreBusy(f"{self.path} is locked by another program: try again") from None
            cause = error.strerror if isinstance(error, OSError) else error
            raise StoreError(
                f"cannot use {self.path} ({cause}): mend that, or give another --data folder"
            ) from None
