"""The door's process. It is set up through standard input, and ends when that closes."""

import asyncio
import gc
import os
import secrets
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import asyncssh
import msgspec

from maze_client.ssh.door import LOGIN_SECONDS, MOST_LOGINS, Door
from maze_client.ssh.link import Links
from maze_client.ssh.login import Login
from maze_shared.cli.signals import on_signals
from maze_shared.files import write_atomically
from maze_shared.protocol.door import DoorReport, DoorSetup

_KEEPALIVE_SECONDS = 5
_MISSED_KEEPALIVES = 3
_INPUT_WINDOW_BYTES = 32_768  # the most that waits for a visitor's keys to be read
_GOODBYE_SECONDS = 1
# A visitor may ask for a new exchange at any time, and plain Diffie-Hellman would be slow.
_KEY_EXCHANGES = "-diffie-hellman-*,gss-*"


def _kept(path: Path, make: Callable[[], bytes]) -> bytes:
    if not path.exists():
        write_atomically(path, make())
    return path.read_bytes()


def _new_host_key() -> bytes:
    return asyncssh.generate_private_key("ssh-ed25519").export_private_key()


def _keys(folder: Path) -> tuple[asyncssh.SSHKey, bytes]:
    """The host key, and the key that players' secrets are made with. Neither is ever replaced."""
    host_file = folder / "host-key"
    players_file = folder / "players-key"
    try:
        host_key = asyncssh.import_private_key(_kept(host_file, _new_host_key))
    except asyncssh.KeyImportError:
        raise ValueError(f"{host_file} is not a private key: restore it, or delete it") from None
    players_key = _kept(players_file, lambda: secrets.token_hex(32).encode()).strip()
    if len(players_key) != 64:
        raise ValueError(f"{players_file} is damaged: restore it, or delete it for new players")
    return host_key, players_key


def _report(report: DoorReport) -> None:
    print(msgspec.json.encode(report).decode(), flush=True)


async def _serve(setup: DoorSetup) -> None:
    try:
        host_key, players_key = _keys(Path(setup.folder))
        door = Door(setup, players_key)
        listener = await asyncssh.listen(
            setup.host or "",
            setup.port,
            config=None,
            tunnel=Links(backlog=MOST_LOGINS),  # type: ignore[arg-type]
            server_factory=partial(Login, door),
            server_host_keys=[host_key],
            server_version="MazeRace",
            login_timeout=LOGIN_SECONDS,
            max_startups=2 * MOST_LOGINS,  # the door refuses sooner, and counts each address
            keepalive_interval=_KEEPALIVE_SECONDS,
            keepalive_count_max=_MISSED_KEEPALIVES,
            agent_forwarding=False,
            x11_forwarding=False,
            gss_host=None,
            kex_algs=_KEY_EXCHANGES,
            compression_algs=["none"],
            window=_INPUT_WINDOW_BYTES,
            line_editor=False,
            encoding=None,
        )
    except (OSError, ValueError) as error:
        _report(DoorReport(problem=str(error)))
        return
    gc.freeze()
    stop = asyncio.Event()
    on_signals(stop.set, "SIGINT", "SIGTERM", "SIGHUP")
    loop = asyncio.get_running_loop()

    def stop_when_the_server_has_gone() -> None:
        os.read(sys.stdin.fileno(), 1)
        loop.call_soon_threadsafe(stop.set)

    threading.Thread(target=stop_when_the_server_has_gone, daemon=True).start()
    _report(DoorReport(fingerprint=host_key.get_fingerprint()))
    await stop.wait()
    listener.close()
    with suppress(TimeoutError):
        await asyncio.wait_for(door.close(), _GOODBYE_SECONDS)


if __name__ == "__main__":
    asyncio.run(_serve(msgspec.json.decode(sys.stdin.readline(), type=DoorSetup)))
