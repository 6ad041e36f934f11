"""What matches and daily mazes add to each player's month."""

from collections import Counter
from collections.abc import Iterable, Mapping

from maze_shared.store.details import MatchEnd
from maze_shared.store.transaction import Transaction, next_number

_POINTS_BY_PLACE = {1: 10, 2: 8, 3: 6, 4: 5, 5: 4, 6: 3}
_POINTS_FOR_THE_REST = 2
_POINTS_FOR_THE_DAILY = 1
_BEST_DAYS = 12


def month_of(date: str) -> str:
    return date[: len("YYYY-MM")]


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
    number = next_number(db, "match_places", "number")
    month = month_of(match.date)
    for player, place in match.places.items():
        if not _is_shown(db, player):
            continue
        before = _total(_days(db, player, month))
        key = (player, match.date, number)
        db.execute("INSERT INTO match_places VALUES (?, ?, ?, ?, ?, 0)", (*key, match.id, place))
        added = add_up(db, player, month) - before
        db.execute(
            "UPDATE match_places SET added = ? WHERE player = ? AND date = ? AND number = ?",
            (added, *key),
        )


def add_up(db: Transaction, player: str, month: str) -> int:
    """Work a player's total out again, store it, and return it."""
    db.execute("DELETE FROM season_totals WHERE player = ? AND month = ?", (player, month))
    days = _days(db, player, month)
    total = _total(days)
    if days and _is_shown(db, player):
        row = (player, month, total, len(days))
        db.execute("INSERT INTO season_totals VALUES (?, ?, ?, ?)", row)
    return total


def _total(days: Iterable[int]) -> int:
    return sum(sorted(days, reverse=True)[:_BEST_DAYS])


def _days(db: Transaction, player: str, month: str) -> list[int]:
    """The points of each day on which the player scored."""
    in_month = "player = ? AND date BETWEEN ? AND ?"
    arguments = (player, f"{month}-01", f"{month}-31")
    points: Counter[str] = Counter()
    matches = f"SELECT date, place FROM match_places WHERE {in_month} ORDER BY number"
    for date, place in db.execute(matches, arguments).fetchall():
        if date not in points:  # only a day's first match counts
            points[date] = _POINTS_BY_PLACE.get(place, _POINTS_FOR_THE_REST)
    dailies = f"SELECT date FROM daily WHERE {in_month} AND time_ms IS NOT NULL"
    for (date,) in db.execute(dailies, arguments).fetchall():
        points[date] += _POINTS_FOR_THE_DAILY
    return list(points.values())


def _is_shown(db: Transaction, player: str) -> bool:
    query = "SELECT 1 FROM players WHERE id = ? AND name IS NOT NULL"
    return bool(db.execute(query, (player,)).fetchall())
