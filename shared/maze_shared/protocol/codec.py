"""Messages to bytes and back."""

from collections.abc import Iterable
from typing import Any, Generic, TypeVar

import msgpack
import msgspec

from maze_shared.protocol.limits import VERSION
from maze_shared.protocol.messages import (
    FROM_CLIENT,
    FROM_SERVER,
    FromClient,
    Hello,
    Message,
    Move,
    Ready,
    UncheckedMove,
    type_name,
)

T = TypeVar("T")
M = TypeVar("M", bound=Message)


class ProtocolError(Exception):
    """The other side broke the protocol. The message never repeats what it sent."""

    def __init__(self, message: str, code: str = "bad_message") -> None:
        super().__init__(message)
        self.code = code


def encode(value: msgspec.Struct) -> bytes:
    return msgspec.msgpack.encode(value)


def unpack_map(data: bytes | bytearray) -> dict[str, Any]:
    try:
        # Unpacking allocates each array at the length that it claims. Skipping allocates
        # nothing, and proves that those lengths are true.
        checker = msgpack.Unpacker(max_buffer_size=len(data) + 1)
        checker.feed(data)
        checker.skip()
        fields = msgpack.unpackb(data)
    except (ValueError, TypeError, OverflowError, msgpack.OutOfData):
        raise ProtocolError("it is not one whole msgpack value with string keys") from None
    if not isinstance(fields, dict):
        raise ProtocolError("it is not a msgpack map")
    return fields


def with_integers(value: Any, depth: int = 5) -> Any:
    """The value with its whole floats as integers, since JavaScript does not tell them apart."""
    if type(value) is float and value.is_integer():
        return int(value)
    if depth and isinstance(value, list):
        return [with_integers(item, depth - 1) for item in value]
    if depth and isinstance(value, dict):
        return {key: with_integers(item, depth - 1) for key, item in value.items()}
    return value


def convert(fields: dict[str, Any], kind: type[T]) -> T:
    try:
        try:
            return msgspec.convert(fields, kind, builtin_types=(bytes,))
        except msgspec.ValidationError:
            return msgspec.convert(with_integers(fields), kind, builtin_types=(bytes,))
    except msgspec.ValidationError as error:
        # msgspec quotes a wrong choice, and otherwise names only types, bounds and fields.
        reason, _, where = str(error).rpartition(" - at ")
        if "Invalid" in reason:
            raise ProtocolError(f"{where} has a value that is not allowed") from None
        raise ProtocolError(str(error)) from None


class Decoder(Generic[M]):
    """Decodes one direction. Looking a class up by its tag is far faster than a union."""

    def __init__(self, kinds: Iterable[type[M]]) -> None:
        self._kinds = {type_name(kind): kind for kind in kinds}

    def __call__(self, data: bytes | bytearray) -> M | None:
        """The message, or None if its type is unknown."""
        return self.from_fields(unpack_map(data))

    def from_fields(self, fields: dict[str, Any]) -> M | None:
        tag = fields.get("type")
        if not isinstance(tag, str):
            raise ProtocolError("it has no string `type`")
        kind = self._kinds.get(tag)
        # Another version's hello may have other fields, so its number is checked first.
        version = with_integers(fields.get("protocol"), 0) if kind is Hello else None
        if type(version) is int and version != VERSION:
            raise ProtocolError(f"this server speaks protocol {VERSION}", "bad_protocol")
        return None if kind is None else convert(fields, kind)


from_server = Decoder(FROM_SERVER)
client_decoder = Decoder(FROM_CLIENT)
# With a second type to tell it from, msgspec insists on the `type` field.
_racing_message = msgspec.msgpack.Decoder(UncheckedMove | Ready).decode


def checked(message: FromClient) -> FromClient:
    if not isinstance(message, UncheckedMove):
        return message
    if message.steps.strip("NESWU"):
        raise ValueError("a letter is not a step")
    return Move(message.race, message.seq, message.steps)


def from_client(data: bytes | bytearray) -> FromClient | None:
    """Nearly all that a server reads is well-formed moves, and those take a short cut."""
    try:
        return checked(_racing_message(data))
    except (ValueError, RecursionError):
        return client_decoder(data)
