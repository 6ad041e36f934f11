"""A bot in the sandbox. It runs on a thread, so that keys and Ctrl-C never wait for it."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

from maze_client.bot.adapter import Notes
from maze_shared.bots.failure import NotMarked
from maze_shared.bots.view import Position
from maze_shared.classroom.sandbox import LAST_RESORT_SECONDS, Code, Sandbox
from maze_shared.classroom.searches import Expand
from maze_shared.mazes.grid import Maze
from maze_shared.processes import THREAD_STACK_BYTES

T = TypeVar("T")


class SandboxAdapter:
    """It passes each call to a thread of its own, which holds the `Sandbox`."""

    def __init__(self, code: Code, *, debug: bool) -> None:
        self._code = code
        self._debug = debug
        self._sandbox: Sandbox | None = None
        self._jobs: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()

    async def start(self, known_maze: Maze, fog: int, number: int) -> None:
        sandbox = await self._load("step", number)
        await self._run(partial(sandbox.begin, known_maze, fog))

    async def search(self, maze: Maze, expand: Expand, number: int) -> str | None:
        sandbox = await self._load("search", number)
        return await self._run(partial(sandbox.search, maze, expand))

    async def _load(self, function: str, number: int) -> Sandbox:
        threading.stack_size(THREAD_STACK_BYTES)
        threading.Thread(target=self._work, daemon=True).start()
        self._sandbox = await self._run(partial(Sandbox, self._code, number, debug=self._debug))
        await self._run(partial(self._sandbox.load, function))
        return self._sandbox

    async def step(self, at: Position) -> str:
        assert self._sandbox
        return await self._run(partial(self._sandbox.step, at))

    def notes(self) -> Notes:
        if not (sandbox := self._sandbox):
            return Notes("", {})
        return Notes(sandbox.take_printed(), sandbox.marks)

    async def stop(self) -> None:
        self._jobs.put(None)

    async def _run(self, job: Callable[[], T]) -> T:
        done: Future[T] = Future()
        self._jobs.put((done, job))
        try:
            async with asyncio.timeout(LAST_RESORT_SECONDS):
                return await asyncio.wrap_future(done)
        except TimeoutError:
            raise NotMarked(
                f"took {LAST_RESORT_SECONDS} s by the wall clock for one step"
            ) from None

    def _work(self) -> None:
        for done, job in iter(self._jobs.get, None):
            if done.set_running_or_notify_cancel():
                try:
                    done.set_result(job())
                except Exception as error:
                    done.set_exception(error)
        if self._sandbox:
            self._sandbox.close()
