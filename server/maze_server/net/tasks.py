"""Background tasks. A reference is kept to each until it ends, and a fault in one is logged."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

log = logging.getLogger("maze")
_RESTART_SECONDS = 1.0


class BackgroundTasks:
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
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=seconds)

    def cancel(self) -> None:
        for task in self._tasks:
            task.cancel()

    def _ended(self, task: "asyncio.Task[None]") -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (fault := task.exception()):
            log.error("a fault has ended a background task", exc_info=fault)
