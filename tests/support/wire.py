"""A peer that speaks the protocol by hand, and shares no code with the project's client."""

import asyncio
import json
import socket
from contextlib import suppress
from typing import NamedTuple

import msgpack
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from tests.support.servers import PATIENCE


class Peer:
    """Messages are plain dicts. All that it has read so far is in `heard`."""

    def __init__(self, websocket):
        self.websocket = websocket
        self.heard = []
        self.welcome = None

    async def send(self, type, **fields):
        encode = json.dumps if self.websocket.subprotocol else msgpack.packb
        await self.websocket.send(encode({"type": type, **fields}))

    async def hello(self, role="racer", **fields):
        await self.send("hello", **{"protocol": 1, "role": role, **fields})

    async def read(self):
        async with asyncio.timeout(PATIENCE):
            decode = json.loads if self.websocket.subprotocol else msgpack.unpackb
            self.heard.append(decode(await self.websocket.recv()))
        return self.heard[-1]

    async def until(self, type, **fields):
        """Read up to the next message of this type that has these values."""
        wanted = {"type": type, **fields}.items()
        async with asyncio.timeout(PATIENCE):
            while not wanted <= (await self.read()).items():
                pass
        return self.heard[-1]

    async def until_player(self, id, **fields):
        """Read until a player's row has these values."""
        wanted = {"id": id, **fields}.items()
        while True:
            for row in (await self.until("players"))["changed"]:
                if wanted <= row.items():
                    return row

    async def until_closed(self):
        """Read to the end, and return the close code."""
        with suppress(ConnectionClosed):
            async with asyncio.timeout(PATIENCE):
                while True:
                    await self.read()
        return self.websocket.close_code

    async def last_error(self):
        """Read to the end, and return the code of the error that came just before it."""
        await self.until_closed()
        assert self.heard[-1]["type"] == "error", self.heard[-1]
        return self.heard[-1]["code"]

    async def round_trip(self):
        """Return once the server has dealt with all that was sent before."""
        await self.send("no such type")
        await self.until("error", code="unknown_type")

    async def start_race(self):
        """Be ready, and return the course once the race is on."""
        await self.send("ready", ready=True)
        course = await self.until("course")
        await self.until("phase", phase="racing")
        return course

    async def finish(self, course):
        """Send the shortest route through a course that has no fog."""
        await self.send("move", race=course["race"], seq=1, steps=route(course))

    def all(self, type):
        return [message for message in self.heard if message["type"] == type]

    def stop_reading(self):
        self.websocket.transport.pause_reading()

    def cut(self):
        """Drop the link with no goodbye."""
        self.websocket.transport.abort()


class Wire:
    """Opens peers, and cuts those that are left when it is closed."""

    def __init__(self):
        self._peers = []

    async def open(self, url, **options):
        """A peer that has not said hello yet."""
        websocket = await connect(
            url,
            proxy=None,
            compression=None,
            ping_interval=None,
            max_queue=None,
            open_timeout=PATIENCE,
            **options,
        )
        self._peers.append(Peer(websocket))
        return self._peers[-1]

    async def knock(self, url, role="racer", *, json=False, **fields):
        """A peer that has said hello, and read nothing."""
        peer = await self.open(url, subprotocols=["maze.json"] if json else None)
        await peer.hello(role, **fields)
        return peer

    async def join(self, url, role="racer", **fields):
        """A peer that has been let in, and has read the room's present state."""
        peer = await self.knock(url, role, **fields)
        peer.welcome = await peer.read()
        assert peer.welcome["type"] == "welcome", peer.welcome
        await peer.until("phase")
        return peer

    async def __aenter__(self):
        return self

    async def __aexit__(self, *exception):
        for peer in self._peers:
            peer.cut()
        await asyncio.gather(*(peer.websocket.wait_closed() for peer in self._peers))


def route(course):
    """The shortest route through a `course` message, worked out as the protocol describes it."""
    width, height, walls = course["width"], course["height"], course["walls"]
    frontier = [tuple(course["start"])]
    routes = {frontier[0]: ""}
    for x, y in frontier:
        if [x, y] in course["goals"]:
            return routes[x, y]
        for step, a, b in (("N", x, y - 1), ("E", x + 1, y), ("S", x, y + 1), ("W", x - 1, y)):
            byte, bit = divmod(b * width + a, 8)
            inside = 0 <= a < width and 0 <= b < height
            if inside and (a, b) not in routes and not walls[byte] & (0x80 >> bit):
                routes[a, b] = routes[x, y] + step
                frontier.append((a, b))
    raise AssertionError("the course has no route")


class Answer(NamedTuple):
    status: int
    headers: dict  # by lower-case name
    body: bytes


async def exchange(port, data):
    """Send raw bytes, and return all that comes back before the close."""

    def talk():
        with socket.create_connection(("127.0.0.1", port), PATIENCE) as link:
            received = b""
            with suppress(ConnectionError):
                link.sendall(data)
                while chunk := link.recv(65536):
                    received += chunk
            return received

    return await asyncio.to_thread(talk)


async def http(port, path, method="GET", headers=(), sent=None):
    """One plain HTTP request. A redirect is not followed. With `sent`, it posts that as JSON."""
    fields = {"Host": f"127.0.0.1:{port}", "Connection": "close", **dict(headers)}
    body = b"" if sent is None else json.dumps(sent).encode()
    if body:
        method, fields["Content-Type"], fields["Content-Length"] = (
            "POST",
            "application/json",
            len(body),
        )
    lines = [f"{method} {path} HTTP/1.1", *(f"{name}: {text}" for name, text in fields.items())]
    reply = await exchange(port, "\r\n".join([*lines, "", ""]).encode() + body)
    head, _, body = reply.partition(b"\r\n\r\n")
    status, *rest = head.decode().split("\r\n")
    pairs = (line.split(": ", 1) for line in rest)
    return Answer(int(status.split()[1]), {name.lower(): text for name, text in pairs}, body)


async def metric(port, name):
    """One sample from /metrics, named with its labels. One that is absent is 0."""
    lines = (await http(port, "/metrics")).body.decode().splitlines()
    return next((float(line.split()[-1]) for line in lines if line.startswith(f"{name} ")), 0)
