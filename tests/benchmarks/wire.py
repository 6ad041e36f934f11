"""Just enough HTTP and WebSocket for one core to play a thousand clients."""

import asyncio
import base64
import os

from websockets.frames import Frame, Opcode

from tests.benchmarks.processes import HOST
from tests.benchmarks.report import Spoiled

_WHOLE_MESSAGE = 0x80 | Opcode.BINARY, 0x80 | Opcode.TEXT
_PING = 0x80 | Opcode.PING


def frame(payload, opcode=Opcode.BINARY):
    return Frame(opcode, payload).serialize(mask=True)


async def fetch(port, path, body=b""):
    """The body of the answer to a GET, or to a POST if there is something to send."""
    reader, writer = await asyncio.open_connection(HOST, port)
    # An answer that the peer may send in chunks to HTTP/1.1 comes in one piece to HTTP/1.0.
    start = (
        f"POST {path} HTTP/1.0\r\nContent-Length: {len(body)}" if body else f"GET {path} HTTP/1.1"
    )
    writer.write(f"{start}\r\nHost: {HOST}\r\nConnection: close\r\n\r\n".encode() + body)
    answer = await reader.read()
    writer.close()
    return answer.partition(b"\r\n\r\n")[2]


class Socket(asyncio.Protocol):
    """A WebSocket client that counts bytes, answers pings and hands each message to `hear`."""

    opcode, headers = Opcode.BINARY, ""

    def __init__(self):
        self.bytes_in = 0
        self.fault = None
        self.transport = None
        self._unread = b""
        self._answer = None

    def hear(self, payload):
        raise NotImplementedError

    async def connect(self, port, path):
        loop = asyncio.get_running_loop()
        self._answer = loop.create_future()
        await loop.create_connection(lambda: self, HOST, port)
        self.transport.write(
            f"GET {path} HTTP/1.1\r\nHost: {HOST}:{port}\r\n{self.headers}"
            "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            f"Sec-WebSocket-Key: {base64.b64encode(os.urandom(16)).decode()}\r\n\r\n".encode()
        )
        if not (answer := await self._answer).startswith(b"HTTP/1.1 101"):
            raise Spoiled(f"the handshake was answered with {answer[:40]}")

    def send(self, payload):
        self.transport.write(frame(payload, self.opcode))

    def connection_made(self, transport):
        self.transport = transport

    def connection_lost(self, exc):
        self.fault = self.fault or "the server closed a connection"
        if not self._answer.done():
            self._answer.set_result(self._unread)

    def data_received(self, data):
        self.bytes_in += len(data)
        data = self._unread + data
        if not self._answer.done():
            head, whole, rest = data.partition(b"\r\n\r\n")
            if not whole:
                self._unread = data
                return
            self._answer.set_result(head)
            data = rest
        self._unread = data[self._read_frames(data) :]

    def _read_frames(self, data):
        """Take the frames that have come whole, and return where they end."""
        at, size = 0, len(data)
        while at + 2 <= size:
            length, start = data[at + 1], at + 2
            if length >= 126:
                start += 2 if length == 126 else 8
                length = int.from_bytes(data[at + 2 : start])
            if (end := start + length) > size:
                break
            if data[at] in _WHOLE_MESSAGE:
                self.hear(data[start:end])
            elif data[at] == _PING:
                self.transport.write(frame(data[start:end], Opcode.PONG))
            at = end
        return at
