"""`--class`: reading the hand-ins when they change, and running each ahead of its race."""

import asyncio
import logging
import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from maze_server.hosting.workers import Workers
from maze_server.people.seats import public_id
from maze_server.programmes.plain import Script, ScriptsWanted
from maze_shared.bots.failure import BotFailure
from maze_shared.classroom.hand_ins import HandIn, HandInReader, class_items
from maze_shared.classroom.listing import file_item
from maze_shared.classroom.run_ahead import Run, run_ahead
from maze_shared.classroom.sandbox import LAST_RESORT_SECONDS, Code
from maze_shared.errors import BadInput, CommandError
from maze_shared.names import name_key, plain, short_name, unique_name
from maze_shared.processes import WorkerDied
from maze_shared.rules.step import UNDO

log = logging.getLogger("maze")
_MOST_STEPS = 20_000  # of one bot in one race


def class_player_id(student: str) -> str:
    """No secret leads to it, so nobody can resume or claim the seat of a class's bot."""
    return public_id(f"class {student.casefold()}")


class Classroom:
    """A class's bots, as its files now stand, and their steps for the race that is wanted."""

    def __init__(self, path: Path, sandbox: Path) -> None:
        self._path = path
        self._sandbox = sandbox
        self._workers = Workers(os.cpu_count() or 1, low_priority=True)
        self._temporary = tempfile.TemporaryDirectory(prefix="maze-", ignore_cleanup_errors=True)
        self._scratch = Path(self._temporary.name)
        self._hand_ins: Sequence[HandIn] = ()
        self._seen: object = None  # the files' names, sizes and times
        self._wanted: ScriptsWanted | None = None
        self._runs: dict[str, Run | None] = {}  # for that, by digest
        self._logged: set[str] = set()

    async def open(self) -> None:
        await asyncio.to_thread(self._read_if_changed)

    async def close(self) -> None:
        await self._workers.close()
        self._temporary.cleanup()

    async def run(self, wanted: ScriptsWanted) -> list[Script]:
        try:
            await asyncio.to_thread(self._read_if_changed)
        except BadInput as error:  # as while a new download is being copied over it
            self._log_once(f"the class stays as it was: {error}")
        if wanted != self._wanted:
            self._wanted = wanted
            self._runs = {}
        new = {h.digest: h for h in self._hand_ins if h.digest not in self._runs and not h.problem}
        runs = await asyncio.gather(*(self._run(each, wanted) for each in new.values()))
        self._runs.update(zip(new, runs, strict=True))
        return self._bots(wanted)

    def _bots(self, wanted: ScriptsWanted) -> list[Script]:
        finishes = [len(run.steps) for run in self._runs.values() if run and not run.failure]
        rules = wanted.rules
        bots: list[Script] = []
        ids = Counter(each.student_id for each in self._hand_ins)
        # Past the slowest finish and the grace, no step can count, whoever has left the class.
        most = max(finishes, default=_MOST_STEPS) + rules.grace_ms * rules.speed // 1000 + 1
        for each in self._hand_ins:
            run = Run("", BotFailure(each.problem)) if each.problem else self._runs[each.digest]
            if not run:
                continue
            if run.failure:
                line = f"{each.name} {plain(str(run.failure), 300)}"
                self._log_once(line, key=each.digest + each.name)
            # One that fails at once wastes a step, so that it counts as having raced and lost.
            steps = run.steps[:most] or UNDO
            id = each.student_id
            name = unique_name(short_name(each.name), {name_key(bot.name) for bot in bots})
            bots.append(
                Script(class_player_id(id if id and ids[id] == 1 else each.name), name, steps)
            )
        return bots

    async def _run(self, hand_in: HandIn, wanted: ScriptsWanted) -> Run | None:
        number, course, rules = wanted
        steps = min(rules.time_limit_ms * rules.speed // 1000, _MOST_STEPS)
        code = Code(self._sandbox, hand_in.folder, hand_in.file)
        # Its randomness is not the maze's seed, from which it could make the maze.
        job = partial(run_ahead, code, course.maze, rules.fog, number, steps)
        try:
            return await self._workers.run(job, large=True, seconds=LAST_RESORT_SECONDS)
        except TimeoutError:
            why = f"it ran for {LAST_RESORT_SECONDS} s"
        except (WorkerDied, CommandError) as error:
            why = str(error)
        log.warning("%s sits this race out, since %s", hand_in.name, why)
        return None

    def _read_if_changed(self) -> None:
        path = self._path
        try:
            files = [file_item(path)] if path.is_file() else class_items(path)
        except OSError as error:
            raise BadInput(f"cannot read {path}: {error.strerror}") from None
        if (seen := [(item.shown, item.size, item.changed) for item in files]) == self._seen:
            return
        folder = Path(tempfile.mkdtemp(dir=self._scratch))
        try:
            reader = HandInReader(folder)
            everyone = reader.read_class(class_items(path))
            self._hand_ins = [each for each in everyone if not each.is_other_work]
            self._seen = seen
        except BadInput:
            shutil.rmtree(folder)
            raise
        for old in set(self._scratch.iterdir()) - {folder}:
            shutil.rmtree(old)
        log.info("hand-ins in %s: %d", path, len(everyone))
        for file, why in reader.skipped:
            self._log_once(f"not used: {plain(file, 300)}: {plain(why, 300)}")

    def _log_once(self, line: str, key: str = "") -> None:
        if (key or line) not in self._logged:
            self._logged.add(key or line)
            log.warning("%s", line)
