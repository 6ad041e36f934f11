"""Results and replays, in SQLite or PostgreSQL. The same queries serve both."""

import json
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from maze_shared.errors import BadInput
from maze_shared.protocol.messages import Standing
from maze_shared.replays.replay import MAX_REPLAY_BYTES, Replay, Run, replay_bytes
from maze_shared.store import ledger, seasons
from maze_shared.store.blanking import blank_new_race
from maze_shared.store.database import Database
from maze_shared.store.details import Attendance, MatchRace
from maze_shared.store.leaderboards import Leaderboards
from maze_shared.store.merging import as_merged
from maze_shared.store.schema import MATCHES, MIGRATIONS, PLAYERS
from maze_shared.store.sqlite import Sqlite
from maze_shared.store.transaction import Transaction, next_number

# SQLite has no queue for its lock: one who waits only looks again, up to 0.1 s later. So pruning
# holds the lock briefly, and then stays away for longer than that.
_PRUNE_HOLD_SECONDS, _PRUNE_PAUSE_SECONDS = 0.1, 0.15
_PAGE_OF_RACES = 1000  # a reader lets go between pages, so that it never holds up a server
_REPLAY_IF_KEPT = (
    "CASE WHEN EXISTS (SELECT 1 FROM replays r WHERE r.race = races.id) THEN replay END"
)


class StoredRace(NamedTuple):
    started: str
    id: int
    replay: str | None  # a race can be too large to have one
    room: str
    course: str
    shortest: int
    seed: int | None
    options: str  # JSON
    standings: str  # JSON
    match_id: str | None = None
    match_race: int | None = None
    match_of: int | None = None


class Span(NamedTuple):
    """The races from one day to another, both included: all of those, or only the latest."""

    since: str = ""
    until: str = "9999-12-31"
    latest: int | None = None

    @property
    def times(self) -> tuple[str, str]:
        return self.since, f"{self.until}T24"


ALL = Span()


class Finish(NamedTuple):
    name: str
    time_ms: int
    replay: str | None


def _stored_row(row: Standing) -> dict[str, object]:
    always = {name: getattr(row, name) for name in ("id", "name", "moves", "place", "time_ms")}
    return always | dict(msgspec.to_builtins(row))


def _note(db: Transaction, attendance: Attendance) -> Attendance:
    """Write down what needs no stored race. Return the attendance, with merged players as one."""
    kept = dict(db.execute("SELECT other, kept FROM merged_players").fetchall())
    attendance = as_merged(attendance, kept)
    ledger.note_players(db, attendance.players)
    ledger.note_daily(db, attendance)
    if attendance.match_end:
        seasons.note_match(db, attendance.match_end)
    return attendance


def _open(where: Path | str, patience: float, warn: Callable[[str], None] | None) -> Database:
    if isinstance(where, Path):
        return Sqlite(where, patience, warn)
    if not where.startswith(("postgresql://", "postgres://")):
        raise BadInput("--store takes a postgresql:// URL. For a folder, give --data")
    try:
        from maze_shared.store.postgres import Postgres
    except ImportError:
        raise BadInput("--store needs the extra: pip install '.[postgres]'") from None
    return Postgres(where, patience)


class Store:
    def __init__(
        self, where: Path | str, patience: float = 2.0, warn: Callable[[str], None] | None = None
    ) -> None:
        """`where` is a folder or a URL. `patience` is the seconds to wait for another's lock.

        `warn` is told if the store has gone, and a new one is begun in its place.
        """
        self.database = _open(where, patience, warn)
        self.name = self.database.name
        self.leaderboards = Leaderboards(self.database)
        self._read, self._writing = self.database.read, self.database.writing

    def prepare(self) -> None:
        """Make the store if there is none, and check that it is one."""
        with self._writing():
            pass

    def bring_up_to_date(self) -> None:
        """Add the tables that an older store lacks. Any other is left alone."""
        if self._read("SELECT 1") and not self._read("SELECT 1", since=len(MIGRATIONS)):
            self.prepare()

    def save(
        self,
        id: str,
        room: str,
        options: Mapping[str, object],
        replay: Replay,
        *,
        whole: bool = True,
        timed: bool = True,
        standings: Sequence[Standing] = (),
        match: MatchRace | None = None,
        attendance: Attendance | None = None,
    ) -> bool:
        """Commit and rate a race. Return whether its replay was whole, and small enough to keep.

        `standings` are those that were announced, if they say more than the replay's do.
        Saving a race again changes nothing, so a commit whose answer was lost can be retried.
        """
        file, course = replay_bytes(replay), replay.course_id()
        kept = whole and len(file) <= MAX_REPLAY_BYTES
        rows = json.dumps([_stored_row(row) for row in standings or replay.standings])
        finishers = [row for row in replay.standings if row.place] if timed else []
        with self._writing() as db:
            if db.execute("SELECT 1 FROM races WHERE replay = ?", (id,)).fetchall():
                return kept
            race = next_number(db, "races", "id")
            facts = id, room, replay.started, course, replay.shortest, replay.seed
            db.execute(
                "INSERT INTO races VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (race, *facts, json.dumps(options), rows),
            )
            db.executemany(
                "INSERT INTO finishes VALUES (?, ?, ?, ?, ?, ?)",
                [(race, s.id, course, s.name, s.place, s.time_ms) for s in finishers],
            )
            if match:
                db.execute("INSERT INTO match_races VALUES (?, ?, ?, ?)", (race, *match))
            if kept:
                db.execute("INSERT INTO replays VALUES (?, ?)", (race, file))
            attendance = _note(db, attendance or Attendance())
            ledger.note_race(db, race, len(replay.runs), attendance)
            ledger.rate_race(db, id, replay.started, attendance.players)
            named: list[Run | Standing] = [*replay.runs, *replay.standings]
            blank_new_race(db, race, (each.name for each in named))
        return kept

    def save_attendance(self, attendance: Attendance) -> None:
        """Note attempts at a daily course, or a match's end, apart from any race."""
        with self._writing() as db:
            _note(db, attendance)

    def prune(self, before: str) -> int:
        """Delete the races that started before an ISO time, and return how many."""
        query = "DELETE FROM races WHERE id IN (SELECT id FROM races WHERE started < ? LIMIT 50)"
        deleted = 0
        while self.database.exists():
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

    def races(self, span: Span = ALL) -> Iterator[list[StoredRace]]:
        """Pages of races, oldest first."""
        columns = "room, course, shortest, seed, options, standings"
        return (list(map(StoredRace._make, page)) for page in self.pages(columns, span))

    def pages(self, columns: str, span: Span = ALL) -> Iterator[list[Any]]:
        """The same, sooner: a row is `started`, `id`, `replay`, these columns, and its match."""
        after = (span.since, 0)
        if span.latest is not None:
            query = (
                "SELECT started, id FROM races WHERE started BETWEEN ? AND ?"
                " ORDER BY started DESC, id DESC LIMIT 1 OFFSET ?"
            )
            after = next(iter(self._read(query, *span.times, min(span.latest, 2**63 - 1))), after)
        match = "NULL, NULL, NULL FROM races"
        if self._read("SELECT 1", since=MATCHES):
            match = "match_id, number, races FROM races LEFT JOIN match_races ON race = id"
        query = (
            f"SELECT started, id, {_REPLAY_IF_KEPT}, {columns}, {match}"
            " WHERE (started, id) > (?, ?) AND started <= ? ORDER BY started, id LIMIT ?"
        )
        while page := self._read(query, *after, span.times[1], _PAGE_OF_RACES):
            yield page
            after = page[-1][:2]

    def wins(self, most: int, span: Span = ALL) -> list[tuple[str, int]]:
        """In the span's days, however many races those have."""
        times = span.times if span.times != ALL.times else ()
        within = "AND race IN (SELECT id FROM races WHERE started BETWEEN ? AND ?)" if times else ""
        return self._read(
            f"SELECT name, count(*) AS wins FROM finishes WHERE place = 1 {within}"
            " GROUP BY name ORDER BY wins DESC, name LIMIT ?",
            *times,
            most,
        )

    def best_times(self, course: str, most: int, span: Span = ALL) -> list[Finish]:
        rows = self._read(
            f"SELECT name, time_ms, {_REPLAY_IF_KEPT}"
            " FROM finishes JOIN races ON races.id = race"
            " WHERE finishes.course = ? AND started BETWEEN ? AND ? ORDER BY time_ms LIMIT ?",
            course,
            *span.times,
            most,
        )
        return list(map(Finish._make, rows))

    def best_run(
        self, course: str | None, name: str, player: str | None = None
    ) -> tuple[Finish, int] | None:
        """A player's best finish on a course, or else a name's, with its id in that race.

        With no course, it is the one that the name last finished.
        """
        if course is None:
            query = "SELECT course FROM finishes WHERE name = ? ORDER BY race DESC LIMIT 1"
            course = next((found for (found,) in self._read(query, name)), "")
        whose = "name = ?"
        if player:
            whose = "(race, racer) IN (SELECT race, racer FROM player_races WHERE player = ?)"
        query = (
            "SELECT name, time_ms, replay, racer FROM finishes JOIN races ON races.id = race"
            f" WHERE finishes.course = ? AND {whose} ORDER BY time_ms LIMIT 1"
        )
        rows = self._read(query, course, player or name, since=PLAYERS if player else 0)
        return (Finish(*rows[0][:3]), rows[0][3]) if rows else None
