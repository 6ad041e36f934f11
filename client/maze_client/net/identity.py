"""The secret by which each server knows this user as a player."""

import hashlib
import re
import secrets
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote, urlsplit

from filelock import FileLock

from maze_client.net.address import Address
from maze_client.net.memory import state_folder
from maze_shared.errors import BadInput, CommandError
from maze_shared.files import write_atomically

SOLO_KEY = "solo"  # in place of a server's, for games alone
SECRET = re.compile(r"[!-~]{22,64}")
# Releases before 4.0 kept a secret under each of these, and those players must stay within reach.
_LOOPBACK_SPELLINGS = ("127.0.0.1", "::1", "0.0.0.0", "::", "127.0.1.1", "localhost.")


def _path(key: str) -> Path:
    return state_folder() / "players" / hashlib.sha256(ascii(key).encode()).hexdigest()[:16]


def server_key(address: Address) -> str:
    """A server is its host and port as dialled, whatever the prefix. Loopback has one name."""
    parts = urlsplit(address.url)
    host = "localhost" if address.is_loopback else parts.hostname
    return f"{host}:{parts.port or (443 if parts.scheme == 'wss' else 80)}"


def secret_in(given: str) -> str:
    """From a player's link, or as it is."""
    _, is_link, secret = given.rpartition("#player=")
    if not SECRET.fullmatch(secret := unquote(secret) if is_link else secret):
        raise BadInput("--player takes a player's whole link, or its secret of 22 to 64 characters")
    return secret


def kept_secrets(key: str) -> list[str]:
    """The one in use, and then those that it took the place of."""
    keys = [key]
    if "localhost:" in key:
        keys += [key.replace("localhost:", f"{spelling}:", 1) for spelling in _LOOPBACK_SPELLINGS]
    kept = []
    for each in keys:
        with suppress(FileNotFoundError):
            kept += _path(each).read_text("ascii", "ignore").split()
    return [*dict.fromkeys(filter(SECRET.fullmatch, kept))]


def player_secret(key: str) -> str:
    """The secret kept under a key, made if there is none."""
    secret = secrets.token_hex(16)
    with suppress(OSError):  # with no usable folder, the player lasts for this run
        return next(iter(kept_secrets(key)), None) or _put_first(key, secret, unless_taken=True)
    return secret


def use_secret(key: str, secret: str) -> None:
    try:
        _put_first(key, secret, unless_taken=False)
    except OSError as error:
        why = error.strerror or "it is locked"
        raise CommandError(f"cannot keep that player in {_path(key)}: {why}") from None


def _put_first(key: str, secret: str, *, unless_taken: bool) -> str:
    path = _path(key)
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock"), timeout=5, mode=0o600):
        if (kept := kept_secrets(key)) and unless_taken:
            return kept[0]  # another client has just made one
        write_atomically(path, "\n".join(dict.fromkeys([secret, *kept])).encode())
    return secret
