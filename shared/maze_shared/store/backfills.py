"""Filling a migration's new tables from the races that an earlier release stored."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import NamedTuple

from maze_shared.protocol.links import MAIN_ROOM
from maze_shared.store import seasons
from maze_shared.store.details import MatchEnd
from maze_shared.store.schema import DAILY_TRIES, SEASONS
from maze_shared.store.transaction import Transaction

_NEVER_FIRST = -1  # a `began_ms` that no row of the daily table has


class Backfill(NamedTuple):
    """How to fill the tables of one migration. A store that has `table` has had it."""

    migration: int
    table: str
    fill: Callable[[Transaction], None]


class _MatchRace(NamedTuple):
    """A stored race of a match."""

    started: str
    id: int
    match: str
    number: int
    of: int
    options: str  # JSON


def old_points(place: int | None, stepped: Sequence[int | None]) -> int:
    """A finisher had 1, and 1 for each who stepped and did worse. `stepped` has their places."""
    if not place:
        return 0
    return 1 + sum(other is None or other > place for other in stepped)


def _fill_seasons(db: Transaction) -> None:
    query = (
        "SELECT started, id, match_id, number, races, options FROM match_races"
        " JOIN races ON id = race WHERE room = ? ORDER BY number"
    )
    matches: defaultdict[str, list[_MatchRace]] = defaultdict(list)
    for race in map(_MatchRace._make, db.execute(query, (MAIN_ROOM,)).fetchall()):
        matches[race.match].append(race)
    for races in sorted(matches.values(), key=lambda races: races[-1]):
        _note_old_match(db, races)
    query = "SELECT DISTINCT player, substr(date, 1, 7) FROM daily WHERE time_ms IS NOT NULL"
    for player, month in db.execute(query).fetchall():
        seasons.add_up(db, player, month)


def _note_old_match(db: Transaction, races: Sequence[_MatchRace]) -> None:
    """A match that has lost a race to pruning cannot be worked out, and is left out."""
    last = races[-1]
    is_whole = len(races) == last.number and last.number >= last.of
    if not is_whole or not all(map(_had_a_fresh_seed, races)):
        return
    points: Counter[str] = Counter()
    for race in races:
        points.update(_points_of_people(db, race.id))
    if len(points) > 1:
        date = last.started.partition("T")[0]
        seasons.note_match(db, MatchEnd(last.match, date, seasons.places_by_points(points)))


def _had_a_fresh_seed(race: _MatchRace) -> bool:
    options = json.loads(race.options)
    had_a_set_course = any(options.get(name) for name in ("maze", "ghost", "daily"))
    return options.get("seed") is None and not had_a_set_course


def _points_of_people(db: Transaction, race: int) -> dict[str, int]:
    (standings,) = db.execute("SELECT standings FROM races WHERE id = ?", (race,)).fetchone()
    places = {row["id"]: row["place"] for row in json.loads(standings) if row["moves"]}
    query = "SELECT player, racer, place, bot FROM player_races JOIN players ON id = player"
    players = db.execute(f"{query} WHERE race = ?", (race,)).fetchall()
    places |= {racer: place for _, racer, place, _ in players}  # those who left are only here
    stepped = list(places.values())
    return {player: old_points(place, stepped) for player, _, place, bot in players if not bot}


def _fill_daily_tries(db: Transaction) -> None:
    """A first try is the earliest race that had begun by its first step, and has its time."""
    query = "SELECT player, date, began_ms, time_ms FROM daily"
    unmatched = {
        (player, date): (began_ms, time_ms)
        for player, date, began_ms, time_ms in db.execute(query).fetchall()
    }
    query = (
        "SELECT player, racer, time_ms, replay, started, seed, shortest, standings FROM races"
        " JOIN player_races ON race = races.id JOIN players ON players.id = player"
        " WHERE options LIKE ? AND seed IS NOT NULL AND bot = 0 ORDER BY started, races.id"
    )
    rows = []
    for race in db.execute(query, ('%"daily": true%',)).fetchall():
        player, racer, time_ms, replay, started, seed, shortest, standings = race
        date = str(datetime.strptime(str(seed), "%Y%m%d").date())  # a daily's seed is its date
        started_ms = 1000 * datetime.fromisoformat(started).timestamp()
        began_ms, first_time_ms = unmatched.get((player, date), (_NEVER_FIRST, None))
        if started_ms <= began_ms and time_ms == first_time_ms:
            del unmatched[player, date]
        else:
            began_ms = _NEVER_FIRST
        steps = {row["id"]: row.get("steps") for row in json.loads(standings)}
        rows.append((player, date, replay, began_ms, shortest, steps.get(racer)))
    db.executemany("INSERT INTO daily_tries VALUES (?, ?, ?, ?, ?, ?)", rows)


BACKFILLS = (
    Backfill(SEASONS, "season_totals", _fill_seasons),
    Backfill(DAILY_TRIES, "daily_tries", _fill_daily_tries),
)
