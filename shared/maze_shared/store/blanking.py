"""Taking names out of a stored race: its standings, its finishes and its replay."""

import json
from collections.abc import Iterable, Set

from maze_shared.names import name_key
from maze_shared.protocol.messages import Standing
from maze_shared.replays.replay import Run, parse_replay, replay_bytes
from maze_shared.store.leaderboards import HIDDEN_NAME
from maze_shared.store.transaction import Transaction


def blank(db: Transaction, race: int, racers: Set[int], names: Set[str]) -> None:
    """Blank out the racers with these ids, or with these `name_key`s."""
    for (text,) in db.execute("SELECT standings FROM races WHERE id = ?", (race,)).fetchall():
        rows = json.loads(text)
        racers = racers | {row["id"] for row in rows if name_key(row["name"]) in names}
        rows = [row | {"name": HIDDEN_NAME} if row["id"] in racers else row for row in rows]
        db.execute("UPDATE races SET standings = ? WHERE id = ?", (json.dumps(rows), race))
    query = "UPDATE finishes SET name = ? WHERE race = ? AND racer = ?"
    db.executemany(query, [(HIDDEN_NAME, race, racer) for racer in racers])
    for (file,) in db.execute("SELECT file FROM replays WHERE race = ?", (race,)).fetchall():
        replay = parse_replay(file)
        named: list[Run | Standing] = [*replay.runs, *replay.standings]
        for each in named:
            if each.id in racers or name_key(each.name) in names:
                each.name = HIDDEN_NAME
        db.execute("UPDATE replays SET file = ? WHERE race = ?", (replay_bytes(replay), race))


def blank_new_race(db: Transaction, race: int, names: Iterable[str]) -> None:
    """Blank out those in a race just saved who were removed, or whose names were hidden."""
    query = "SELECT racer FROM player_races JOIN players ON id = player WHERE race = ?"
    removed = {racer for (racer,) in db.execute(f"{query} AND name IS NULL", (race,)).fetchall()}
    hidden = {name for (name,) in db.execute("SELECT name FROM hidden_names").fetchall()}
    if removed or hidden.intersection(map(name_key, names)):
        blank(db, race, removed, hidden)
