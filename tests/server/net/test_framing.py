"""The short cut gives what websockets itself gives."""

import pytest
from websockets.frames import Frame, Opcode

from maze_server.net.framing import frame, sole_message, wire_size
from maze_shared.protocol import messages as m
from maze_shared.protocol.codec import encode


def from_client(data, opcode=Opcode.BINARY, fin=True, mask=True):
    return Frame(opcode, data, fin).serialize(mask=mask)


def test_a_message_of_any_length_is_framed_as_the_library_frames_it():
    for length in range(200):
        message = m.Error("full", "." * length)
        assert frame(message) == Frame(Opcode.BINARY, encode(message)).serialize(mask=False)


def test_short_messages_are_unmasked_and_all_are_measured():
    for length in range(200):
        data = bytes(range(length))
        assert sole_message(from_client(data)) == (data if length < 126 else None)
        assert wire_size(Frame(Opcode.BINARY, data)) == len(from_client(data))


@pytest.mark.parametrize(
    "read",
    [
        b"",
        from_client(b"step")[:-1],
        from_client(b"step") * 2,
        from_client(b"step", fin=False),
        from_client(b"step", Opcode.TEXT),
        from_client(b"step", Opcode.PING),
        from_client(b"a longer step", mask=False),
    ],
    ids=["nothing", "cut", "two", "a fragment", "text", "a ping", "unmasked"],
)
def test_anything_else_is_left_to_the_library(read):
    assert sole_message(read) is None
