"""The shipped `maze-server`, and how the load talks to it."""

import tempfile
import time
from contextlib import contextmanager
from dataclasses import replace

import msgpack
import msgspec
from prometheus_client.parser import text_string_to_metric_families
from websockets.frames import Opcode

from maze_shared.protocol.json_codec import SUBPROTOCOL
from maze_shared.protocol.limits import VERSION
from tests.benchmarks import processes
from tests.benchmarks.racer import Racer
from tests.benchmarks.wire import fetch

_HOST_KEY = "benchmark"


@contextmanager
def maze_server(options, core=processes.MEASURED_CORE):
    with tempfile.TemporaryDirectory() as data:
        options = {"host": processes.HOST, "port": 0, "data": data, **options}
        command = [processes.installed("maze-server"), *processes.flags(options)]
        with processes.serving(command, core) as server:
            yield server


async def metric(port, name):
    """The sum over all its labels."""
    families = text_string_to_metric_families((await fetch(port, "/metrics")).decode())
    return sum(s.value for family in families for s in family.samples if s.name == name)


class OurRacer(Racer):
    @staticmethod
    def serve(work):
        return maze_server({**work.options, "max_players": work.seats, "host_key": _HOST_KEY})

    @staticmethod
    async def totals(port):
        return await metric(port, "maze_steps_total"), await metric(port, "maze_refusals_total")

    async def open_room(self, port, work):
        if work.rooms == 1:
            await self.say_hello(port, "/", role="racer")
        else:
            await self.say_hello(port, "/new", role="racer", settings=work.options)

    async def join(self, port, opener):
        await self.say_hello(port, f"/room/{opener.room}", role="racer")

    async def watch_as_host(self, port):
        await self.say_hello(port, "/", role="watcher", host_key=_HOST_KEY)

    async def say_hello(self, port, path, **fields):
        await self.connect(port, path)
        self.send(self.encode("hello", protocol=VERSION, name=self.name, **fields))

    def encode(self, kind, **fields):
        return msgpack.packb({"type": kind, **fields})

    def hear(self, payload):
        # The server puts `type` first, so most messages need not be unpacked.
        kind = payload[7 : 7 + (payload[6] & 0x1F)]
        if kind == b"tick":
            self.ticks += 1
            if self.follows:
                self.acknowledge((row[0], row[3]) for row in msgpack.unpackb(payload)["racers"])
        elif kind == b"reveal":
            self.reveals += 1
        elif kind not in (b"players", b"gems"):
            self._take(msgpack.unpackb(payload))

    def _take(self, message):
        match message:
            case {"type": "welcome", "room": room}:
                self.id, self.room = message.get("id"), room
            case {"type": "phase", "phase": phase, "clock_ms": clock_ms}:
                self.joined = True
                if phase == "racing" and self.zero is None:
                    self.zero = time.perf_counter() - clock_ms / 1000
            case {"type": "course", "mode": _, "start": start}:
                self.prepare(replace(self.maze, start=self.maze.tile_at(*start)), self.steps)
            case {"type": "error", "message": why}:
                self.fault = why


class BrowserRacer(OurRacer):
    """It speaks JSON, as the page does."""

    opcode, headers = Opcode.TEXT, f"Sec-WebSocket-Protocol: {SUBPROTOCOL}\r\n"

    def encode(self, kind, **fields):
        return msgspec.json.encode({"type": kind, **fields})

    def hear(self, payload):
        if payload.startswith(b'{"type":"tick"'):
            self.ticks += 1
            if self.follows:
                rows = msgspec.json.decode(payload)["racers"]
                self.acknowledge((row[0], row[3]) for row in rows)
        elif not payload.startswith(b'{"type":"players"'):
            self._take(msgspec.json.decode(payload))
