"""Doing slow work, such as making a course, away from the event loop.

A thread would do for any job if it did not share the interpreter's lock with the loop, so a
large job gets a short-lived process instead: this module, run as a script.
"""

import asyncio
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from maze_shared.errors import CommandError
from maze_shared.mazes.grid import Course
from maze_shared.options.course_factory import CourseFactory

T = TypeVar("T")

_MOST_TILES_FOR_A_THREAD, _MOST_GEMS_FOR_A_THREAD = 2500, 8


class Workers:
    def __init__(self) -> None:
        self._threads = asyncio.Semaphore(1)
        self._processes = asyncio.Semaphore(2)

    async def run(self, job: Callable[[], T], *, large: bool = False) -> T:
        """A large job, and what it returns, must be able to be pickled."""
        if large:
            async with self._processes:
                return await _run_in_process(job)
        async with self._threads:
            return await asyncio.to_thread(job)

    async def make(self, factory: CourseFactory) -> Course:
        width, height = factory.size
        job = partial(factory.course, factory.next_seed())
        few_gems = factory.options.gems in range(_MOST_GEMS_FOR_A_THREAD + 1)
        return await self.run(job, large=width * height > _MOST_TILES_FOR_A_THREAD or not few_gems)


async def _run_in_process(job: Callable[[], T]) -> T:
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", __name__),
        stdin=pipe,
        stdout=pipe,
        stderr=asyncio.subprocess.DEVNULL,
        start_new_session=True,  # Ctrl-C is for the server, which then stops this itself
    )
    try:
        output, _ = await process.communicate(pickle.dumps(job))
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
    made: T | CommandError = pickle.loads(output)
    if isinstance(made, CommandError):
        raise made
    return made


def _serve_one() -> None:
    job = pickle.load(sys.stdin.buffer)
    try:
        pickle.dump(job(), sys.stdout.buffer)
    except CommandError as error:
        pickle.dump(error, sys.stdout.buffer)


if __name__ == "__main__":
    _serve_one()
