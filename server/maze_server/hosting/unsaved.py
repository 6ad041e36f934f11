"""A race on its way to the store, and the folder in which it waits until it is there.

A file is msgpack, and a later release must be able to read it: only add fields, with defaults.
"""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from maze_server.game.events import RaceEnded, Saved
from maze_shared.files import write_atomically
from maze_shared.protocol.messages import Best, Standing
from maze_shared.replays.replay import Replay, record, utc_time
from maze_shared.store.details import Attendance, MatchRace
from maze_shared.store.merging import as_merged
from maze_shared.store.store import Store

_SUFFIX = ".unsaved"

T = TypeVar("T")


class Unsaved(msgspec.Struct):
    id: str
    attendance: Attendance
    replay: Replay | None = None  # with none, only the attendance is stored
    room: str = ""
    options: dict[str, Any] = {}
    whole: bool = True  # whether the replay has every step
    match: MatchRace | None = None
    fresh_maze: bool = True  # if so, nobody has an earlier time on it
    solo_racer: str | None = None  # in a solo game, the name of the person
    timed: bool = True  # whether its times may be best times, which head starts rule out
    standings: list[Standing] = []

    @classmethod
    def of(cls, id: str, room: str, ended: RaceEnded, *, solo: bool) -> "Unsaved":
        race, terms = ended.race, ended.terms
        if not race.entries:
            return cls(id, ended.attendance)
        replay = record(race, terms.course, utc_time(terms.zero_utc_ms))
        unsaved = cls(id, ended.attendance, replay, room, terms.options.by_name(), race.recorded)
        unsaved.match, unsaved.fresh_maze = ended.match, terms.options.has_fresh_maze
        unsaved.standings = list(ended.standings)
        unsaved.timed = terms.options.has_goal and not terms.head_starts
        if solo and unsaved.timed:
            unsaved.solo_racer = next((e.name for e in race.entries.values() if not e.house), None)
        return unsaved

    def save(self, store: Store) -> Saved:
        """Doing this again changes nothing in the store."""
        kept = store.leaderboards.merged()
        if self.replay:
            saved = self._save_race(store, self.replay, as_merged(self.attendance, kept))
        else:
            store.save_attendance(self.attendance)
            saved = Saved()
        if end := self.attendance.match_end:
            saved = saved._replace(season_points=store.leaderboards.added_by(end.id))
        return _for_merged_too(saved, kept)

    def _save_race(self, store: Store, replay: Replay, attendance: Attendance) -> Saved:
        tables = store.leaderboards
        course, name = replay.course_id(), self.solo_racer
        finishers = (
            []
            if self.fresh_maze or not self.timed
            else [p.player for p in attendance.players if p.place]
        )
        previous_bests = tables.best_times(course, finishers)
        before = store.best_run(course, name) if name else None
        details: dict[str, Any] = {
            "whole": self.whole,
            "timed": self.timed,
            "standings": self.standings,
            "match": self.match,
            "attendance": attendance,
        }
        kept = store.save(self.id, self.room, self.options, replay, **details)
        best = store.best_times(course, 1) if name else []
        return Saved(
            self.id if kept else None,
            Best(best[0].name, best[0].time_ms) if best else None,
            before[0].time_ms if before else None,
            tables.rating_changes(self.id) if any(p.rated for p in attendance.players) else {},
            previous_bests,
            tables.first_tries(attendance) if attendance.daily else None,
        )

    def write(self, folder: Path) -> Path:
        path = folder / f"{time.time_ns()}-{self.id}{_SUFFIX}"
        write_atomically(path, msgspec.msgpack.encode(self))
        return path


def _for_merged_too(saved: Saved, kept: Mapping[str, str]) -> Saved:
    """A room may still know someone by an id that has been merged into another."""

    def widened(by_player: Mapping[str, T]) -> dict[str, T]:
        return {**by_player, **{old: by_player[id] for old, id in kept.items() if id in by_player}}

    tries = saved.first_tries
    return saved._replace(
        ratings=widened(saved.ratings),
        previous_bests=widened(saved.previous_bests),
        first_tries=tries and widened(dict.fromkeys(tries)).keys(),
        season_points=widened(saved.season_points),
    )


def unsaved_files(folder: Path) -> list[Path]:
    """Oldest first."""
    return sorted(folder.glob(f"*{_SUFFIX}"))


def read_unsaved(path: Path) -> Unsaved | None:
    """None if another server that shares the folder has already saved it."""
    try:
        return msgspec.msgpack.decode(path.read_bytes(), type=Unsaved)
    except FileNotFoundError:
        return None
