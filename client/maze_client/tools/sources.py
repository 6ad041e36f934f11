"""Where a command finds races: in a store, or on a server."""

from pathlib import Path
from typing import TypeVar

import click

from maze_shared.cli.options import was_typed
from maze_shared.errors import BadInput
from maze_shared.store.store import Store

PATIENCE_SECONDS = 30  # for a server to let go of the store

T = TypeVar("T")


def store_in(where: Path | str) -> Store:
    if was_typed("data") and not Path(where).is_dir():
        raise BadInput(f"--data {where} is not a folder: give the one that the server was given")
    return Store(where, patience=PATIENCE_SECONDS)


def server_to_ask(host: str | None) -> str | None:
    """The host, unless a store was named. Only a typed --host comes before MAZE_STORE."""
    if was_typed("host"):
        for name in ("data", "store"):
            if was_typed(name):
                raise BadInput(f"--host and --{name} do not go together: drop one")
        return host
    has_database = click.get_current_context().params["store"] is not None
    return None if has_database or was_typed("data") else host


def ask_server(
    host: str, ca_file: Path | None, password: str | None, path: str, kind: type[T]
) -> T:
    from maze_client.net.address import Address  # ssl and urllib are slow to import
    from maze_client.net.api import Api

    return Api(Address.parse(host, ca_file), password).get(path, kind)
