"""The same messages as JSON, for browsers. Bytes are base64, and a seed is a decimal string."""

from typing import Any

import msgspec

from maze_shared.protocol.codec import ProtocolError, checked, client_decoder
from maze_shared.protocol.messages import FromClient, Ready, UncheckedMove

SUBPROTOCOL = "maze.json"

_racing_message = msgspec.json.Decoder(UncheckedMove | Ready).decode
_encode = msgspec.json.Encoder().encode


def encode_json(value: msgspec.Struct) -> bytes:
    # A JavaScript number is exact only up to 2^53.
    if (seed := getattr(value, "seed", None)) is not None:
        value = msgspec.structs.replace(value, seed=str(seed))
    return _encode(value)


def from_browser(data: bytes | bytearray) -> FromClient | None:
    try:
        return checked(_racing_message(data))
    except (ValueError, RecursionError):
        return client_decoder.from_fields(_parse_map(data))


def _parse_map(data: bytes | bytearray) -> dict[str, Any]:
    try:
        fields = msgspec.json.decode(data)
    except (ValueError, RecursionError):
        raise ProtocolError("it is not one whole JSON value, in valid Unicode") from None
    if not isinstance(fields, dict):
        raise ProtocolError("it is not a JSON object")
    return fields
