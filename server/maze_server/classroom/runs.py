"""The runs that the lab's pages have asked for: starting, asking after and stopping each."""

import asyncio
import logging
import tempfile
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from starlette.exceptions import HTTPException

from maze_server.classroom.messages import RunAnswer, RunWanted
from maze_server.classroom.run_queue import RunQueue
from maze_shared.classroom.level_hand_ins import file_of
from maze_shared.classroom.level_marking import MOST_SECONDS, mark_level, try_level, warm_up
from maze_shared.classroom.level_results import LevelMarks
from maze_shared.classroom.level_runs import PrintedFile
from maze_shared.classroom.levels import Level
from maze_shared.classroom.sandbox import Code
from maze_shared.errors import BadInput, CommandError
from maze_shared.processes import WorkerDied

log = logging.getLogger("maze")

_MOST_RUNS = 400
_POLL_SECONDS = 1.0
_KEPT_SECONDS = 20  # an answer waits this long to be fetched

Record = Callable[[LevelMarks], Awaitable[str | None]]  # it may return words for the student


@dataclass
class _Run:
    """One request, and the task that answers it."""

    wanted: RunWanted
    task: "asyncio.Task[RunAnswer]"


class Runs:
    """Someone has one run at a time, and beside it one hand-in for each level."""

    def __init__(self, sandbox: Path) -> None:
        self.queue = RunQueue(MOST_SECONDS, partial(warm_up, sandbox))
        self._sandbox = sandbox
        self._runs: dict[tuple[str, str], _Run] = {}

    async def ask(self, who: str, level: Level, wanted: RunWanted, record: Record) -> RunAnswer:
        """Start it, unless it has been started. Wait a moment for its end."""
        key = _key(who, wanted)
        run = self._runs.get(key)
        is_running = run and not run.task.done()
        is_the_same = run and run.wanted == replace(wanted, again=False)
        if run and wanted.again and not is_the_same:
            raise HTTPException(409, "A newer run has taken its place.")
        if is_running and wanted.hand_in and not is_the_same:
            raise HTTPException(409, "Your last one is still being marked. Wait, or press Stop.")
        if not (run and is_the_same and (is_running or wanted.again)):
            run = self._start(key, level, replace(wanted, again=False), record)
        await asyncio.wait([run.task], timeout=_POLL_SECONDS)
        if not run.task.done():
            return RunAnswer(place=self.queue.place(run.task))
        return _stopped("") if run.task.cancelled() else run.task.result()

    def stop(self, who: str) -> None:
        for (owner, _), run in self._runs.items():
            if owner == who and not run.task.cancelling():
                run.task.cancel()

    async def close(self) -> None:
        tasks = [run.task for run in self._runs.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self.queue.close()

    def _start(self, key: tuple[str, str], level: Level, wanted: RunWanted, record: Record) -> _Run:
        if earlier := self._runs.get(key):
            earlier.task.cancel()
        elif len(self._runs) >= _MOST_RUNS:
            raise HTTPException(503, "Too many runs are waiting. Try again in a moment.")
        run = _Run(wanted, asyncio.create_task(self._answer(level, wanted, record)))
        self._runs[key] = run
        later = partial(asyncio.get_running_loop().call_later, _KEPT_SECONDS)
        run.task.add_done_callback(lambda _: later(self._forget, key, run))
        return run

    def _forget(self, key: tuple[str, str], run: _Run) -> None:
        if self._runs.get(key) is run:
            del self._runs[key]

    async def _answer(self, level: Level, wanted: RunWanted, record: Record) -> RunAnswer:
        try:
            with tempfile.TemporaryDirectory(prefix="maze-", ignore_cleanup_errors=True) as scratch:
                printed = PrintedFile(Path(scratch, "printed"))
                code = Code(self._sandbox, Path(scratch, "code"), str(file_of(level.id)), printed)
                (code.folder / code.file).parent.mkdir(parents=True)
                (code.folder / code.file).write_bytes(wanted.code.encode())
                try:
                    if trying := wanted.trying:
                        job = partial(try_level, level, code, trying.seed, trying.size, trying.fog)
                        return RunAnswer(text="Just trying.", runs=[await self.queue.run(job)])
                    marks = await self.queue.run(partial(mark_level, level, code))
                except asyncio.CancelledError:
                    return _stopped(printed.read())
        except BadInput as error:
            return RunAnswer(text=f"That maze cannot be made: {error}.", is_refusal=True)
        except TimeoutError:
            return RunAnswer(text=f"It was stopped after {MOST_SECONDS} s.", is_refusal=True)
        except (WorkerDied, CommandError, OSError) as error:
            log.warning("a run in the lab was lost, since %s", error)
            text = (
                "The server could not run it. Try again, and if this comes back, tell your teacher."
            )
            return RunAnswer(text=text, is_refusal=True)
        recording = asyncio.ensure_future(record(marks))
        with suppress(asyncio.CancelledError):  # it is too late to stop it
            await asyncio.wait([recording])
        words = await recording or f"This earns {marks.points} of {marks.of} points."
        return RunAnswer(text=words, checks=marks.checks, runs=marks.runs)


def _key(who: str, wanted: RunWanted) -> tuple[str, str]:
    return who, wanted.level if wanted.hand_in else ""


def _stopped(printed: str) -> RunAnswer:
    return RunAnswer(text="It was stopped.", is_refusal=True, printed=printed)
