"""Background tasks. A reference is kept to each until it ends, and a fault in one is logged."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from pebble import concurrent

log = logging.getLogger("maze")
_RESTART_SECONDS = 1.0


T = TypeVar("T")


def in_thread(job: Callable[[], T]) -> "asyncio.Future[T]":
    """The thread is a daemon, so a disk or database that hangs cannot keep the process alive."""
    return asyncio.wrap_future(concurrent.thread(daemon=True)(job)())


class BackgroundTasks:
    """A group of tasks that can be waited for, or cancelled, together."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[None]] = set()

    def start(self, work: Coroutine[Any, Any, None]) -> "asyncio.Task[None]":
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._ended)
        return task

    def keep_running(self, job: str, work: Callable[[], Awaitable[None]]) -> None:
        """For a loop that the server cannot do without. After a fault it is started again."""

        async def again_and_again() -> None:
            while True:
                try:
                    await work()
                except Exception:
                    log.exception("a fault has interrupted %s, which starts again", job)
                await asyncio.sleep(_RESTART_SECONDS)

        self.start(again_and_again())

    async def finish(self, seconds: float) -> None:
        """Wait for the tasks, and for any that they start, for this long at most."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while unfinished := [task for task in self._tasks if not task.done()]:
                    await asyncio.wait(unfinished)

    def cancel(self) -> None:
        for task in self._tasks:
            task.cancel()

    def _ended(self, task: "asyncio.Task[None]") -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (fault := task.exception()):
            log.error("a fault has ended a background task", exc_info=fault)
