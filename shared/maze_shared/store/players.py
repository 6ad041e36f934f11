"""Writing down who raced: players and their names, their races, and their tries at the daily."""

import re
from collections.abc import Iterable, Mapping
from datetime import date, timedelta

from maze_shared.names import made_up_name
from maze_shared.replays.replay import Replay
from maze_shared.store import seasons
from maze_shared.store.details import PlayerResult, WhoRaced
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


def note_race(db: Transaction, race: int, replay: Replay, who_raced: WhoRaced) -> None:
    """Put a race on its players' pages."""
    racers = len(replay.runs)
    if who_raced.ghost_ms is not None:
        racers += 1
    public_from = _public_from(who_raced)
    rows = [
        (each.player, race, each.racer, each.place, each.time_ms, racers, public_from)
        for each in who_raced.players
    ]
    db.executemany("INSERT INTO player_races VALUES (?, ?, ?, ?, ?, ?, ?)", rows)


def _public_from(who_raced: WhoRaced) -> str | None:
    """The day from which anyone may be given the race's replay, if there is one."""
    if not who_raced.listed:
        return None
    if who_raced.daily:  # until the next day, its replay gives the course away
        return str(date.fromisoformat(who_raced.daily) + timedelta(days=1))
    return _ALWAYS_PUBLIC


def note_daily(db: Transaction, who_raced: WhoRaced) -> None:
    """The try that began first counts. It is noted at its first step, and again at its end."""
    if not who_raced.daily:
        return
    people = [each for each in who_raced.players if not each.bot]
    db.executemany(
        "INSERT INTO daily VALUES (?, ?, ?, ?, ?) ON CONFLICT (date, player) DO UPDATE SET"
        " began_ms = excluded.began_ms, time_ms = excluded.time_ms, moves = excluded.moves"
        " WHERE excluded.began_ms <= daily.began_ms",
        [
            (who_raced.daily, p.player, who_raced.zero_ms + p.began_ms, p.time_ms, p.moves)
            for p in people
        ],
    )
    for each in people:
        if each.time_ms is not None:
            seasons.add_up(db, each.player, seasons.month_of(who_raced.daily))


def note_daily_tries(db: Transaction, id: str, replay: Replay, who_raced: WhoRaced) -> None:
    """Keep what a line to share needs, and what tells a first try from practice."""
    if not who_raced.daily:
        return
    steps = {row.id: row.steps or row.moves for row in replay.standings}
    rows = []
    for each in who_raced.players:
        if not each.bot:
            began_ms = who_raced.zero_ms + each.began_ms
            own_steps = steps.get(each.racer)
            rows.append((each.player, who_raced.daily, id, began_ms, replay.shortest, own_steps))
    db.executemany("INSERT INTO daily_tries VALUES (?, ?, ?, ?, ?, ?)", rows)
