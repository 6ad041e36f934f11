"""Room codes, replay ids and the other secrets that the server makes up."""

import hashlib
import hmac
import secrets

# Nothing here looks like anything else here, in either case: no 0/O/Q, 1/I/L, 2/Z, 5/S,
# 6/G, 8/B or U/V.
ALPHABET = "ACDEFHJKMNPRTWXY3479"
SERVER_ID_LENGTH = 2
_CODE_LENGTH = 6


def _random(length: int) -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(length))


def new_room_code(server_id: str) -> str:
    return server_id + _random(_CODE_LENGTH)


def server_of_room(code: str) -> str | None:
    return code[:SERVER_ID_LENGTH] if len(code) == SERVER_ID_LENGTH + _CODE_LENGTH else None


def new_replay_id(server_id: str) -> str:
    # It starts with a letter, so that a spreadsheet never takes it for a number.
    id = "R" + _random(19)
    return (f"{server_id}-{id}" if server_id else id).lower()


def server_of_replay(id: str) -> str | None:
    server_id, dash, _ = id.partition("-")
    return server_id.upper() if dash else None


def new_host_key() -> str:
    return _random(16).lower()


def new_sign_in_code() -> str:
    return _random(8)


def new_token() -> str:
    return secrets.token_urlsafe(16)


def matches(guess: str | None, secret: str) -> bool:
    """Compare in constant time. Hashing first hides the secret's length as well."""
    one, other = (hashlib.sha256(text.encode()).digest() for text in (guess or "", secret))
    return hmac.compare_digest(one, other)
