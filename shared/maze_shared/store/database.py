"""What the store needs of a database: transactions, and the migrations applied within them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from maze_shared.store.old_matches import fill_seasons
from maze_shared.store.schema import FIRST_TABLES, MIGRATIONS, SEASONS
from maze_shared.store.transaction import Transaction


class Database(ABC):
    """Each transaction connects afresh, so a database that failed works again as soon as it can."""

    name: str  # for messages. It holds no password

    @abstractmethod
    def _transaction(self, *, write: bool) -> AbstractContextManager[Transaction]:
        """Only one that writes runs at a time, among all the servers that share the database."""

    @abstractmethod
    def _tables(self, db: Transaction) -> set[str]: ...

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
            return (
                []
                if applied is None or applied < since
                else db.execute(query, arguments).fetchall()
            )

    @contextmanager
    def reading(self) -> Iterator[tuple[Transaction, set[str]]]:
        """A transaction for many reads, with the names of the tables."""
        with self._transaction(write=False) as db:
            yield db, self._tables(db)

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        with self._transaction(write=True) as db:
            if (applied := self._migrations_applied(db)) is None:
                self._create(db, FIRST_TABLES)
            for number, statements in list(enumerate(MIGRATIONS, 1))[applied:]:
                self._create(db, statements)
                if number == SEASONS:
                    fill_seasons(db)
                db.execute("INSERT INTO migrations VALUES (?)", (number,))
            yield db

    def _migrations_applied(self, db: Transaction) -> int | None:
        tables = self._tables(db)
        if "migrations" not in tables:
            return 0 if "races" in tables else None
        return int(db.execute("SELECT max(number) FROM migrations").fetchall()[0][0])
