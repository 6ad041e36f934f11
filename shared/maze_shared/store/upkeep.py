"""What an operator does to a store: removing players and names, and copying it."""

import json

from maze_shared.errors import CommandError
from maze_shared.names import clean_name, name_key
from maze_shared.store.blanking import blank
from maze_shared.store.old_matches import fill_seasons
from maze_shared.store.schema import TABLES
from maze_shared.store.store import Store

_ROWS_AT_A_TIME = 200


def remove_player(store: Store, player: str) -> bool:
    """Take a player off every page, and its name out of its races. The ledger keeps its places."""
    with store.database.writing() as db:
        found = db.execute("UPDATE players SET name = NULL WHERE id = ?", (player,)).rowcount
    for race, racer in store.database.read(
        "SELECT race, racer FROM player_races WHERE player = ?", player
    ):
        with store.database.writing() as db:
            blank(db, race, {racer}, set())
    with store.database.writing() as db:
        for table in ("daily", "player_races", "match_places", "season_totals"):
            db.execute(f"DELETE FROM {table} WHERE player = ?", (player,))
    return bool(found)


def hide_name(store: Store, name: str) -> int:
    """Keep a name off every page from now on, and take it out of stored races. Return how many."""
    name = name_key(clean_name(name))
    with store.database.writing() as db:
        db.execute("INSERT INTO hidden_names VALUES (?) ON CONFLICT DO NOTHING", (name,))
    races = [
        race.id
        for page in store.races()
        for race in page
        if any(name_key(row["name"]) == name for row in json.loads(race.standings))
    ]
    for race in races:
        with store.database.writing() as db:
            blank(db, race, set(), {name})
    return len(races)


def copy_store(source: Store, target: Store) -> int:
    """Copy everything into an empty store, all or nothing, and return how many races there were."""
    with target.database.writing() as db, source.database.reading() as (origin, tables):
        if any(db.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchall() for table in TABLES):
            raise CommandError(f"{target.name} is not empty: copy before any server uses it")
        for table in (table for table in TABLES if table in tables):
            cursor = origin.execute(f"SELECT * FROM {table}")
            while rows := cursor.fetchmany(_ROWS_AT_A_TIME):
                db.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(rows[0]))})", rows)
        if "season_totals" not in tables:
            fill_seasons(db)
        return int(db.execute("SELECT count(*) FROM races").fetchall()[0][0])
