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
from maze_shared.classroom import class_list
from maze_shared.classroom.hand_ins import HandIn, HandInReader, class_items
from maze_shared.classroom.listing import file_item
from maze_shared.classroom.roll import read_named_class, roll_file
from maze_shared.classroom.run_ahead import Run, run_ahead
from maze_shared.classroom.sandbox import LAST_RESORT_SECONDS, Code
from maze_shared.errors import BadInput, CommandError
from maze_shared.names import name_key, plain, short_name, unique_name
from maze_shared.processes import WorkerDied
from maze_shared.rules.step import UNDO

log = logging.getLogger("maze")
QUIET_SECONDS = 4  # once no run has ended for this long, the race goes on without the rest
FIRST_RUN_SECONDS = 12  # likewise before any has, since the workers have to start
_MOST_STEPS = 20_000  # of one bot in one race
_SHOWN_WITH_NO_FINISH_MS = 30_000
_SPARE_WORKERS = 6  # beyond the cores, so that a few endless loops hold up nobody else
_LONGEST_PROBLEM = 120  # columns
_STILL_THINKING = "was still thinking, so it sits this race out"


def class_player_id(student: str) -> str:
    """No secret leads to it, so nobody can resume or claim the seat of a class's bot."""
    return public_id(f"class {student.casefold()}")


class Classroom:
    """A class's bots, as its files now stand, and their steps for the race that is wanted."""

    def __init__(self, path: Path, sandbox: Path) -> None:
        self._path = path
        self._sandbox = sandbox
        self._workers = Workers((os.cpu_count() or 1) + _SPARE_WORKERS, low_priority=True)
        self._temporary = tempfile.TemporaryDirectory(prefix="maze-", ignore_cleanup_errors=True)
        self._scratch = Path(self._temporary.name)
        self._hand_ins: Sequence[HandIn] = ()
        self._seen: object = None  # the files' names, sizes and times
        self._wanted: ScriptsWanted | None = None
        self._runs: dict[str, asyncio.Task[Run | str]] = {}  # for that, by digest
        self._patient_until = 0.0  # by the loop's clock
        self._slow: set[str] = set()  # the digests that have run long before, and so go last
        self._logged: set[str] = set()

    async def open(self) -> None:
        await asyncio.to_thread(self._read_if_changed)

    async def close(self) -> None:
        await self._drop_runs()
        await self._workers.close()
        self._temporary.cleanup()

    async def run(self, wanted: ScriptsWanted) -> list[Script]:
        try:
            await asyncio.to_thread(self._read_if_changed)
        except BadInput as error:  # as while a new download is being copied over it
            self._log_once(f"the class stays as it was: {error}")
        if wanted != self._wanted:
            self._wanted = wanted
            await self._drop_runs()
        clock = asyncio.get_running_loop().time
        for each in sorted(self._hand_ins, key=lambda each: each.digest in self._slow):
            if each.digest not in self._runs and not each.problem:
                self._runs[each.digest] = asyncio.create_task(self._run(each, wanted))
                self._patient_until = clock() + FIRST_RUN_SECONDS
        while running := [run for run in self._runs.values() if not run.done()]:
            seconds = max(self._patient_until - clock(), 0)
            ended, _ = await asyncio.wait(running, timeout=seconds, return_when="FIRST_COMPLETED")
            if not ended:
                break
            self._patient_until = clock() + QUIET_SECONDS
        return self._bots(wanted)

    async def _drop_runs(self) -> None:
        runs = self._runs
        self._runs = {}
        self._slow |= {digest for digest, run in runs.items() if run.cancel()}
        await asyncio.gather(*runs.values(), return_exceptions=True)

    def _outcome(self, hand_in: HandIn) -> Run | str:
        """Its run, or else why it has none, which is no fault of its own that anyone can prove."""
        if hand_in.problem:
            return Run("", BotFailure(hand_in.problem))
        run = self._runs[hand_in.digest]
        return run.result() if run.done() else _STILL_THINKING

    def _bots(self, wanted: ScriptsWanted) -> list[Script]:
        outcomes = list(map(self._outcome, self._hand_ins))
        finishes = [len(run.steps) for run in outcomes if isinstance(run, Run) and not run.failure]
        rules = wanted.rules
        bots: list[Script] = []
        ids = Counter(each.student_id for each in self._hand_ins)
        # Past the slowest finish and the grace, no step can count, whoever has left the class.
        shown_ms = rules.grace_ms if finishes else _SHOWN_WITH_NO_FINISH_MS
        most = max(finishes, default=0) + shown_ms * rules.speed // 1000 + 1
        for each, run in zip(self._hand_ins, outcomes, strict=True):
            if isinstance(run, str):
                steps = ""
                problem = run
            else:
                # One that fails at once wastes a step, so that it counts as having raced and lost.
                steps = run.steps[:most] or UNDO
                problem = str(run.failure or "")
            if problem:
                self._log_once(f"{each.name} {plain(problem, 300)}", key=each.digest + each.name)
            id = each.student_id
            rated_as = each.rated_as or (id if id and ids[id] == 1 else each.name)
            name = unique_name(short_name(each.name), {name_key(bot.name) for bot in bots})
            shown_problem = plain(problem, _LONGEST_PROBLEM)
            bots.append(Script(class_player_id(rated_as), name, steps, shown_problem))
        return bots

    async def _run(self, hand_in: HandIn, wanted: ScriptsWanted) -> Run | str:
        number, course, rules = wanted
        steps = min(rules.time_limit_ms * rules.speed // 1000, _MOST_STEPS)
        code = Code(self._sandbox, hand_in.folder, hand_in.file)
        # Its randomness is not the maze's seed, from which it could make the maze.
        job = partial(run_ahead, code, course.maze, rules.fog, number, steps)
        try:
            return await self._workers.run(job, large=True, seconds=LAST_RESORT_SECONDS)
        except TimeoutError:
            return f"ran for {LAST_RESORT_SECONDS} s, so it sits this race out"
        except (WorkerDied, CommandError) as error:
            return f"sits this race out, since {error}"

    def _read_if_changed(self) -> None:
        path = self._path
        try:
            files = [file_item(path)] if path.is_file() else class_items(path)
            if roll_file(path).is_file():  # it has the students' names
                files.append(file_item(roll_file(path)))
        except OSError as error:
            raise BadInput(f"cannot read {path}: {error.strerror}") from None
        if (seen := [(item.shown, item.size, item.changed) for item in files]) == self._seen:
            return
        folder = Path(tempfile.mkdtemp(dir=self._scratch))
        try:
            reader = HandInReader(folder)
            everyone = read_named_class(reader, path)
            self._hand_ins = [each for each in everyone if not each.is_other_work]
            self._seen = seen
        except BadInput:
            shutil.rmtree(folder)
            raise
        for old in set(self._scratch.iterdir()) - {folder}:
            shutil.rmtree(old)
        log.info("hand-ins in %s: %d", path, len(everyone))
        for file, why in reader.skipped:
            if Path(file).name != class_list.FILE_NAME:
                self._log_once(f"not used: {plain(file, 300)}: {plain(why, 300)}")

    def _log_once(self, line: str, key: str = "") -> None:
        if (key or line) not in self._logged:
            self._logged.add(key or line)
            log.warning("%s", line)
