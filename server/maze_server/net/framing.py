"""WebSocket frames, with short cuts for small ones, which are nearly all the traffic."""

from collections.abc import Callable

from websockets.frames import Frame, Opcode, apply_mask  # type: ignore[attr-defined]

from maze_shared.protocol.codec import encode, from_client
from maze_shared.protocol.json_codec import encode_json, from_browser
from maze_shared.protocol.messages import FromClient, Message, Move, Ping

_FINAL = _MASKED = 0x80
_HEADER = 6  # of a client's short frame, with its mask
_SHORT = 126  # a payload below this has its length in the header's second byte (RFC 6455, 5.2)


class Format:
    """How one kind of client's messages are encoded."""

    __slots__ = ("decode", "encode", "first_byte", "move_sizes", "opcode", "rule")

    def __init__(
        self,
        opcode: Opcode,
        encode: Callable[[Message], bytes],
        decode: Callable[[bytes], FromClient | None],
        rule: str,
    ) -> None:
        self.opcode = opcode
        self.encode = encode
        self.decode = decode
        self.rule = rule
        self.first_byte = _FINAL | opcode
        # The sizes of a read that may be a move, but is too long for a ping and too short for both.
        move, ping = (_HEADER + len(encode(least)) for least in (Move(0, 1, "N"), Ping(0)))
        self.move_sizes = frozenset(range(move, move + ping))


MSGPACK = Format(Opcode.BINARY, encode, from_client, "messages are msgpack, in binary frames")
JSON = Format(Opcode.TEXT, encode_json, from_browser, "messages are JSON, in text frames")


def frame(message: Message, format: Format = MSGPACK) -> bytes:
    """A message as it goes on the wire, the same for every connection with this format."""
    data = format.encode(message)
    if len(data) < _SHORT:
        return b"%c%c%b" % (format.first_byte, len(data), data)
    return Frame(format.opcode, data).serialize(mask=False)


class Frames(dict[Format, bytes]):
    """One message, framed in each format the first time that it is asked for."""

    __slots__ = ("_message",)

    def __init__(self, message: Message) -> None:
        self._message = message

    def __missing__(self, format: Format) -> bytes:
        data = self[format] = frame(self._message, format)
        return data


def sole_message(read: bytes, format: Format = MSGPACK) -> bytes | None:
    """The payload, if a read is exactly one short and whole message from a client."""
    size = len(read) - _HEADER
    if 0 <= size < _SHORT and read[0] == format.first_byte and read[1] == _MASKED + size:
        return apply_mask(read[_HEADER:], read[2:_HEADER])
    return None


def wire_size(sent: Frame) -> int:
    """The fewest bytes in which a client can have sent this frame."""
    return _HEADER + len(sent.data) + (0 if len(sent.data) < _SHORT else 2)
