"""Taking a player or a name off every page, and out of stored standings, finishes and replays."""

import json
from collections.abc import Iterable, Set

from maze_shared.errors import BadInput
from maze_shared.names import clean_name, name_key
from maze_shared.protocol.messages import Standing
from maze_shared.replays.replay import Replay, Run, parse_replay, replay_bytes
from maze_shared.store.database import Database
from maze_shared.store.schema import PLAYER_TABLES
from maze_shared.store.transaction import Transaction

HIDDEN_NAME = "(name removed)"
_PAGE_OF_RACES = 1000  # a reader lets go between pages, so that it never holds up a server


def remove_player(database: Database, player: str) -> bool:
    """Return whether there was such a player. The ledger keeps its places."""
    with database.writing() as db:
        found = db.execute("UPDATE players SET name = NULL WHERE id = ?", (player,)).rowcount
    races = database.read("SELECT race, racer FROM player_races WHERE player = ?", player)
    for race, racer in races:
        with database.writing() as db:
            _blank(db, race, {racer}, set())
    with database.writing() as db:
        for table in PLAYER_TABLES:
            db.execute(f"DELETE FROM {table} WHERE player = ?", (player,))
    return bool(found)


def hide_name(database: Database, name: str) -> int:
    """Hide a name from now on, whoever uses it. Return how many stored races had it."""
    key = name_key(clean_name(name, otherwise=""))
    if not key:
        raise BadInput("that name is blank: give the name to hide")
    with database.writing() as db:
        db.execute("INSERT INTO hidden_names VALUES (?) ON CONFLICT DO NOTHING", (key,))
    races = list(_races_with(database, key))
    for race in races:
        with database.writing() as db:
            _blank(db, race, set(), {key})
    return len(races)


def blank_new_race(db: Transaction, race: int, replay: Replay) -> None:
    """Blank out those in a race just saved who were removed, or whose names were hidden."""
    query = "SELECT racer FROM player_races JOIN players ON id = player WHERE race = ?"
    removed = {racer for (racer,) in db.execute(f"{query} AND name IS NULL", (race,)).fetchall()}
    hidden = {name for (name,) in db.execute("SELECT name FROM hidden_names").fetchall()}
    if removed or any(name_key(each.name) in hidden for each in _named_in(replay)):
        _blank(db, race, removed, hidden)


def _races_with(database: Database, key: str) -> Iterable[int]:
    query = "SELECT id, standings FROM races WHERE id > ? ORDER BY id LIMIT ?"
    race = 0
    while page := database.read(query, race, _PAGE_OF_RACES):
        for race, standings in page:
            if any(name_key(row["name"]) == key for row in json.loads(standings)):
                yield race


def _named_in(replay: Replay) -> list[Run | Standing]:
    return [*replay.runs, *replay.standings]


def _blank(db: Transaction, race: int, racers: Set[int], names: Set[str]) -> None:
    """Blank out the racers with these ids, or with these `name_key`s."""
    for (text,) in db.execute("SELECT standings FROM races WHERE id = ?", (race,)).fetchall():
        rows = json.loads(text)
        racers = racers | {row["id"] for row in rows if name_key(row["name"]) in names}
        for row in rows:
            if row["id"] in racers:
                row["name"] = HIDDEN_NAME
        db.execute("UPDATE races SET standings = ? WHERE id = ?", (json.dumps(rows), race))
    query = "UPDATE finishes SET name = ? WHERE race = ? AND racer = ?"
    db.executemany(query, [(HIDDEN_NAME, race, racer) for racer in racers])
    for (file,) in db.execute("SELECT file FROM replays WHERE race = ?", (race,)).fetchall():
        replay = parse_replay(file)
        for each in _named_in(replay):
            if each.id in racers or name_key(each.name) in names:
                each.name = HIDDEN_NAME
        db.execute("UPDATE replays SET file = ? WHERE race = ?", (replay_bytes(replay), race))
