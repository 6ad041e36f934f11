"""From a client's bytes to whole messages, at no more than the rate that it is allowed."""

from collections.abc import Iterable, Iterator
from typing import cast

from websockets.frames import Frame, Opcode
from websockets.server import ServerProtocol

from maze_server.net.framing import Format, sole_message, wire_size
from maze_shared.protocol import limits
from maze_shared.protocol.codec import ProtocolError

_BURST = float(limits.MESSAGE_BURST)


class MessageReader:
    """It takes one connection's bytes, and gives whole messages."""

    def __init__(self, ws: ServerProtocol, format: Format, now_ms: int) -> None:
        self.messages_a_second = limits.SPARE_MESSAGES_A_SECOND
        self.heard_ms = now_ms
        self._ws = ws
        self._format = format
        self._allowance = _BURST
        self._fragments = bytearray()
        self._unparsed = 0  # bytes of a frame that websockets is still in the middle of

    def excuse(self, unread_ms: int) -> None:
        """What piled up while the server was not reading is no flood."""
        self._allowance += unread_ms * self.messages_a_second / 1000

    def sole_message(self, data: bytes, now_ms: int) -> bytes | None:
        """Call this for each read. If the read is not one short message, give it to `parse`."""
        if self._allowance < _BURST:
            earned = self._allowance + (now_ms - self.heard_ms) * self.messages_a_second / 1000
            self._allowance = earned if earned < _BURST else _BURST
        self.heard_ms = now_ms
        if self._unparsed or self._fragments or self._allowance < 1.0:
            return None
        if message := sole_message(data, self._format):
            self._allowance -= 1.0
        return message or None

    def parse(self, data: bytes) -> Iterable[bytes]:
        self._unparsed += len(data)
        self._ws.receive_data(data)
        return self._messages(cast(list[Frame], self._ws.events_received()))

    def _messages(self, frames: list[Frame]) -> Iterator[bytes]:
        for frame in frames:
            self._allowance -= 1
            self._unparsed -= wire_size(frame)
            if self._allowance < 0:
                raise ProtocolError("too many messages came too fast", "flood")
            if frame.opcode in (self._format.opcode, Opcode.CONT):
                self._fragments += frame.data
                if frame.fin:
                    message = bytes(self._fragments)
                    self._fragments = bytearray()
                    yield message
            elif frame.opcode in (Opcode.TEXT, Opcode.BINARY):
                raise ProtocolError(self._format.rule)
