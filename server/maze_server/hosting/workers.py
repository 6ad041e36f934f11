"""Doing slow work, such as making a course, away from the event loop.

A thread would do for any job if it did not share the interpreter's lock with the loop, so a large
job goes to another process.
"""

import asyncio
import multiprocessing
import os
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from pebble import ProcessPool

from maze_server.hosting.turns import ANYONE, Asker, Turns
from maze_shared.mazes.course import Course
from maze_shared.options.course_factory import CourseFactory

T = TypeVar("T")

_MOST_TILES_FOR_A_THREAD, _MOST_GEMS_FOR_A_THREAD = 2500, 8


class Workers:
    def __init__(
        self, processes: int = 2, *, low_priority: bool = False, idle_seconds: float = 10
    ) -> None:
        """After `idle_seconds` with no job, the processes end, and give their memory back."""
        self._idle_seconds = idle_seconds
        self._threads, self._processes = Turns(1), Turns(processes)
        self._count, self._low_priority = processes, low_priority
        self._pool: ProcessPool | None = None
        self._idle_timer: asyncio.TimerHandle | None = None

    async def run(
        self,
        job: Callable[[], T],
        *,
        large: bool = False,
        asker: Asker = ANYONE,
        cost: int = 0,
        seconds: float | None = None,
    ) -> T:
        """A large job, and what it returns, must be able to be pickled.

        Its process is killed after `seconds`, which raises TimeoutError.
        """
        if not large:
            async with self._threads.turn(asker, cost):
                return await asyncio.to_thread(job)
        try:
            async with self._processes.turn(asker, cost):
                return await asyncio.wrap_future(
                    self._running_pool().schedule(job, timeout=seconds)
                )
        finally:
            if self._idle_timer:
                self._idle_timer.cancel()
            self._idle_timer = asyncio.get_running_loop().call_later(
                self._idle_seconds, self._if_idle
            )

    async def make(self, factory: CourseFactory, asker: Asker) -> Course:
        tiles, gems = factory.size[0] * factory.size[1], factory.options.gems
        large = tiles > _MOST_TILES_FOR_A_THREAD or gems not in range(_MOST_GEMS_FOR_A_THREAD + 1)
        cost = tiles * (1 + gems if isinstance(gems, int) else 1)
        job = partial(factory.course, factory.next_seed())
        return await self.run(job, large=large, asker=asker, cost=cost)

    async def close(self) -> None:
        if pool := self._stop_pool():
            await asyncio.to_thread(pool.join)

    def _running_pool(self) -> ProcessPool:
        if not self._pool:
            # Or a new Python would import a `random.py` that lies in the current folder.
            os.environ["PYTHONSAFEPATH"] = "1"
            context: Any = multiprocessing.get_context("spawn")  # pebble's type omits Windows
            start = _lower_priority if self._low_priority else None
            self._pool = ProcessPool(self._count, initializer=start, context=context)
        return self._pool

    def _if_idle(self) -> None:
        if self._processes.idle:
            self._stop_pool()

    def _stop_pool(self) -> ProcessPool | None:
        pool, self._pool = self._pool, None
        if pool:
            pool.stop()  # type: ignore[no-untyped-call]
        return pool


def _lower_priority() -> None:
    if sys.platform != "win32":
        os.nice(5)  # enough for ticks to come first, and not so much that a busy machine starves it
