"""The store's tables, and the numbered migrations that add to them.

A migration only ever adds tables, and `user_version` stays 1, so a server of any release can go on
saving to the same file. Migrations are applied inside the caller's write transaction: they happen
whole or not at all, and only one of two servers finds them still to do.
"""

import sqlite3
from pathlib import Path

from maze_shared.errors import BadInput

VERSION = 1
_APPLICATION_ID = int.from_bytes(b"MAZE")

_FIRST_TABLES = (
    """CREATE TABLE races (
        id INTEGER PRIMARY KEY, replay TEXT NOT NULL UNIQUE, room TEXT NOT NULL,
        started TEXT NOT NULL, course TEXT NOT NULL, shortest INTEGER NOT NULL, seed INTEGER,
        options TEXT NOT NULL, standings TEXT NOT NULL)""",
    "CREATE INDEX races_by_start ON races (started)",
    """CREATE TABLE replays (
        race INTEGER PRIMARY KEY REFERENCES races ON DELETE CASCADE, file BLOB NOT NULL)""",
    """CREATE TABLE finishes (
        race INTEGER NOT NULL REFERENCES races ON DELETE CASCADE, racer INTEGER NOT NULL,
        course TEXT NOT NULL, name TEXT NOT NULL, place INTEGER NOT NULL,
        time_ms INTEGER NOT NULL, PRIMARY KEY (race, racer)) WITHOUT ROWID""",
    "CREATE INDEX finishes_by_course ON finishes (course, time_ms, name)",
    "CREATE INDEX wins_by_name ON finishes (name, place) WHERE place = 1",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {VERSION}",
)

# Never change or reorder one that has been released.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        "CREATE TABLE migrations (number INTEGER PRIMARY KEY)",
        """CREATE TABLE match_races (
            race INTEGER PRIMARY KEY REFERENCES races ON DELETE CASCADE, match_id TEXT NOT NULL,
            number INTEGER NOT NULL, races INTEGER NOT NULL)""",
    ),
)


def migrations_applied(db: sqlite3.Connection, path: Path) -> int | None:
    """How many migrations the store has had, or None if it is empty."""
    (owner,) = db.execute("PRAGMA application_id").fetchone()
    (version,) = db.execute("PRAGMA user_version").fetchone()
    tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
    if owner != _APPLICATION_ID and tables:
        raise sqlite3.DatabaseError("it belongs to another program")
    if version > VERSION:
        raise BadInput(
            f"{path} has schema version {version}, which is newer than this program's "
            f"{VERSION}: upgrade Maze Race, or give another --data folder"
        )
    if "migrations" not in tables:
        return 0 if tables else None
    return int(db.execute("SELECT max(number) FROM migrations").fetchone()[0])


def migrate(db: sqlite3.Connection, path: Path) -> None:
    if (applied := migrations_applied(db, path)) is None:
        for statement in _FIRST_TABLES:
            db.execute(statement)
    for number, statements in list(enumerate(MIGRATIONS, 1))[applied:]:
        for statement in statements:
            db.execute(statement)
        db.execute("INSERT INTO migrations VALUES (?)", (number,))
