"""What the store needs of a database: transactions, and the migrations applied within them."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from maze_shared.store.backfills import BACKFILLS
from maze_shared.store.schema import FIRST_TABLES, IDENTITY, MIGRATIONS
from maze_shared.store.transaction import Transaction

_ID_BYTES = 16


class Database(ABC):
    """Each transaction connects afresh, so a database that failed works again as soon as it can."""

    name: str  # for messages. It holds no password

    @abstractmethod
    def _transaction(self, *, write: bool) -> AbstractContextManager[Transaction]:
        """Only one that writes runs at a time, among all the servers that share the database."""

    @abstractmethod
    def _tables(self, db: Transaction) -> set[str]: ...

    @abstractmethod
    def update_rows(
        self,
        db: Transaction,
        table: str,
        columns: Sequence[str],
        keys: Sequence[str],
        rows: Sequence[Sequence[Any]],
    ) -> None:
        """Change many rows quickly. Each of `rows` has the new `columns`, and then the `keys`."""

    def _create(self, db: Transaction, statements: Iterable[str]) -> None:
        for statement in statements:
            db.execute(statement)

    def exists(self) -> bool:
        return True

    def read(self, query: str, *arguments: object, since: int = 0) -> list[Any]:
        """Reading changes nothing. A store that has not had migration `since` has no such rows."""
        if not self.exists():
            return []
        with self._transaction(write=False) as db:
            applied = self._migrations_applied(db)
            if applied is None or applied < since:
                return []
            return db.execute(query, arguments).fetchall()

    @contextmanager
    def reading(self) -> Iterator[tuple[Transaction, set[str]]]:
        """A transaction for many reads, with the names of the tables."""
        with self._transaction(write=False) as db:
            yield db, self._tables(db)

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        """A transaction that holds the write lock, in a store that has had every migration."""
        with self._transaction(write=True) as db:
            applied = self._migrations_applied(db)
            if applied is None:
                self._create(db, FIRST_TABLES)
                applied = 0
            for number in range(applied + 1, len(MIGRATIONS) + 1):
                self._migrate(db, number)
            yield db

    def _migrate(self, db: Transaction, number: int) -> None:
        self._create(db, MIGRATIONS[number - 1])
        if number == IDENTITY:
            db.execute("INSERT INTO store_id VALUES (?)", (secrets.token_hex(_ID_BYTES),))
        for backfill in BACKFILLS:
            if backfill.migration == number:
                backfill.fill(db)
        db.execute("INSERT INTO migrations VALUES (?)", (number,))

    def _migrations_applied(self, db: Transaction) -> int | None:
        """None if the store is empty. The first release's has races, and no migration."""
        tables = self._tables(db)
        if "migrations" not in tables:
            return 0 if "races" in tables else None
        (latest,) = db.execute("SELECT max(number) FROM migrations").fetchone()
        return int(latest)
