"""Where a command finds races: in a store, or on a server."""

from pathlib import Path
from typing import TypeVar

from maze_shared.cli.options import was_typed
from maze_shared.errors import BadInput
from maze_shared.store.store import Store

T = TypeVar("T")


def store_in(where: Path | str) -> Store:
    if was_typed("data") and not Path(where).is_dir():
        raise BadInput(f"--data {where} is not a folder: give the one that the server was given")
    return Store(where, patience=30)


def server_to_ask(host: str | None) -> str | None:
    """The host, unless it came from the environment and a store was typed."""
    store_typed = was_typed("data") or was_typed("store")
    return None if store_typed and not was_typed("host") else host


def ask_server(
    host: str, ca_file: Path | None, password: str | None, path: str, kind: type[T]
) -> T:
    from maze_client.net.address import Address  # ssl and urllib are slow to import
    from maze_client.net.download import fetch_json

    return fetch_json(Address.parse(host, ca_file), path, kind, password)
