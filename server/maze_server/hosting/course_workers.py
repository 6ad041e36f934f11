"""Making courses away from the event loop.

A thread would do for any size if it did not share the interpreter's lock with the loop, so a
large maze gets a short-lived process instead: this module, run as a script.
"""

import asyncio
import pickle
import sys
from contextlib import suppress

from maze_shared.errors import CommandError
from maze_shared.mazes.grid import Course
from maze_shared.options.course_factory import CourseFactory

_MOST_TILES_FOR_A_THREAD = 2500


class CourseWorkers:
    def __init__(self) -> None:
        self._threads = asyncio.Semaphore(1)
        self._processes = asyncio.Semaphore(2)

    async def make(self, factory: CourseFactory) -> Course:
        width, height = factory.size
        if width * height <= _MOST_TILES_FOR_A_THREAD:
            async with self._threads:
                return await asyncio.to_thread(factory.course, factory.next_seed())
        async with self._processes:
            return await _make_in_process(factory)


async def _make_in_process(factory: CourseFactory) -> Course:
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", __name__),
        stdin=pipe,
        stdout=pipe,
        stderr=asyncio.subprocess.DEVNULL,
        start_new_session=True,  # Ctrl-C is for the server, which then stops this itself
    )
    try:
        output, _ = await process.communicate(pickle.dumps(factory))
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
    made: Course | CommandError = pickle.loads(output)
    if isinstance(made, CommandError):
        raise made
    return made


def _serve_one() -> None:
    factory: CourseFactory = pickle.load(sys.stdin.buffer)
    try:
        pickle.dump(factory.course(factory.next_seed()), sys.stdout.buffer)
    except CommandError as error:
        pickle.dump(error, sys.stdout.buffer)


if __name__ == "__main__":
    _serve_one()
