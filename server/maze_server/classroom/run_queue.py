"""The queue of students' runs: one for each student, in the order that they asked."""

import asyncio
import logging
import os
from collections.abc import Callable
from weakref import ref

import msgspec

from maze_server.classroom.messages import Fault, RunDone
from maze_server.hosting.workers import Workers
from maze_shared.errors import CommandError
from maze_shared.processes import WorkerDied

log = logging.getLogger("maze")

MOST_WAITING = 200
MOST_SECONDS = 60  # of one run, by the wall clock
_POLL_SECONDS = 1.0
_KEPT_SECONDS = 60  # an answer waits this long to be fetched


class RunQueue:
    """It has a worker process for each core. A run's answer is the JSON of a `RunDone`."""

    def __init__(self) -> None:
        at_once = os.cpu_count() or 1
        self._workers = Workers(at_once, low_priority=True, idle_seconds=300)
        self._turns = asyncio.Semaphore(at_once)
        self._runs: dict[str, asyncio.Task[bytes]] = {}  # by student
        self._waiting: dict[object, None] = {}  # their tasks, first come first

    def start(self, student: str, job: Callable[[], bytes]) -> None:
        """It takes the place of the student's earlier run, which is stopped."""
        if len(self._runs) >= MOST_WAITING and student not in self._runs:
            raise CommandError("Too many runs are waiting. Try again in a moment.")
        if earlier := self._runs.get(student):
            earlier.cancel()
        task = asyncio.create_task(self._run(job))
        self._runs[student] = task
        self._waiting[task] = None
        task.add_done_callback(lambda _: self._ended(student, task))

    async def answer(self, student: str) -> bytes | int | None:
        """Its result, or else after a second its place in the queue, which is 0 once it runs."""
        if not (task := self._runs.get(student)):
            return None
        await asyncio.wait([task], timeout=_POLL_SECONDS)
        if task.cancelled() or self._runs.get(student) is not task:
            return None
        if task.done():
            del self._runs[student]
            return task.result()
        return list(self._waiting).index(task) + 1 if task in self._waiting else 0

    async def close(self) -> None:
        for task in self._runs.values():
            task.cancel()
        await self._workers.close()

    async def _run(self, job: Callable[[], bytes]) -> bytes:
        async with self._turns:
            del self._waiting[asyncio.current_task()]
            try:
                return await self._workers.run(job, large=True, seconds=MOST_SECONDS)
            except TimeoutError:
                fault = Fault(f"It was stopped after {MOST_SECONDS} s", "Try a smaller maze.")
            except (WorkerDied, CommandError) as error:
                log.warning("a run in the lab was lost, since %s", error)
                advice = "Run it again. If this comes back, ask your teacher to read the log."
                fault = Fault("The server's process for this run died", advice)
        return msgspec.json.encode(RunDone("", fault))

    def _ended(self, student: str, task: "asyncio.Task[bytes]") -> None:
        self._waiting.pop(task, None)
        asyncio.get_running_loop().call_later(_KEPT_SECONDS, self._forget, student, ref(task))

    def _forget(self, student: str, task: "ref[asyncio.Task[bytes]]") -> None:
        """A timer holds the run only weakly, so that fetching its answer frees the memory."""
        if student in self._runs and self._runs[student] is task():
            del self._runs[student]
