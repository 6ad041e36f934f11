"""Writing down who raced: players, the ledger of rated races, and the daily table."""

from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from itertools import groupby
from operator import itemgetter

from maze_shared.store import seasons
from maze_shared.store.details import Attendance, PlayerResult
from maze_shared.store.ratings import Skill, rate
from maze_shared.store.transaction import Transaction, next_number


def note_players(db: Transaction, players: Iterable[PlayerResult]) -> None:
    """A player takes its latest name, unless it has been removed."""
    db.executemany(
        "INSERT INTO players VALUES (?, ?, ?, NULL, NULL, 0, 0) ON CONFLICT (id)"
        " DO UPDATE SET name = excluded.name WHERE players.name IS NOT NULL AND ?",
        [(each.player, each.name, int(each.bot), not each.made_up_name) for each in players],
    )


def note_race(db: Transaction, race: int, racers: int, attendance: Attendance) -> None:
    public_from = "" if attendance.listed else None
    if attendance.daily and attendance.listed:  # until then, its replay gives the course away
        public_from = str(date.fromisoformat(attendance.daily) + timedelta(days=1))
    db.executemany(
        "INSERT INTO player_races VALUES (?, ?, ?, ?, ?, ?, ?)",
        [
            (p.player, race, p.racer, p.place, p.time_ms, racers, public_from)
            for p in attendance.players
        ],
    )


def note_daily(db: Transaction, attendance: Attendance) -> None:
    """The attempt that began first counts. It is noted at its first step, and again at its end."""
    people = [each for each in attendance.players if attendance.daily and not each.bot]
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
        if attendance.daily and each.time_ms is not None:
            seasons.add_up(db, each.player, attendance.daily[:7])


def rate_race(db: Transaction, replay: str, started: str, players: Iterable[PlayerResult]) -> None:
    rated = sorted(each for each in players if each.rated)
    last = max((each.place or 0 for each in rated), default=0) + 1
    for pool in ([each for each in rated if each.bot == bots] for bots in (False, True)):
        if len(pool) < 2:
            continue
        # Place 1 is a win, which nobody in a pool without a finisher has.
        places = {each.player: each.place or max(last, 2) for each in pool}
        number = next_number(db, "ledger", "number")
        db.executemany(
            "INSERT INTO ledger VALUES (?, ?, ?, ?, ?, ?, ?)",
            [(number, id, places[id], replay, started, *moved) for id, moved in _apply(db, places)],
        )


def rebuild_ratings(db: Transaction) -> int:
    """Work every rating out again from the ledger, and return how many races that took."""
    db.execute("UPDATE players SET mu = NULL, sigma = NULL, races = 0, wins = 0")
    rows = db.execute("SELECT number, player, place FROM ledger ORDER BY number, player").fetchall()
    races = 0
    for number, race in groupby(rows, itemgetter(0)):
        races += 1
        db.executemany(
            "UPDATE ledger SET rating = ?, change = ? WHERE number = ? AND player = ?",
            [
                (*moved, number, id)
                for id, moved in _apply(db, {id: place for _, id, place in race})
            ],
        )
    return races


def _apply(db: Transaction, places: Mapping[str, int]) -> list[tuple[str, tuple[int, int]]]:
    """Rate one pool, and return each player's new rating and its change."""
    query = (
        "SELECT id, mu, sigma FROM players WHERE mu IS NOT NULL"
        f" AND id IN ({','.join('?' * len(places))})"
    )
    known = {id: Skill(mu, sigma) for id, mu, sigma in db.execute(query, list(places)).fetchall()}
    before = [known.get(id, Skill()) for id in places]
    after = dict(zip(places, rate(before, list(places.values())), strict=True))
    db.executemany(
        "UPDATE players SET mu = ?, sigma = ?, races = races + 1, wins = wins + ? WHERE id = ?",
        [(*skill, 1 if places[id] == 1 else 0, id) for id, skill in after.items()],
    )
    return [
        (id, (new.rating, new.rating - old.rating))
        for (id, new), old in zip(after.items(), before, strict=True)
    ]
