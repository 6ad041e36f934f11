"""Making two players one.

One short transaction moves all that the other player has. The ratings are then worked out again,
beside any running server. Until that is done the merge stays in `unrated_merges`, so if it is cut
short, the next merge or the next start of a server finishes it.
"""

from collections.abc import Mapping

from maze_shared.errors import BadInput, CommandError
from maze_shared.names import plain
from maze_shared.store import seasons
from maze_shared.store.database import Database
from maze_shared.store.details import MatchEnd, PlayerResult, WhoRaced
from maze_shared.store.players import made_up_names, merged_players
from maze_shared.store.ratings import rebuild_ratings
from maze_shared.store.schema import PLAYER_TABLES, UNRATED_MERGES
from maze_shared.store.transaction import Transaction

# Only those who stepped are in these tables. The last two outlast pruning.
_RACES_TOGETHER = (
    "SELECT replay, started FROM player_races a JOIN player_races b USING (race)"
    " JOIN races ON races.id = race",
    "SELECT a.replay, a.started FROM ledger a JOIN ledger b USING (number)",
    "SELECT replay, date FROM daily_tries a JOIN daily_tries b USING (date, replay)",
)


class CannotMerge(CommandError):
    """These two cannot be the same person."""


def merge_players(database: Database, keep: str, other: str) -> bool:
    """Give the kept player all that the other has. Return False if they were already one."""
    with database.writing() as db:
        is_needed = _check(db, keep, other)
        if is_needed:
            _move_everything(db, keep, other)
    finish_merges(database)
    return is_needed


def check_merge(database: Database, keep: str, other: str) -> bool:
    """Raise what `merge_players` would raise, or return what it would, and change nothing."""
    with database.reading() as (db, _):
        return _check(db, keep, other)


def finish_merges(database: Database) -> None:
    """Work the ratings out again, if a merge is waiting for that."""
    if database.read("SELECT 1 FROM unrated_merges", since=UNRATED_MERGES):
        rebuild_ratings(database)


def as_merged(who_raced: WhoRaced, kept: Mapping[str, str]) -> WhoRaced:
    """Someone who was seated before a merge still races under the id that has gone."""
    if not kept:
        return who_raced
    players: dict[str, PlayerResult] = {}
    for each in who_raced.players:
        id = kept.get(each.player, each.player)
        players.setdefault(id, each._replace(player=id))
    match_end = _match_as_merged(who_raced.match_end, kept) if who_raced.match_end else None
    return who_raced._replace(players=list(players.values()), match_end=match_end)


def _match_as_merged(match: MatchEnd, kept: Mapping[str, str]) -> MatchEnd | None:
    """One who is in a match twice keeps the better place, and those behind the other move up."""
    best_places: dict[str, int] = {}
    given_up = []
    for player, place in sorted(match.places.items(), key=lambda item: item[1]):
        id = kept.get(player, player)
        if id in best_places:
            given_up.append(place)
        else:
            best_places[id] = place
    if given_up and len(best_places) == 1:  # a match needs two people
        return None
    places = {id: place - sum(gap < place for gap in given_up) for id, place in best_places.items()}
    return match._replace(places=places)


def _check(db: Transaction, keep: str, other: str) -> bool:
    if keep == other:
        raise BadInput("those are the same player: give two")
    merged = merged_players(db)
    if merged.get(keep, keep) == merged.get(other, other):
        return False
    name, is_bot = _player(db, keep)
    other_name, other_is_bot = _player(db, other)
    if is_bot != other_is_bot:
        raise CannotMerge("a person and a bot cannot be one player")
    for query in _RACES_TOGETHER:
        of_these_two = f"{query} WHERE a.player = ? AND b.player = ? LIMIT 1"
        if race := db.execute(of_these_two, (keep, other)).fetchone():
            replay, started = race
            raise CannotMerge(
                f"{name} and {other_name} raced each other, in race {replay} on "
                f"{started.partition('T')[0]}, so they cannot be one player"
            )
    return True


def _player(db: Transaction, id: str) -> tuple[str, bool]:
    """Its name, and whether it is a bot."""
    query = "SELECT name, bot FROM players WHERE id = ? AND name IS NOT NULL"
    if not (row := db.execute(query, (id,)).fetchone()):
        raise CannotMerge(f"there is no player '{plain(id, 30)}' who has raced here")
    return row[0], bool(row[1])


def _move_everything(db: Transaction, keep: str, other: str) -> None:
    query = "SELECT month FROM season_totals WHERE player IN (?, ?)"
    changed_totals = {(keep, month) for (month,) in db.execute(query, (keep, other)).fetchall()}
    changed_totals |= _count_once_in_matches(db, keep, other)
    _keep_earlier_daily_tries(db, keep, other)
    db.execute("DELETE FROM season_totals WHERE player = ?", (other,))
    for table in PLAYER_TABLES:
        db.execute(f"UPDATE {table} SET player = ? WHERE player = ?", (keep, other))
    if db.execute("UPDATE ledger SET player = ? WHERE player = ?", (keep, other)).rowcount:
        db.execute("INSERT INTO unrated_merges VALUES (?) ON CONFLICT DO NOTHING", (other,))
    db.execute("UPDATE merged_players SET kept = ? WHERE kept = ?", (keep, other))
    db.execute("INSERT INTO merged_players VALUES (?, ?) ON CONFLICT DO NOTHING", (other, keep))
    _keep_a_typed_name(db, keep, other)
    db.execute("DELETE FROM players WHERE id = ?", (other,))
    for player, month in changed_totals:
        seasons.add_up(db, player, month)


def _count_once_in_matches(db: Transaction, keep: str, other: str) -> set[tuple[str, str]]:
    """Mend each match that has both. Return the players and months whose totals may change."""
    changed_totals: set[tuple[str, str]] = set()
    shared = (
        "SELECT number, a.match_id, date FROM match_places a JOIN match_places b"
        " USING (date, number) WHERE a.player = ? AND b.player = ?"
    )
    for number, id, date in db.execute(shared, (keep, other)).fetchall():
        query = "SELECT player, place, added FROM match_places WHERE number = ?"
        rows = db.execute(query, (number,)).fetchall()
        places = {player: place for player, place, _ in rows}
        added = {player: points for player, _, points in rows}
        db.execute("DELETE FROM match_places WHERE number = ?", (number,))
        if match := _match_as_merged(MatchEnd(id, date, places), {other: keep}):
            db.executemany(
                "INSERT INTO match_places VALUES (?, ?, ?, ?, ?, ?)",
                [(who, date, number, id, place, added[who]) for who, place in match.places.items()],
            )
        changed_totals.update((player, seasons.month_of(date)) for player in places)
    return changed_totals


def _keep_earlier_daily_tries(db: Transaction, keep: str, other: str) -> None:
    """Where both tried the same daily maze, the later try becomes practice."""
    query = (
        "DELETE FROM daily WHERE player = ? AND EXISTS (SELECT 1 FROM daily earlier WHERE"
        " earlier.player = ? AND earlier.date = daily.date AND earlier.began_ms <= daily.began_ms)"
    )
    db.execute(query, (other, keep))
    db.execute(query, (keep, other))


def _keep_a_typed_name(db: Transaction, keep: str, other: str) -> None:
    made_up = made_up_names(merged_players(db), keep)
    name, _ = _player(db, keep)
    other_name, _ = _player(db, other)
    if name in made_up and other_name not in made_up:
        db.execute("UPDATE players SET name = ? WHERE id = ?", (other_name, keep))
