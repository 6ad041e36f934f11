"""Doing slow work, such as making a course, away from the event loop.

A thread would do for any job if it did not share the interpreter's lock with the loop, so a large
job goes to another process.
"""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from maze_server.hosting.turns import ANYONE, Asker, Turns
from maze_shared.mazes.course import Course
from maze_shared.options.course_factory import CourseFactory
from maze_shared.processes import ProcessPool

T = TypeVar("T")

_MOST_TILES_FOR_A_THREAD = 2500
_MOST_GEMS_FOR_A_THREAD = 8


class Workers:
    """One thread and some processes, at which those who ask for slow work take turns."""

    def __init__(
        self, processes: int = 2, *, low_priority: bool = False, idle_seconds: float = 10
    ) -> None:
        """After `idle_seconds` with no job, the processes end, and give their memory back."""
        self._idle_seconds = idle_seconds
        self._thread_turns = Turns(1)
        self._process_turns = Turns(processes)
        self._pool = ProcessPool(low_priority=low_priority)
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

        Its process is killed after `seconds`, which raises TimeoutError. If it dies by itself,
        that raises WorkerDied.
        """
        if not large:
            async with self._thread_turns.turn(asker, cost):
                return await asyncio.to_thread(job)
        self._cancel_idle_timer()
        try:
            async with self._process_turns.turn(asker, cost):
                return await self._pool.run(job, seconds)
        finally:
            if self._process_turns.idle:
                loop = asyncio.get_running_loop()
                self._idle_timer = loop.call_later(self._idle_seconds, self._pool.close)

    async def make(self, factory: CourseFactory, asker: Asker) -> Course:
        width, height = factory.size
        tiles = width * height
        gems = factory.options.gems  # a number, or "all"
        has_few_gems = isinstance(gems, int) and gems <= _MOST_GEMS_FOR_A_THREAD
        large = tiles > _MOST_TILES_FOR_A_THREAD or not has_few_gems
        cost = tiles * (1 + gems) if isinstance(gems, int) else tiles
        job = partial(factory.course, factory.next_seed())
        return await self.run(job, large=large, asker=asker, cost=cost)

    async def close(self) -> None:
        await self._pool.close()
        self._cancel_idle_timer()

    def _cancel_idle_timer(self) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
