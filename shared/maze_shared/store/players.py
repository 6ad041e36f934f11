"""Writing down who raced: players and their names, their races, and their tries at the daily."""

import re
from collections.abc import Iterable, Mapping
from datetime import date, timedelta

from maze_shared.names import made_up_name
from maze_shared.replays.replay import Replay
from maze_shared.store import seasons
from maze_shared.store.details import Attendance, PlayerResult
from maze_shared.store.transaction import Transaction

_ALWAYS_PUBLIC = ""  # it sorts before every date


def made_up_names(merged: Mapping[str, str], player: str) -> set[str]:
    """The names that a server makes up for this player, and for those merged into it."""
    ids = [player, *(other for other, kept in merged.items() if kept == player)]
    return {made_up_name(int(id[1:], 16)) for id in ids if re.fullmatch("p[0-9a-f]+", id)}


def merged_players(db: Transaction) -> dict[str, str]:
    return dict(db.execute("SELECT other, kept FROM merged_players").fetchall())


def note_players(
    db: Transaction, players: Iterable[PlayerResult], merged: Mapping[str, str]
) -> None:
    """A player takes its latest typed name, unless it has been removed."""
    rows = []
    for each in players:
        # A client keeps the name that was made up for it, and later sends it like any other.
        is_made_up = each.made_up_name or each.name in made_up_names(merged, each.player)
        rows.append((each.player, each.name, int(each.bot), not is_made_up))
    db.executemany(
        "INSERT INTO players VALUES (?, ?, ?, NULL, NULL, 0, 0) ON CONFLICT (id)"
        " DO UPDATE SET name = excluded.name WHERE players.name IS NOT NULL AND ?",
        rows,
    )


def note_race(db: Transaction, race: int, replay: Replay, attendance: Attendance) -> None:
    """Put a race on its players' pages."""
    racers = len(replay.runs)
    if attendance.ghost_ms is not None:
        racers += 1
    public_from = _public_from(attendance)
    rows = [
        (each.player, race, each.racer, each.place, each.time_ms, racers, public_from)
        for each in attendance.players
    ]
    db.executemany("INSERT INTO player_races VALUES (?, ?, ?, ?, ?, ?, ?)", rows)


def _public_from(attendance: Attendance) -> str | None:
    """The day from which anyone may be given the race's replay, if there is one."""
    if not attendance.listed:
        return None
    if attendance.daily:  # until the next day, its replay gives the course away
        return str(date.fromisoformat(attendance.daily) + timedelta(days=1))
    return _ALWAYS_PUBLIC


def note_daily(db: Transaction, attendance: Attendance) -> None:
    """The try that began first counts. It is noted at its first step, and again at its end."""
    if not attendance.daily:
        return
    people = [each for each in attendance.players if not each.bot]
    db.executemany(
        "INSERT INTO daily VALUES (?, ?, ?, ?, ?) ON CONFLICT (date, player) DO UPDATE SET"
        " began_ms = excluded.began_ms, time_ms = excluded.time_ms, moves = excluded.moves"
        " WHERE excluded.began_ms <= daily.began_ms",
        [
            (attendance.daily, p.player, attendance.zero_ms + p.began_ms, p.time_ms, p.moves)
            for p in people
        ],
    )
    for each in people:
        if each.time_ms is not None:
            seasons.add_up(db, each.player, seasons.month_of(attendance.daily))


def note_daily_tries(db: Transaction, id: str, replay: Replay, attendance: Attendance) -> None:
    """Keep what a line to share needs, and what tells a first try from practice."""
    if not attendance.daily:
        return
    steps = {row.id: row.steps or row.moves for row in replay.standings}
    rows = []
    for each in attendance.players:
        if not each.bot:
            began_ms = attendance.zero_ms + each.began_ms
            own_steps = steps.get(each.racer)
            rows.append((each.player, attendance.daily, id, began_ms, replay.shortest, own_steps))
    db.executemany("INSERT INTO daily_tries VALUES (?, ?, ?, ?, ?, ?)", rows)
