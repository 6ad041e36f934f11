"""The teacher's downloads: the whole class, marked afresh on mazes that no student has seen."""

import asyncio
import tempfile
from collections.abc import Callable
from pathlib import Path

from maze_server.classroom.class_folder import ClassFolder
from maze_server.classroom.messages import Downloads
from maze_server.classroom.run_queue import RunQueue
from maze_shared.classroom.gradebook import gradebook_csv, mark_class, marks_csv
from maze_shared.classroom.level_hand_ins import find_work
from maze_shared.classroom.level_results import LevelMarks
from maze_shared.classroom.levels import Level

_POLL_SECONDS = 1.0
_BYTE_ORDER_MARK = "\ufeff"  # without it, Excel does not read a file as UTF-8


class ClassMarking:
    """One marking of the class, which starts at once."""

    def __init__(
        self, folder: ClassFolder, levels: dict[str, Level], sandbox: Path, queue: RunQueue
    ) -> None:
        self._queue = queue
        self._turns = asyncio.Semaphore(queue.cores)  # so that a student's run can come between
        self._marked = 0
        self.task = asyncio.create_task(self._mark(folder, levels, sandbox))

    async def answer(self) -> Downloads:
        await asyncio.wait([self.task], timeout=_POLL_SECONDS)
        is_ready = self.task.done() and not self.task.cancelled()
        return self.task.result() if is_ready else Downloads(self._marked)

    async def _mark(self, folder: ClassFolder, by_id: dict[str, Level], sandbox: Path) -> Downloads:
        levels = list(by_id.values())
        listed = folder.listed
        with tempfile.TemporaryDirectory(prefix="maze-", ignore_cleanup_errors=True) as scratch:
            everyone, _ = await asyncio.to_thread(
                find_work, [folder.path], list(by_id), by_id, Path(scratch)
            )
            marked = await mark_class(everyone, levels, folder.roll.seed, sandbox, self._run)
        downloads = Downloads(self._marked, _BYTE_ORDER_MARK + marks_csv(marked, levels))
        downloads.seed = folder.roll.seed
        if listed and listed.gradebook:
            downloads.gradebook_name = listed.gradebook
            downloads.gradebook = _BYTE_ORDER_MARK + gradebook_csv(marked, levels, listed)
        return downloads

    async def _run(self, job: Callable[[], LevelMarks]) -> LevelMarks:
        async with self._turns:
            marks = await self._queue.run_long(job)
        self._marked += 1
        return marks
