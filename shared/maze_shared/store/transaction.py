"""What SQLite's and PostgreSQL's transactions have in common. It does no I/O of its own."""

from collections.abc import Iterable, Sequence, Sized
from typing import Any, Protocol


class Cursor(Protocol):
    """The answer to one query."""

    @property
    def rowcount(self) -> int: ...
    def fetchone(self) -> Any: ...
    def fetchall(self) -> list[Any]: ...
    def fetchmany(self, size: int, /) -> list[Any]: ...


class Transaction(Protocol):
    """Queries that happen whole or not at all. They mark their arguments with `?`."""

    def execute(self, query: str, arguments: Sequence[Any] = ..., /) -> Cursor: ...
    def executemany(self, query: str, rows: Iterable[Sequence[Any]], /) -> object: ...


def marks(values: Sized) -> str:
    """A `?` for each value, as `IN (…)` and `VALUES (…)` need."""
    return ", ".join(["?"] * len(values))


def next_number(db: Transaction, table: str, column: str) -> int:
    (highest,) = db.execute(f"SELECT coalesce(max({column}), 0) FROM {table}").fetchone()
    return int(highest) + 1
