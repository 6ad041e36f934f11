"""The row on the ssh door. The visitors' own ssh runs in this process, on the load's core."""

import asyncio
import os
import random
import re
import time
from statistics import median

import asyncssh
import pyte
import uvloop

from tests.benchmarks import load
from tests.benchmarks.ours import maze_server
from tests.benchmarks.processes import HOST, MEASURED_CORE, cpu_meter, megabytes
from tests.benchmarks.report import Line, Spoiled, percentile
from tests.support.mazes import shortest_route

_VISITORS = 30
_SIZE = (80, 24)
_KEYS = str.maketrans("NESW", "wdsa")
_KEY_GAP_SECONDS = 0.157
_PRESSES = 50
_MOST_MS = 50
_MOST_MEGABYTES = 3


class _Visitor(asyncssh.SSHClientSession):
    """Output is only stored as it comes, and drawn afterwards."""

    def __init__(self):
        self.frames = []
        self.presses = []

    def data_received(self, data, datatype):
        self.frames.append((time.perf_counter(), data))

    async def sees(self, words):
        async with asyncio.timeout(60):
            while not any(words in data for _, data in self.frames):
                await asyncio.sleep(0.05)

    async def type_route(self, channel, keys):
        await asyncio.sleep(random.random())
        for key in keys:
            self.presses.append(time.perf_counter())
            channel.write(key.encode())
            await asyncio.sleep(_KEY_GAP_SECONDS)

    def waits_ms(self):
        screen = pyte.Screen(*_SIZE)
        stream = pyte.ByteStream(screen)
        shown = {}
        for at, data in self.frames:
            stream.feed(data)
            top = "".join(screen.buffer[0][x].data for x in range(12))
            if moves := re.search(r"Moves: (\d+)", top):
                shown.setdefault(int(moves[1]), at)
        if len(self.presses) not in shown:
            raise Spoiled("a visitor's last step never reached its screen")
        return [
            1000 * (min(at for moves, at in shown.items() if moves >= number) - pressed)
            for number, pressed in enumerate(self.presses, 1)
        ]


def thirty_visitors(effort):
    work = load.Work("ssh", rooms=1, seats=_VISITORS)
    keys = shortest_route(work.maze)[:-1][:_PRESSES].translate(_KEYS)
    options = work.options | {"ssh": 0, "min_players": _VISITORS, "countdown": 1}
    rounds = []
    for _ in range(effort.rounds):
        with maze_server(options, MEASURED_CORE) as server:
            rounds.append(uvloop.run(_race(server, keys)))
    worst, p95, cpu, each = map(median, zip(*rounds, strict=True))
    title = f"{_VISITORS} visitors over ssh, on the server's core"
    waits = f"median {worst:.1f} ms for the worst served, p95 {p95:.0f} ms of all"
    return [
        Line(title, "key to screen", f"median under {_MOST_MS} ms", waits, worst < _MOST_MS),
        Line(title, "memory each", "under 3 MB", f"{each:.2f} MB", each < _MOST_MEGABYTES),
        Line(title, "the door's CPU", "", f"{cpu:.2f} of a core"),
    ]


async def _race(server, keys):
    banner = b"".join(iter(server.process.stdout.readline, b"Ctrl-C stops the server.\n"))
    port = int(re.search(rb"ssh -p (\d+)", banner)[1])
    (door,) = (each for each in server.process.children() if "maze_client.ssh" in each.cmdline())
    os.sched_setaffinity(door.pid, {MEASURED_CORE})
    empty = megabytes(door)
    visits = [await _enter(port) for _ in range(_VISITORS)]
    for _, channel, _ in visits:
        channel.write(b"\r")
    await asyncio.gather(*(visitor.sees(b"GO!") for *_, visitor in visits))
    meter = cpu_meter(door)
    await asyncio.gather(*(visitor.type_route(channel, keys) for _, channel, visitor in visits))
    cpu = meter()
    await asyncio.sleep(0.5)
    each = (megabytes(door) - empty) / _VISITORS
    for link, *_ in visits:
        link.abort()
    waits = [visitor.waits_ms() for *_, visitor in visits]
    everyones = [wait for own in waits for wait in own]
    return max(map(median, waits)), percentile(everyones, 0.95), cpu, each


async def _enter(port):
    nothing_of_ours = {"known_hosts": None, "client_keys": None, "config": None, "agent_path": None}
    link = await asyncssh.connect(HOST, port, username="x", password="", **nothing_of_ours)
    channel, visitor = await link.create_session(
        _Visitor, term_type="xterm-256color", term_size=_SIZE, encoding=None
    )
    await visitor.sees(b"Racers")
    return link, channel, visitor
