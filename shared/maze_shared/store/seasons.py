"""What matches and daily mazes add to each player's month."""

from collections import Counter
from collections.abc import Iterable, Mapping

from maze_shared.store.details import MatchEnd
from maze_shared.store.transaction import Transaction, next_number

_POINTS_BY_PLACE, _POINTS_FOR_THE_REST, _POINTS_FOR_THE_DAILY = (10, 8, 6, 5, 4, 3), 2, 1
_BEST_DAYS = 12


def places_by_points(points: Mapping[str, int]) -> dict[str, int]:
    """Those who tie share the better place."""
    places: dict[int, int] = {}
    for place, each in enumerate(sorted(points.values(), reverse=True), 1):
        places.setdefault(each, place)
    return {player: places[each] for player, each in points.items()}


def note_match(db: Transaction, match: MatchEnd) -> None:
    """Doing this again changes nothing."""
    if db.execute("SELECT 1 FROM match_places WHERE match_id = ?", (match.id,)).fetchall():
        return
    number, month = next_number(db, "match_places", "number"), match.date[:7]
    for player, place in match.places.items():
        if _is_shown(db, player):
            before, key = _total(_days(db, player, month)), (player, match.date, number)
            db.execute(
                "INSERT INTO match_places VALUES (?, ?, ?, ?, ?, 0)", (*key, match.id, place)
            )
            db.execute(
                "UPDATE match_places SET added = ? WHERE player = ? AND date = ? AND number = ?",
                (add_up(db, player, month) - before, *key),
            )


def add_up(db: Transaction, player: str, month: str) -> int:
    """Work a player's total out again, store it, and return it."""
    db.execute("DELETE FROM season_totals WHERE player = ? AND month = ?", (player, month))
    if (days := _days(db, player, month)) and _is_shown(db, player):
        row = player, month, _total(days), len(days)
        db.execute("INSERT INTO season_totals VALUES (?, ?, ?, ?)", row)
    return _total(days)


def _total(days: Iterable[int]) -> int:
    return sum(sorted(days, reverse=True)[:_BEST_DAYS])


def _days(db: Transaction, player: str, month: str) -> list[int]:
    """The points of each day on which the player scored."""
    where, given = "WHERE player = ? AND date BETWEEN ? AND ?", (player, month, f"{month}-31")
    query = f"SELECT date, place FROM match_places {where} ORDER BY number DESC"
    first_matches = dict(db.execute(query, given).fetchall())
    points: Counter[str] = Counter()
    for date, place in first_matches.items():
        placed = place <= len(_POINTS_BY_PLACE)
        points[date] = _POINTS_BY_PLACE[place - 1] if placed else _POINTS_FOR_THE_REST
    query = f"SELECT date FROM daily {where} AND time_ms IS NOT NULL"
    for (date,) in db.execute(query, given).fetchall():
        points[date] += _POINTS_FOR_THE_DAILY
    return list(points.values())


def _is_shown(db: Transaction, player: str) -> bool:
    query = "SELECT 1 FROM players WHERE id = ? AND name IS NOT NULL"
    return bool(db.execute(query, (player,)).fetchall())
