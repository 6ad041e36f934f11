"""The queue of students' runs, in which a quick run never waits for an endless one.

Every run first has a short turn, among many at once. One that outlasts that starts again in a
second lane, which has only as many places as there are cores.
"""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Callable
from concurrent import futures
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import TypeVar

from maze_server.hosting.workers import Workers

T = TypeVar("T")

QUICK_SECONDS = 2.0  # of a processor's time, so that a busy machine makes no run a long one
_QUICK_PLACES = 8  # at least. Each is a process of about 60 MB
_LOOK_SECONDS = 0.05


class _Lane:
    """So many runs at once, in the order that they came."""

    def __init__(self, places: int) -> None:
        self.waiting: list[object] = []  # their tasks
        self._places = asyncio.Semaphore(places)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        task = asyncio.current_task()
        self.waiting.append(task)
        try:
            await self._places.acquire()
        finally:
            self.waiting.remove(task)
        try:
            yield
        finally:
            self._places.release()


class RunQueue:
    """It does jobs in worker processes. A job may be begun twice, so it must change nothing."""

    def __init__(self, most_seconds: float, warm_up: Callable[[], object]) -> None:
        """`warm_up` loads, in a new worker, what every job needs."""
        self.cores = os.cpu_count() or 1
        quick_places = max(self.cores, _QUICK_PLACES)
        self._most_seconds = most_seconds
        self._warm_up = warm_up
        self._running = 0
        self._quick = _Lane(quick_places)
        self._long = _Lane(self.cores)
        self._workers = Workers(quick_places + self.cores, low_priority=True, idle_seconds=300)

    async def run(self, job: Callable[[], T]) -> T:
        with suppress(TimeoutError):
            async with self._quick.turn():
                return await self._in_a_worker(partial(_within, QUICK_SECONDS, job))
        return await self.run_long(job)

    async def run_long(self, job: Callable[[], T]) -> T:
        async with self._long.turn():
            return await self._in_a_worker(job)

    def place(self, task: object) -> int:
        """Of the task that called `run`. It is 0 once its job runs."""
        for lane in (self._quick, self._long):
            if task in lane.waiting:
                return lane.waiting.index(task) + 1
        return 0

    async def close(self) -> None:
        await self._workers.close()

    async def _in_a_worker(self, job: Callable[[], T]) -> T:
        # With every core taken, a process is slow to start. So start the next job's now as well.
        if self._running >= self.cores:
            self._workers.keep_ready(2, self._warm_up)
        self._running += 1
        try:
            return await self._workers.run(job, large=True, seconds=self._most_seconds)
        finally:
            self._running -= 1


def _within(cpu_seconds: float, job: Callable[[], T]) -> T:
    """This runs in a worker, whose process is killed if it raises TimeoutError."""
    deadline = time.process_time() + cpu_seconds
    running = futures.ThreadPoolExecutor(1).submit(job)
    while not futures.wait([running], _LOOK_SECONDS).done:
        if time.process_time() > deadline:
            raise TimeoutError
    return running.result()
