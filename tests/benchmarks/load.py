"""One run of one server under load: seat the racers, step at a steady rate, check and measure."""

import asyncio
import gc
import time
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import cached_property
from statistics import mean
from typing import NamedTuple

import psutil
import uvloop

from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import parse_options
from tests.benchmarks.processes import cpu_meter, megabytes
from tests.benchmarks.report import Spoiled, percentile

STEPS_A_SECOND = 10
WARM_UP_SECONDS = 2  # for the peer's compiler above all
_PATIENCE_SECONDS = 30
_LEAST_SHARE_ON_TIME = 0.95


@dataclass(frozen=True)
class Work:
    title: str
    rooms: int
    seats: int
    size: str = "39x21"
    fog: int = 0
    mode: str = "race"
    teams: int = 0

    @property
    def options(self):
        rush = {} if self.mode == "race" else {"mode": self.mode, "speed": 20}
        teams = {"teams": self.teams} if self.teams else {}
        return {"size": self.size, "fog": self.fog, "seed": 1, "countdown": 0} | rush | teams

    @cached_property
    def factory(self):
        of_the_race = {name: value for name, value in self.options.items() if name != "teams"}
        return CourseFactory.of(parse_options(of_the_race))

    @cached_property
    def maze(self):
        return self.factory.maze(self.factory.next_seed())


class Figures(NamedTuple):
    cpu: float  # as a share of one core
    load_cpu: float
    megabytes: float
    ticks: float  # a second, for the client that got fewest
    kilobytes: float  # a second, for the mean client
    reveals: float  # a second, for the mean client
    p99_ms: float
    worst_ms: float
    join_seconds: float


def run(side, work, seconds):
    """Measure a fresh server. `side` is the class of racer that starts it and talks to it."""

    async def measure(server):
        async with racing(side, server, work, seconds) as load:
            return await load.measure()

    with side.serve(work) as server:
        return uvloop.run(measure(server))


@asynccontextmanager
async def racing(side, server, work, seconds):
    """A load whose racers are all seated, and whose race has just begun."""
    load = Load(side, server, work, seconds)
    gc.disable()  # a pause here would be counted against the server
    try:
        await load.start()
        yield load
    finally:
        gc.enable()
        for client in load.clients:
            if client.transport:
                client.transport.abort()


class Load:
    def __init__(self, side, server, work, seconds):
        self._side, self._server, self._work, self._seconds = side, server, work, seconds
        self._rooms = [
            [side(f"racer {seat}") for seat in range(work.seats)] for _ in range(work.rooms)
        ]
        # Seat by seat, so that the steps of each room are spread evenly too.
        self.racers = [racer for seats in zip(*self._rooms, strict=True) for racer in seats]
        # In fog a racer gets a tick only if something near it moved. The host gets them all.
        self._host = side("host") if work.fog else None
        self.clients = [*self.racers, self._host] if self._host else self.racers
        self._join_seconds = None

    async def start(self):
        port = self._server.port
        for racer in self.racers:
            racer.prepare(self._work.maze, (WARM_UP_SECONDS + self._seconds) * STEPS_A_SECOND)
        began = time.perf_counter()
        await asyncio.gather(*map(self._fill, self._rooms))
        self._join_seconds = time.perf_counter() - began
        if self._host:
            await self._host.watch_as_host(port)
        for racer in self.racers:
            racer.get_ready()
        await self._until(lambda client: client.zero, self.clients, "the race did not start")

    async def _fill(self, room):
        port, first, last = self._server.port, room[0], room[-1]
        # A tick is the same for a whole room, so two racers that decode it time every step.
        # In fog each has a tick of its own.
        for reader in room if self._work.fog else (first, last):
            reader.follows = [reader] if self._work.fog else room
        await first.open_room(port, self._work)
        await self._until(lambda racer: racer.joined, [first], "no room was opened")
        await asyncio.gather(*(racer.join(port, first) for racer in room[1:]))
        await self._until(lambda racer: racer.joined, room, "not every racer got in")

    async def measure(self):
        await self._step_for(WARM_UP_SECONDS)
        for client in self.clients:
            client.ticks = client.bytes_in = client.reveals = 0
        cpu, load_cpu = cpu_meter(self._server.process), cpu_meter(psutil.Process())
        began = time.perf_counter()
        await self._step_for(self._seconds)
        took = time.perf_counter() - began
        usage = {
            "cpu": cpu(),
            "load_cpu": load_cpu(),
            "megabytes": megabytes(self._server.process),
            "ticks": min(c.ticks for c in ([self._host] if self._host else self.racers)) / took,
            "kilobytes": mean(racer.bytes_in for racer in self.racers) / took / 1000,
            "reveals": mean(racer.reveals for racer in self.racers) / took,
        }
        await self._check(took, usage)
        waits = [1000 * wait for r in self.racers for sent, wait in r.waits if sent >= began]
        return Figures(
            **usage,
            p99_ms=percentile(waits, 0.99),
            worst_ms=max(waits),
            join_seconds=self._join_seconds,
        )

    async def _step_for(self, seconds):
        racers, began = self.racers, time.perf_counter()
        rate = len(racers) * STEPS_A_SECOND
        sent, total = 0, seconds * rate
        while sent < total:
            await asyncio.sleep(0.001)
            due = min(int((time.perf_counter() - began) * rate), total)
            for turn in range(sent, due):
                racers[turn % len(racers)].step()
            sent = due

    async def _check(self, took, usage):
        await self._until(lambda r: r.caught_up, self.racers, "steps were never acknowledged")
        applied, refused = await self._side.totals(self._server.port)
        sent = sum(len(racer.sent) for racer in self.racers)
        if applied != sent or refused:
            raise Spoiled(f"of {sent} steps, {applied:.0f} were applied and {refused:.0f} refused")
        if not usage["ticks"]:
            raise Spoiled("a client got no ticks")
        if self._work.fog and not usage["reveals"]:
            raise Spoiled("nothing was revealed")
        if self._seconds / took < _LEAST_SHARE_ON_TIME:
            raise Spoiled(f"the load took {took:.1f} s to send {self._seconds} s of steps")

    async def _until(self, holds, clients, otherwise):
        deadline = time.perf_counter() + _PATIENCE_SECONDS
        while True:
            if fault := next((client.fault for client in clients if client.fault), None):
                raise Spoiled(fault)
            if all(map(holds, clients)):
                return
            if time.perf_counter() > deadline:
                raise Spoiled(otherwise)
            await asyncio.sleep(0.02)
