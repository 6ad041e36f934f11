"""A race on its way to the store, and the folder in which it waits until it is there.

A file is msgpack, and a later release must be able to read it: only add fields, with defaults.
"""

import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from maze_server.race.record import RaceEnded, Saved
from maze_shared.files import sync_folder, write_atomically
from maze_shared.protocol.messages import Best, Standing
from maze_shared.replays.replay import Replay, record, utc_time
from maze_shared.store.details import MatchRace, WhoRaced
from maze_shared.store.merging import as_merged
from maze_shared.store.store import Store

_SUFFIX = ".unsaved"
_STORE_ID = "store-id"  # a file that says which store a folder's races wait for

T = TypeVar("T")


class Unsaved(msgspec.Struct):
    """All that the store is to be given of one race."""

    id: str
    who_raced: WhoRaced = msgspec.field(name="attendance")  # as released servers wrote it
    replay: Replay | None = None  # with none, only who raced is stored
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
        race = ended.race
        plan = ended.plan
        if not race.entries:
            return cls(id, ended.who_raced)
        timed = plan.stakes.timed
        people = (entry.name for entry in race.entries.values() if not entry.house)
        return cls(
            id,
            ended.who_raced,
            replay=record(race, plan.course, utc_time(plan.zero_utc_ms)),
            room=room,
            options=plan.options.by_name(),
            whole=race.recorded,
            match=ended.match,
            fresh_maze=plan.options.has_fresh_maze,
            solo_racer=next(people, None) if solo and timed else None,
            timed=timed,
            standings=list(ended.standings),
        )

    def save(self, store: Store) -> Saved:
        """Doing this again changes nothing in the store."""
        kept = store.leaderboards.merged()
        if self.replay:
            saved = self._save_race(store, self.replay, as_merged(self.who_raced, kept))
        else:
            store.save_who_raced(self.who_raced)
            saved = Saved()
        if end := self.who_raced.match_end:
            saved = saved._replace(season_points=store.leaderboards.added_by(end.id))
        return _for_merged_too(saved, kept)

    def _save_race(self, store: Store, replay: Replay, who_raced: WhoRaced) -> Saved:
        tables = store.leaderboards
        course = replay.course_id()
        name = self.solo_racer
        finishers = []
        if self.timed and not self.fresh_maze:
            finishers = [each.player for each in who_raced.players if each.place]
        previous_bests = tables.best_times(course, finishers)
        before = store.best_run(course, name) if name else None
        kept = store.save(
            self.id,
            self.room,
            self.options,
            replay,
            whole=self.whole,
            timed=self.timed,
            standings=self.standings,
            match=self.match,
            who_raced=who_raced,
        )
        best = store.best_times(course, 1) if name else []
        return Saved(
            self.id if kept else None,
            Best(best[0].name, best[0].time_ms) if best else None,
            before[0].time_ms if before else None,
            tables.rating_changes(self.id) if any(p.rated for p in who_raced.players) else {},
            previous_bests,
            tables.first_tries(who_raced) if who_raced.daily else None,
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


def adopt_strays(folder: Path, store_id: str) -> list[Path]:
    """Move in the races that wait for this same store under another address, and return them."""
    adopted = []
    with suppress(OSError):
        if _store_id_of(folder) != store_id:
            write_atomically(folder / _STORE_ID, store_id.encode())
        for other in other_folders(folder):
            for path in unsaved_files(other) if _store_id_of(other) == store_id else ():
                adopted.append(path.replace(folder / path.name))
        sync_folder(folder)
    return adopted


def other_folders(folder: Path) -> list[Path]:
    """Those beside this one in which races wait."""
    beside = folder.parent.glob("unsaved*")
    return sorted(other for other in beside if other != folder and unsaved_files(other))


def _store_id_of(folder: Path) -> str | None:
    with suppress(OSError):
        return (folder / _STORE_ID).read_text("ascii", "replace")
    return None


def read_unsaved(path: Path) -> Unsaved | None:
    """None if another server that shares the folder has already saved it."""
    try:
        return msgspec.msgpack.decode(path.read_bytes(), type=Unsaved)
    except FileNotFoundError:
        return None
