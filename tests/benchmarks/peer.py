"""The Colyseus server in `colyseus/`, and how the load talks to it."""

import base64
import functools
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import msgpack

from tests.benchmarks import processes
from tests.benchmarks.patches import Patches
from tests.benchmarks.racer import Racer
from tests.benchmarks.report import Spoiled
from tests.benchmarks.wire import fetch

_FOLDER = Path(__file__).with_name("colyseus")
_JOIN_ROOM, _ERROR, _ROOM_DATA, _STATE, _PATCH = 10, 11, 13, 14, 15
_RACING = bytes([_ROOM_DATA]) + msgpack.packb("racing")


@functools.cache
def install():
    """Fetch the peer's packages if they are needed. Return False if there is no Node."""
    if not (shutil.which("node") and shutil.which("npm")):
        print("Colyseus is skipped: install Node and npm to compare with it.", file=sys.stderr)
        return False
    if subprocess.run(["npm", "ls"], cwd=_FOLDER, capture_output=True).returncode:
        command = ["npm", "install", "--no-package-lock", "--no-audit", "--no-fund"]
        if subprocess.run(command, cwd=_FOLDER, stdout=sys.stderr).returncode:
            raise Spoiled("npm could not install Colyseus")
    return True


class PeerRacer(Racer):
    def __init__(self, name):
        super().__init__(name)
        self._patches = Patches()

    @staticmethod
    def serve(work):
        command = ["node", _FOLDER / "server.js", str(work.seats)]
        return processes.serving(command, variables={"NODE_ENV": "production"})

    @staticmethod
    async def totals(port):
        totals = json.loads(await fetch(port, "/totals"))
        return totals["steps"], totals["refusals"]

    async def open_room(self, port, work):
        maze = work.maze
        course = {
            "width": maze.width,
            "tiles": base64.b64encode(maze.tiles).decode(),
            "start": maze.point(maze.start),
            "goals": list(maze.goals),
            "speed": work.factory.options.speed,
        }
        await self._take_seat(port, "create/race", seats=work.seats, course=course)

    async def join(self, port, opener):
        await self._take_seat(port, f"joinById/{opener.room}")

    async def _take_seat(self, port, method, **options):
        request = json.dumps({"name": self.name, **options}).encode()
        seat = json.loads(await fetch(port, f"/matchmake/{method}", request))
        if "error" in seat:
            raise Spoiled(f"Colyseus gave no seat: {seat['error']}")
        self.id, self.room = seat["sessionId"], seat["room"]["roomId"]
        await self.connect(port, f"/{seat['room']['processId']}/{self.room}?sessionId={self.id}")

    def encode(self, kind, **fields):
        return bytes([_ROOM_DATA]) + msgpack.packb(kind) + msgpack.packb(fields)

    def hear(self, payload):
        code = payload[0]
        if code in (_PATCH, _STATE):
            self.joined = True
            self.ticks += 1
            if self.follows:
                self.acknowledge(self._patches.read(payload))
        elif code == _JOIN_ROOM:
            self.send(bytes([_JOIN_ROOM]))
        elif code == _ERROR:
            self.fault = f"Colyseus sent the error {payload[1:]}"
        elif payload == _RACING:
            self.zero = time.perf_counter()
