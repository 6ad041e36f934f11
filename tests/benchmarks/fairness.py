"""The row on what one room's load costs a racer in another."""

import asyncio
import tempfile
import time
from contextlib import nullcontext
from itertools import islice
from pathlib import Path

import msgpack
import uvloop

from tests.benchmarks.load import Work
from tests.benchmarks.ours import OurRacer, maze_server
from tests.benchmarks.racer import explore
from tests.benchmarks.report import Line, Spoiled
from tests.benchmarks.wire import frame

_HALL, _STEP_SECONDS = 120, 0.05
_LOADS = {  # rooms, racers in each, steps in a message, and seconds between messages
    "200 racers, 400 steps every 0.45 s": (1, 200, 400, 0.45),
    "200 racers, 1 step every 5 ms": (1, 200, 1, 0.005),
    "20 rooms of 50, 400 steps every 0.45 s": (20, 50, 400, 0.45),
}
_HEAVY = {"size": "201x201", "speed": 1000, "fog": 16, "countdown": 0, "seed": 1}


class Timed(OurRacer):
    time_ms = None

    def hear(self, payload):
        if b"\xa3win" in payload[:11]:
            self.time_ms = msgpack.unpackb(payload)["time_ms"]
        elif b"\xa7refused" not in payload[:15]:
            super().hear(payload)


def beside_a_busy_room(effort):
    alone = hall_time()
    lines = [Line("a racer alone", "time along a hall", "", f"{alone} ms")]
    for title, load in _LOADS.items():
        worst = max(hall_time(load) for _ in range(effort.rounds))
        figure = f"{worst} ms, {100 * (worst / alone - 1):+.1f}%"
        lines.append(
            Line(f"beside {title}", "time, worst", "within 2%", figure, worst <= 1.02 * alone)
        )
    return lines


def hall_time(load=(0, 0, 0, 1), meanwhile=nullcontext):
    """`meanwhile` is given the server's port, and is open for the whole race."""
    with tempfile.TemporaryDirectory() as folder:
        hall = Path(folder) / "hall.txt"
        hall.write_text(
            "\n".join(["#" * (_HALL + 3), f"#S{' ' * (_HALL - 1)}E#", "#" * (_HALL + 3)])
        )
        with maze_server({"maze": hall, "countdown": 1}) as server, meanwhile(server.port):
            return uvloop.run(_race_beside(server.port, *load))


async def _race_beside(port, rooms, seats, steps, seconds):
    racer, crowd = Timed("bystander"), []
    await racer.say_hello(port, "/", role="racer")
    for _ in range(rooms):
        maker, *others = room = [Timed("load") for _ in range(seats)]
        await maker.say_hello(port, "/new", role="racer", settings=_HEAVY)
        await _until(lambda maker=maker: maker.joined)
        await asyncio.gather(*(other.join(port, maker) for other in others))
        crowd += room
    for each in crowd:
        each.get_ready()
    await _until(lambda: all(each.zero for each in crowd))
    loading = asyncio.create_task(_load(crowd, steps, seconds))
    racer.get_ready()
    await _until(lambda: racer.zero)
    for seq in range(1, _HALL + 1):
        await asyncio.sleep(racer.zero + seq * _STEP_SECONDS - time.perf_counter())
        racer.send(racer.encode("move", race=1, seq=seq, steps="E"))
    await _until(lambda: racer.time_ms)
    loading.cancel()
    if fault := next((each.fault for each in crowd if each.fault), None):
        raise Spoiled(f"the busy room was cut off: {fault}")
    for each in (racer, *crowd):
        each.transport.abort()
    return racer.time_ms


async def _load(crowd, steps, seconds):
    maze = Work("", 1, 1, size=_HEAVY["size"]).maze
    route, seq = explore(maze, 0), 1
    while crowd:
        text = "".join(islice(route, steps))
        data = frame(crowd[0].encode("move", race=1, seq=seq, steps=text))
        for each in crowd:
            each.transport.write(data)
        seq += steps
        await asyncio.sleep(seconds)


async def _until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.002)
