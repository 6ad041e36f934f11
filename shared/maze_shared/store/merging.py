"""Making two players one."""

from collections.abc import Mapping

from maze_shared.errors import BadInput, CommandError
from maze_shared.names import plain
from maze_shared.store import ledger, seasons
from maze_shared.store.database import Database
from maze_shared.store.details import Attendance, PlayerResult
from maze_shared.store.transaction import Transaction

_MEETINGS = (
    "SELECT 'race ' || replay, started FROM player_races a JOIN player_races b USING (race)"
    " JOIN races ON races.id = race",
    "SELECT 'race ' || a.replay, a.started FROM ledger a JOIN ledger b USING (number)",
    "SELECT 'match ' || a.match_id, a.date FROM match_places a JOIN match_places b USING (number)",
)


class CannotMerge(CommandError):
    pass


def check_merge(db: Transaction, keep: str, other: str) -> tuple[str, str]:
    """Return their names, or raise if they cannot be one player."""
    if keep == other:
        raise BadInput("those are the same player: give two")
    (name, bot), (other_name, other_bot) = _player(db, keep), _player(db, other)
    if bot != other_bot:
        raise CannotMerge("a person and a bot cannot be one player")
    for query in _MEETINGS:
        both = f"{query} WHERE a.player = ? AND b.player = ? LIMIT 1"
        for what, when in db.execute(both, (keep, other)).fetchall():
            raise CannotMerge(
                f"{name} and {other_name} raced each other, in {what} on {when[:10]}, "
                "so they cannot be one player"
            )
    return name, other_name


def merge_players(database: Database, keep: str, other: str) -> None:
    """Everything of the other's becomes the kept player's, and the other's secret leads to it."""
    with database.writing() as db:
        check_merge(db, keep, other)
        # Where both tried the same daily maze, the earlier try is the one that counts.
        for one, rival, earlier in ((other, keep, "<="), (keep, other, "<")):
            db.execute(
                "DELETE FROM daily WHERE player = ? AND EXISTS (SELECT 1 FROM daily d"
                " WHERE d.player = ? AND d.date = daily.date"
                f" AND d.began_ms {earlier} daily.began_ms)",
                (one, rival),
            )
        query = "SELECT DISTINCT month FROM season_totals WHERE player IN (?, ?)"
        months = db.execute(query, (keep, other)).fetchall()
        moved = {
            table: db.execute(
                f"UPDATE {table} SET player = ? WHERE player = ?", (keep, other)
            ).rowcount
            for table in ("ledger", "player_races", "daily", "match_places")
        }
        db.execute("DELETE FROM season_totals WHERE player = ?", (other,))
        db.execute("DELETE FROM players WHERE id = ?", (other,))
        db.execute("UPDATE merged_players SET kept = ? WHERE kept = ?", (keep, other))
        db.execute("INSERT INTO merged_players VALUES (?, ?) ON CONFLICT DO NOTHING", (other, keep))
        for (month,) in months:
            seasons.add_up(db, keep, month)
        if moved["ledger"]:
            ledger.rebuild_ratings(db)


def as_merged(attendance: Attendance, kept: Mapping[str, str]) -> Attendance:
    """Someone who was seated before a merge still races under the id that has gone."""
    if not kept:
        return attendance
    players: dict[str, PlayerResult] = {}
    for each in attendance.players:
        id = kept.get(each.player, each.player)
        players.setdefault(id, each._replace(player=id))
    if match := attendance.match_end:
        best_last = sorted(match.places.items(), key=lambda item: -item[1])
        places = {kept.get(player, player): place for player, place in best_last}
        match = match._replace(places=places) if len(places) > 1 else None
    return attendance._replace(players=list(players.values()), match_end=match)


def _player(db: Transaction, id: str) -> tuple[str, bool]:
    query = "SELECT name, bot FROM players WHERE id = ? AND name IS NOT NULL"
    for name, bot in db.execute(query, (id,)).fetchall():
        return name, bool(bot)
    raise CannotMerge(f"there is no player '{plain(id, 30)}' who has raced here")
