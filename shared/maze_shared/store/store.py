"""Results and replays, in SQLite or PostgreSQL. The same queries serve both."""

import json
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from maze_shared.errors import BadInput, CommandError
from maze_shared.protocol.messages import Standing
from maze_shared.replays.replay import MAX_REPLAY_BYTES, Replay, replay_bytes
from maze_shared.store import players, ratings, seasons
from maze_shared.store.backfills import BACKFILLS
from maze_shared.store.database import Database
from maze_shared.store.details import MatchRace, WhoRaced
from maze_shared.store.leaderboards import Leaderboards
from maze_shared.store.merging import as_merged, finish_merges
from maze_shared.store.removing import blank_new_race
from maze_shared.store.schema import COPIED_TABLES, IDENTITY, MATCHES, MIGRATIONS, PLAYERS
from maze_shared.store.sqlite import Sqlite
from maze_shared.store.transaction import Transaction, marks, next_number

# SQLite has no queue for its lock: one who waits only looks again, up to 0.1 s later. So pruning
# holds the lock briefly, and then stays away for longer than that.
_PRUNE_HOLD_SECONDS = 0.1
_PRUNE_PAUSE_SECONDS = 0.15
_RACES_PRUNED_AT_A_TIME = 50
_ROWS_COPIED_AT_A_TIME = 200
_PAGE_OF_RACES = 1000  # a reader lets go between pages, so that it never holds up a server
_LARGEST_INTEGER = 2**63 - 1
_ALWAYS_STORED = ("id", "name", "moves", "place", "time_ms")  # of a standing, even as null
_REPLAY_IF_KEPT = (
    "CASE WHEN EXISTS (SELECT 1 FROM replays r WHERE r.race = races.id) THEN replay END"
)


class StoredRace(NamedTuple):
    """A race as it is listed."""

    started: str
    id: int
    replay: str | None  # a race can be too large to have one
    room: str
    course: str
    shortest: int
    seed: int | None
    options: str  # JSON
    standings: str  # JSON
    match_id: str | None
    match_race: int | None
    match_of: int | None


class Span(NamedTuple):
    """The races from one day to another, both included: all of those, or only the latest."""

    since: str = ""
    until: str = "9999-12-31"
    latest: int | None = None

    @property
    def end(self) -> str:
        """Later than the start of any race on the last day."""
        return f"{self.until}T24"


ALL = Span()


class Finish(NamedTuple):
    """Someone's time on a course."""

    name: str
    time_ms: int
    replay: str | None


class Store:
    """All that servers keep: races, replays, players and their tables."""

    def __init__(
        self, where: Path | str, patience: float = 2.0, warn: Callable[[str], None] | None = None
    ) -> None:
        """`where` is a folder or a URL. `patience` is the seconds to wait for another's lock.

        `warn` is told if the store has gone, and a new one is begun in its place.
        """
        self.database = _open(where, patience, warn)
        self.name = self.database.name
        self.leaderboards = Leaderboards(self.database)
        self._read = self.database.read
        self._writing = self.database.writing

    def prepare(self) -> None:
        """Make the store if there is none, check that it is one, and finish any cut-off merge."""
        with self._writing():
            pass
        finish_merges(self.database)

    def bring_up_to_date(self) -> None:
        """Add the tables that an older store lacks. Any other is left alone."""
        is_a_store = self._read("SELECT 1")
        has_every_table = self._read("SELECT 1", since=len(MIGRATIONS))
        if is_a_store and not has_every_table:
            self.prepare()

    def id(self) -> str:
        """Random, and the same wherever the store is moved. This makes the store if need be."""
        query = "SELECT id FROM store_id"
        if rows := self._read(query, since=IDENTITY):
            return str(rows[0][0])
        with self._writing() as db:
            return str(db.execute(query).fetchone()[0])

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
        who_raced: WhoRaced | None = None,
    ) -> bool:
        """Commit and rate a race. Return whether its replay was whole, and small enough to keep.

        `standings` are those that were announced, if they say more than the replay's do.
        Saving a race again changes nothing, so a commit whose answer was lost can be retried.
        """
        file = replay_bytes(replay)
        keeps_replay = whole and len(file) <= MAX_REPLAY_BYTES
        course = replay.course_id()
        who_raced = who_raced or WhoRaced()
        behind_ghost = _places_behind_ghost(replay, who_raced.ghost_ms)
        who_raced = _with_places(who_raced, behind_ghost)
        rows = json.dumps([_stored_row(row, behind_ghost) for row in standings or replay.standings])
        finishes = [
            (row.id, course, row.name, behind_ghost.get(row.id, row.place), row.time_ms)
            for row in replay.standings
            if timed and row.place
        ]
        with self._writing() as db:
            if db.execute("SELECT 1 FROM races WHERE replay = ?", (id,)).fetchall():
                return keeps_replay
            race = next_number(db, "races", "id")
            facts = (id, room, replay.started, course, replay.shortest, replay.seed)
            db.execute(
                "INSERT INTO races VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (race, *facts, json.dumps(options), rows),
            )
            db.executemany(
                "INSERT INTO finishes VALUES (?, ?, ?, ?, ?, ?)",
                [(race, *finish) for finish in finishes],
            )
            if match:
                db.execute("INSERT INTO match_races VALUES (?, ?, ?, ?)", (race, *match))
            if keeps_replay:
                db.execute("INSERT INTO replays VALUES (?, ?)", (race, file))
            who_raced = _note_who_raced(db, who_raced)
            players.note_race(db, race, replay, who_raced)
            players.note_daily_tries(db, id, replay, who_raced)
            ratings.rate_race(db, id, replay.started, who_raced.players)
            blank_new_race(db, race, replay)
        return keeps_replay

    def save_who_raced(self, who_raced: WhoRaced) -> None:
        """Note tries at a daily course, or a match's end, apart from any race."""
        with self._writing() as db:
            _note_who_raced(db, who_raced)

    def prune(self, before: str) -> int:
        """Delete the races that started before an ISO time, and return how many."""
        query = "DELETE FROM races WHERE id IN (SELECT id FROM races WHERE started < ? LIMIT ?)"
        deleted = 0
        while self.database.exists():
            with self._writing() as db:
                until = time.monotonic() + _PRUNE_HOLD_SECONDS
                while batch := db.execute(query, (before, _RACES_PRUNED_AT_A_TIME)).rowcount:
                    deleted += batch
                    if time.monotonic() >= until:
                        break
            if not batch:
                break
            time.sleep(_PRUNE_PAUSE_SECONDS)
        return deleted

    def copy_into(self, target: "Store") -> int:
        """Copy all or nothing into an empty store, which keeps its own id. Count the races."""
        with target.database.writing() as db, self.database.reading() as (source, tables):
            for table in COPIED_TABLES:
                if db.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchall():
                    raise CommandError(
                        f"{target.name} is not empty: copy before any server uses it"
                    )
            for table in COPIED_TABLES:
                if table in tables:
                    _copy_table(table, source, db)
            for backfill in BACKFILLS:
                if backfill.table not in tables:
                    backfill.fill(db)
            return int(db.execute("SELECT count(*) FROM races").fetchone()[0])

    def replay(self, id: str) -> bytes | None:
        query = "SELECT file FROM replays JOIN races ON races.id = race WHERE replay = ?"
        rows = self._read(query, id)
        return rows[0][0] if rows else None

    def races(self, span: Span = ALL) -> Iterator[list[StoredRace]]:
        """Pages of races, oldest first."""
        for page in self.pages("room, course, shortest, seed, options, standings", span):
            yield [StoredRace(*row) for row in page]

    def pages(self, columns: str, span: Span = ALL) -> Iterator[list[Any]]:
        """The same, sooner: a row is `started`, `id`, `replay`, these columns, and its match."""
        if self._read("SELECT 1", since=MATCHES):
            match = "match_id, number, races FROM races LEFT JOIN match_races ON race = id"
        else:
            match = "NULL, NULL, NULL FROM races"
        query = (
            f"SELECT started, id, {_REPLAY_IF_KEPT}, {columns}, {match}"
            " WHERE (started, id) > (?, ?) AND started <= ? ORDER BY started, id LIMIT ?"
        )
        started, id = self._just_before(span)
        while page := self._read(query, started, id, span.end, _PAGE_OF_RACES):
            yield page
            started, id = page[-1][:2]

    def _just_before(self, span: Span) -> tuple[str, int]:
        """The start and id after which the span's races come."""
        if span.latest is not None:
            query = (
                "SELECT started, id FROM races WHERE started BETWEEN ? AND ?"
                " ORDER BY started DESC, id DESC LIMIT 1 OFFSET ?"
            )
            if rows := self._read(query, span.since, span.end, min(span.latest, _LARGEST_INTEGER)):
                started, id = rows[0]
                return started, id
        return span.since, 0

    def wins(self, most: int, span: Span = ALL) -> list[tuple[str, int]]:
        """In the span's days, however many races those have."""
        wins = "SELECT name, count(*) AS wins FROM finishes WHERE place = 1"
        by_name = "GROUP BY name ORDER BY wins DESC, name LIMIT ?"
        if span.since == ALL.since and span.until == ALL.until:  # the index alone answers this
            return self._read(f"{wins} {by_name}", most)
        in_span = "race IN (SELECT id FROM races WHERE started BETWEEN ? AND ?)"
        return self._read(f"{wins} AND {in_span} {by_name}", span.since, span.end, most)

    def best_times(self, course: str, most: int, span: Span = ALL) -> list[Finish]:
        query = (
            f"SELECT name, time_ms, {_REPLAY_IF_KEPT} FROM finishes JOIN races ON races.id = race"
            " WHERE finishes.course = ? AND started BETWEEN ? AND ? ORDER BY time_ms LIMIT ?"
        )
        return [Finish(*row) for row in self._read(query, course, span.since, span.end, most)]

    def best_run(
        self, course: str | None, name: str, player: str | None = None
    ) -> tuple[Finish, int] | None:
        """A player's best finish on a course, or else a name's, with its id in that race.

        With no course, it is the one that the name last finished.
        """
        if course is None:
            query = "SELECT course FROM finishes WHERE name = ? ORDER BY race DESC LIMIT 1"
            if not (latest := self._read(query, name)):
                return None
            course = latest[0][0]
        finishes = (
            "SELECT name, time_ms, replay, racer FROM finishes JOIN races ON races.id = race"
            " WHERE finishes.course = ?"
        )
        best = "ORDER BY time_ms LIMIT 1"
        if player:
            own = "(race, racer) IN (SELECT race, racer FROM player_races WHERE player = ?)"
            rows = self._read(f"{finishes} AND {own} {best}", course, player, since=PLAYERS)
        else:
            rows = self._read(f"{finishes} AND name = ? {best}", course, name)
        if not rows:
            return None
        *finish, racer = rows[0]
        return Finish(*finish), racer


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


def _places_behind_ghost(replay: Replay, ghost_ms: int | None) -> dict[int, int]:
    """The ghost takes a place. Return the places of those whom it beat, by racer."""
    if ghost_ms is None:
        return {}
    return {
        row.id: row.place + 1
        for row in replay.standings
        if row.place and row.time_ms and row.time_ms > ghost_ms
    }


def _with_places(who_raced: WhoRaced, places: Mapping[int, int]) -> WhoRaced:
    placed = [p._replace(place=places.get(p.racer, p.place)) for p in who_raced.players]
    return who_raced._replace(players=placed)


def _stored_row(row: Standing, places: Mapping[int, int]) -> dict[str, object]:
    stored = {name: getattr(row, name) for name in _ALWAYS_STORED}
    stored.update(msgspec.to_builtins(row))
    stored["place"] = places.get(row.id, row.place)
    return stored


def _note_who_raced(db: Transaction, who_raced: WhoRaced) -> WhoRaced:
    """Write down what needs no stored race. Return who raced, with merged players as one."""
    merged = players.merged_players(db)
    who_raced = as_merged(who_raced, merged)
    players.note_players(db, who_raced.players, merged)
    players.note_daily(db, who_raced)
    if who_raced.match_end:
        seasons.note_match(db, who_raced.match_end)
    return who_raced


def _copy_table(table: str, source: Transaction, target: Transaction) -> None:
    cursor = source.execute(f"SELECT * FROM {table}")
    while rows := cursor.fetchmany(_ROWS_COPIED_AT_A_TIME):
        target.executemany(f"INSERT INTO {table} VALUES ({marks(rows[0])})", rows)
