"""The store in PostgreSQL, which several servers can share."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from maze_shared.errors import BadInput, StoreBusy, StoreDown, StoreError
from maze_shared.records.database import Cursor, Database, Transaction

_WRITE_LOCK = int.from_bytes(b"MAZE")
_TYPES = {
    "INTEGER": "BIGINT",
    "REAL": "DOUBLE PRECISION",
    "BLOB": "BYTEA",
    "TEXT": 'TEXT COLLATE "C"',  # so that it sorts as in SQLite
    "WITHOUT ROWID": "",
}
_CONNECTING = {
    "connect_timeout": 3,
    "tcp_user_timeout": 10_000,
    "keepalives_idle": 5,
    "client_encoding": "utf8",
}


class _Transaction:
    def __init__(self, connection: "psycopg.Connection[Any]") -> None:
        self._connection = connection

    def execute(self, query: str, arguments: Sequence[Any] = (), /) -> Cursor:
        return self._connection.execute(query.replace("?", "%s"), arguments)

    def executemany(self, query: str, rows: Iterable[Sequence[Any]], /) -> None:
        self._connection.cursor().executemany(query.replace("?", "%s"), rows)


class Postgres(Database):
    def __init__(self, url: str, patience: float) -> None:
        try:
            self._settings: dict[str, Any] = _CONNECTING | conninfo_to_dict(url)
        except psycopg.Error:
            raise BadInput(
                "--store takes a URL such as postgresql://USER:PASSWORD@HOST/NAME"
            ) from None
        self._patience = patience
        self.name = f"the database {self._settings.get('dbname', '')}".strip()

    @contextmanager
    def _transaction(self, *, write: bool) -> Iterator[Transaction]:
        try:
            with psycopg.connect(**self._settings) as connection:
                db = _Transaction(connection)
                if write:
                    db.execute(f"SET LOCAL lock_timeout = {max(round(self._patience * 1000), 1)}")
                    # A server that stalls with the lock must not hold up the others for good.
                    db.execute("SET LOCAL idle_in_transaction_session_timeout = '30s'")
                    db.execute("SELECT pg_advisory_xact_lock(?)", (_WRITE_LOCK,))
                yield db
        except (psycopg.IntegrityError, psycopg.DataError):
            raise  # a fault of the program's, which no later try would get past
        except psycopg.errors.LockNotAvailable:
            raise StoreBusy(f"{self.name} is locked by another program: try again") from None
        except psycopg.Error as error:
            kind = StoreDown if isinstance(error, psycopg.OperationalError) else StoreError
            cause = str(error).partition("\n")[0]
            raise kind(f"cannot use {self.name} ({cause}): mend that, or check --store") from None

    def _tables(self, db: Transaction) -> set[str]:
        query = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
        tables = {name for (name,) in db.execute(query).fetchall()}
        if ("migrations" in tables) != ("races" in tables):
            raise StoreError(f"{self.name} belongs to another program: give --store an empty one")
        return tables

    def _create(self, db: Transaction, statements: Iterable[str]) -> None:
        types = re.compile("|".join(_TYPES))
        super()._create(
            db, (types.sub(lambda found: _TYPES[found[0]], each) for each in statements)
        )
