"""WebSocket frames, with a short cut each way for small ones: nearly all the traffic."""

from websockets.frames import Frame, Opcode, apply_mask  # type: ignore[attr-defined]

from maze_shared.protocol.codec import encode
from maze_shared.protocol.messages import Message

_FINAL_BINARY, _MASKED = 0x82, 0x80
_SHORT = 126  # a payload below this has its length in the header's second byte (RFC 6455, 5.2)


def frame(message: Message) -> bytes:
    """A message as it goes on the wire, the same for every connection."""
    data = encode(message)
    if len(data) < _SHORT:
        return b"%c%c%b" % (_FINAL_BINARY, len(data), data)
    return Frame(Opcode.BINARY, data).serialize(mask=False)


def sole_message(read: bytes) -> bytes | None:
    """The payload, if a read is exactly one short and whole binary message from a client."""
    size = len(read) - 6
    if 0 <= size < _SHORT and read[0] == _FINAL_BINARY and read[1] == _MASKED + size:
        return apply_mask(read[6:], read[2:6])
    return None


def wire_size(sent: Frame) -> int:
    """The fewest bytes in which a client can have sent this frame."""
    return len(sent.data) + (6 if len(sent.data) < _SHORT else 8)
