"""What an operator does to a store: removing players and names, and copying it."""

import json

from maze_shared.errors import CommandError
from maze_shared.names import clean_name
from maze_shared.protocol.messages import Standing
from maze_shared.records.boards import HIDDEN_NAME
from maze_shared.records.replay import Run, parse_replay, replay_bytes
from maze_shared.records.schema import TABLES
from maze_shared.records.store import Store

_ROWS_AT_A_TIME = 200


def remove_player(store: Store, player: str) -> bool:
    """Take a player off every page, and its name out of its races. The ledger keeps its places."""
    with store.database.writing() as db:
        found = db.execute("UPDATE players SET name = NULL WHERE id = ?", (player,)).rowcount
    for race, racer in store.database.read(
        "SELECT race, racer FROM player_races WHERE player = ?", player
    ):
        _rename(store, race, {racer}, None)
    with store.database.writing() as db:
        db.execute("DELETE FROM daily WHERE player = ?", (player,))
        db.execute("DELETE FROM player_races WHERE player = ?", (player,))
    return bool(found)


def hide_name(store: Store, name: str) -> int:
    """Keep a name off every page from now on, and take it out of stored races. Return how many."""
    name = clean_name(name).casefold()
    with store.database.writing() as db:
        db.execute("INSERT INTO hidden_names VALUES (?) ON CONFLICT DO NOTHING", (name,))
    races = [
        race.id
        for page in store.races()
        for race in page
        if any(row["name"].casefold() == name for row in json.loads(race.standings))
    ]
    for race in races:
        _rename(store, race, set(), name)
    return len(races)


def _rename(store: Store, race: int, racers: set[int], name: str | None) -> None:
    """Blank out the racers with these ids, or this name, in a race's results and replay."""
    with store.database.writing() as db:
        for (text,) in db.execute("SELECT standings FROM races WHERE id = ?", (race,)).fetchall():
            rows = json.loads(text)
            racers |= {row["id"] for row in rows if row["name"].casefold() == name}
            rows = [row | {"name": HIDDEN_NAME} if row["id"] in racers else row for row in rows]
            db.execute("UPDATE races SET standings = ? WHERE id = ?", (json.dumps(rows), race))
        query = "UPDATE finishes SET name = ? WHERE race = ? AND racer = ?"
        db.executemany(query, [(HIDDEN_NAME, race, racer) for racer in racers])
        for (file,) in db.execute("SELECT file FROM replays WHERE race = ?", (race,)).fetchall():
            replay = parse_replay(file)
            named: list[Run | Standing] = [*replay.runs, *replay.standings]
            for each in named:
                if each.id in racers or each.name.casefold() == name:
                    each.name = HIDDEN_NAME
            db.execute("UPDATE replays SET file = ? WHERE race = ?", (replay_bytes(replay), race))


def copy_store(source: Store, target: Store) -> int:
    """Copy everything into an empty store, all or nothing, and return how many races there were."""
    with target.database.writing() as db, source.database.reading() as (origin, tables):
        if any(db.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchall() for table in TABLES):
            raise CommandError(f"{target.name} is not empty: copy before any server uses it")
        for table in (table for table in TABLES if table in tables):
            cursor = origin.execute(f"SELECT * FROM {table}")
            while rows := cursor.fetchmany(_ROWS_AT_A_TIME):
                db.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(rows[0]))})", rows)
        return int(db.execute("SELECT count(*) FROM races").fetchall()[0][0])
