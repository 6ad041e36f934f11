"""The secret by which a server knows a player again."""

import hashlib
import re
import secrets
from contextlib import suppress
from urllib.parse import urlsplit

import platformdirs
from filelock import FileLock

from maze_client.net.address import Address
from maze_shared.errors import BadInput

_SECRET = re.compile(r"[!-~]{22,64}")


def server_key(address: Address) -> str:
    """A server is its host and port as typed, whatever the prefix."""
    parts = urlsplit(address.url)
    return f"{parts.hostname}:{parts.port or (443 if parts.scheme == 'wss' else 80)}"


def player_secret(key: str, given: str | None = None) -> str:
    """The secret kept under a key, made if there is none. One that is `given` takes its place."""
    path = platformdirs.user_state_path("maze-race", appauthor=False) / "players"
    path /= hashlib.sha256(ascii(key).encode()).hexdigest()[:16]
    secret = given.rpartition("#player=")[2] if given else secrets.token_hex(16)
    if not _SECRET.fullmatch(secret):
        raise BadInput("--player takes a player's link, or its secret of 22 to 64 characters")
    with suppress(OSError, ValueError):  # with no usable folder, the player lasts for this run
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock"), timeout=5, mode=0o600):
            kept = path.read_text("ascii").split() if path.exists() else []
            if kept and _SECRET.fullmatch(kept[0]) and (not given or kept[0] == secret):
                return kept[0]
            path.touch(0o600)
            path.write_text("\n".join([secret, *kept]), "ascii")  # so that no player is lost
    return secret
