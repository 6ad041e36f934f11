"""The store in PostgreSQL, which several servers can share."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote, unquote_to_bytes

import msgspec
import psycopg
from psycopg.conninfo import conninfo_to_dict

from maze_shared.errors import BadInput, StoreBusy, StoreDown, StoreError
from maze_shared.store.database import Database
from maze_shared.store.transaction import Cursor, Transaction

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
    """Turns the store's `?` into psycopg's `%s`."""

    def __init__(self, connection: "psycopg.Connection[Any]") -> None:
        self._connection = connection

    def execute(self, query: str, arguments: Sequence[Any] = (), /) -> Cursor:
        return self._connection.execute(query.replace("?", "%s"), arguments)

    def executemany(self, query: str, rows: Iterable[Sequence[Any]], /) -> None:
        self._connection.cursor().executemany(query.replace("?", "%s"), rows)


def _settings_in(url: str) -> dict[str, Any]:
    """libpq takes a bare `/` or `@` in a password for its end, and quotes the rest in errors."""
    scheme, _, rest = url.partition("://")
    # The user part ends at the last `@`, unless that is in the value of an option.
    login, _, _ = re.split(r"\?(?=[a-z_]+=)", rest)[0].rpartition("@")
    if login:
        user, colon, password = login.partition(":")
        escaped = (quote(unquote_to_bytes(part), "") for part in (user, password))
        url = f"{scheme}://{colon.join(escaped)}{rest[len(login) :]}"
    try:
        return conninfo_to_dict(url)
    except (psycopg.Error, UnicodeError):
        raise BadInput("--store takes a URL such as postgresql://USER:PASSWORD@HOST/NAME") from None


class Postgres(Database):
    """The database at a URL. `patience` is the seconds to wait for another's lock."""

    def __init__(self, url: str, patience: float) -> None:
        self._settings: dict[str, Any] = _CONNECTING | _settings_in(url)
        self._patience = patience
        self.name = f"the database {self._settings.get('dbname', '')}".strip()

    def update_rows(
        self,
        db: Transaction,
        table: str,
        columns: Sequence[str],
        keys: Sequence[str],
        rows: Sequence[Sequence[Any]],
    ) -> None:
        # One statement takes all the rows, as JSON. A statement for each row is far slower.
        names = [*columns, *keys]
        records = msgspec.json.encode([dict(zip(names, row, strict=True)) for row in rows])
        changes = ", ".join(f"{column} = given.{column}" for column in columns)
        found_by = " AND ".join(f"{table}.{key} = given.{key}" for key in keys)
        db.execute(
            f"UPDATE {table} SET {changes}"
            f" FROM json_populate_recordset(NULL::{table}, ?::json) given WHERE {found_by}",
            (records.decode(),),
        )

    @contextmanager
    def _transaction(self, *, write: bool) -> Iterator[Transaction]:
        try:
            # A prepared statement would be lost behind a pooler such as PgBouncer.
            with psycopg.connect(**self._settings, prepare_threshold=None) as connection:
                # Under repeatable read, a writer would not see what was saved while it waited.
                connection.isolation_level = psycopg.IsolationLevel.READ_COMMITTED
                db = _Transaction(connection)
                if write:
                    self._check_encoding(connection.info.parameter_status("server_encoding"))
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

    def _check_encoding(self, encoding: str | None) -> None:
        if encoding not in ("UTF8", "SQL_ASCII"):  # the second stores any bytes as they come
            raise BadInput(
                f"{self.name} is in {encoding}, which cannot hold every name: make one with "
                "ENCODING 'UTF8', copy this one into it with pg_dump, and give that to --store"
            )

    def _tables(self, db: Transaction) -> set[str]:
        query = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
        tables = {name for (name,) in db.execute(query).fetchall()}
        if ("migrations" in tables) != ("races" in tables):
            raise StoreError(f"{self.name} belongs to another program: give --store an empty one")
        return tables

    def _create(self, db: Transaction, statements: Iterable[str]) -> None:
        types = re.compile("|".join(_TYPES))
        renamed = [types.sub(lambda found: _TYPES[found[0]], each) for each in statements]
        super()._create(db, renamed)
