"""The store as one SQLite file.

The default rollback journal is kept on purpose: at rest the store is one file, which can be read
on a read-only disk.
"""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from maze_shared.errors import BadInput, StoreBusy, StoreError
from maze_shared.store.database import Database
from maze_shared.store.transaction import Transaction

FILE_NAME = "races.sqlite3"
VERSION = 1
_APPLICATION_ID = int.from_bytes(b"MAZE")


class Sqlite(Database):
    """The file in a folder. `patience` is the seconds to wait for another's lock."""

    def __init__(self, folder: Path, patience: float, warn: Callable[[str], None] | None) -> None:
        self._warn = warn
        self._written = False
        self._path = folder / FILE_NAME
        self._patience = patience
        self.name = str(self._path)

    def exists(self) -> bool:
        with self._explained():
            return self._path.exists()

    def update_rows(
        self,
        db: Transaction,
        table: str,
        columns: Sequence[str],
        keys: Sequence[str],
        rows: Sequence[Sequence[Any]],
    ) -> None:
        changes = ", ".join(f"{column} = ?" for column in columns)
        found_by = " AND ".join(f"{key} = ?" for key in keys)
        db.executemany(f"UPDATE {table} SET {changes} WHERE {found_by}", rows)

    @contextmanager
    def _transaction(self, *, write: bool) -> Iterator[Transaction]:
        with self._explained():
            if write:
                self._note_if_gone()
                self._path.parent.mkdir(parents=True, exist_ok=True)
            with closing(
                sqlite3.connect(self._path, timeout=self._patience, isolation_level=None)
            ) as db:
                db.execute("PRAGMA foreign_keys = ON")
                db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                self._check_whole(db)
                yield db
                db.execute("COMMIT")
                self._written |= write

    def _note_if_gone(self) -> None:
        has_contents = self._path.exists() and self._path.stat().st_size > 0
        if self._written and not has_contents:
            self._written = False
            if self._warn:
                self._warn(f"{self.name} has been deleted or emptied, so a new store is begun")

    def _check_whole(self, db: sqlite3.Connection) -> None:
        """SQLite notices a missing page, but reads the missing part of a page as zeros."""
        db.execute("PRAGMA schema_version").fetchall()  # this takes the lock that keeps writers out
        ((page_size,),) = db.execute("PRAGMA page_size").fetchall()
        if self._path.stat().st_size % page_size:
            raise StoreError(
                f"{self.name} is damaged, as its end has been cut off: put a backup in its place, "
                "or save what is left with sqlite3's .recover"
            )

    def _tables(self, db: Transaction) -> set[str]:
        ((owner,),) = db.execute("PRAGMA application_id").fetchall()
        ((version,),) = db.execute("PRAGMA user_version").fetchall()
        tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master").fetchall()}
        if owner != _APPLICATION_ID and tables:
            raise sqlite3.DatabaseError("it belongs to another program")
        if version > VERSION:
            raise BadInput(
                f"{self.name} has schema version {version}, which is newer than this program's "
                f"{VERSION}: upgrade Maze Race, or give another --data folder"
            )
        return tables

    def _create(self, db: Transaction, statements: Iterable[str]) -> None:
        marks = f"PRAGMA application_id = {_APPLICATION_ID}", f"PRAGMA user_version = {VERSION}"
        super()._create(db, (*statements, *marks))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.IntegrityError:
            raise  # a fault of the program's, which no later try would get past
        except (sqlite3.Error, OSError) as error:
            if getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY"):
                raise StoreBusy(f"{self.name} is locked by another program: try again") from None
            cause = error.strerror if isinstance(error, OSError) else error
            raise StoreError(
                f"cannot use {self.name} ({cause}): mend that, or give another --data folder"
            ) from None
