"""The process of a Python bot: it loads the file, and answers each position with a step.

It is run as a script, perhaps by a student's own Python, so it needs only the standard library and
the parts of `maze_shared` that do. Positions come in as pickles. Each answer is a line: a step, or
as JSON, a failure or a report for the debugger.
"""

import importlib.util
import io
import json
import os
import pickle
import random
import runpy
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

_STEPS = ("N", "E", "S", "W", "U")
_MARKS_A_LINE = 2000


class _Reporter(io.TextIOBase):
    """Sends what the bot prints down the same pipe as its steps, so that the two stay in order."""

    def __init__(self, answers: BinaryIO) -> None:
        self.marks: dict[int, Any] = {}
        self._sent: dict[int, Any] = {}
        self._answers = answers

    def write(self, text: str) -> int:
        self.report(printed=text[-4000:])
        return len(text)

    def report(self, **fields: object) -> None:
        self._answers.write(json.dumps(fields).encode() + b"\n")

    def report_marks(self) -> None:
        changed = [
            [tile, *mark] for tile, mark in self.marks.items() if self._sent.get(tile) != mark
        ]
        cleared = list(self._sent.keys() - self.marks.keys())
        for first in range(0, max(len(changed), len(cleared)), _MARKS_A_LINE):
            part = slice(first, first + _MARKS_A_LINE)
            self.report(marks=changed[part], cleared=cleared[part])
        self._sent = dict(self.marks)


def _race(path: Path, questions: BinaryIO, answers: BinaryIO, debugger: _Reporter | None) -> str:
    """Answer until the bot goes wrong, and return how it did."""
    from maze_shared.bots.view import Knowledge
    from maze_shared.mazes.grid import Maze

    sys.path.insert(0, str(path.resolve().parent))
    sys.dont_write_bytecode = True  # a helper that is edited within the second must load afresh
    step = runpy.run_path(str(path), run_name="bot").get("step")
    if not callable(step):
        return "has no function `step(view)`"
    answers.write(b"\n")
    *layout, fog = _next(questions)
    knowledge = Knowledge(Maze(*layout), fog)
    knowledge.marks = debugger.marks if debugger else None
    while True:
        knowledge.arrive(*_next(questions))
        try:
            answer = step(knowledge.view)
        finally:
            if debugger:
                debugger.report_marks()
        if not isinstance(answer, str) or answer not in (*_STEPS, ""):
            return f"returned {answer!r:.60}, not one of {', '.join(map(repr, _STEPS))}"
        answers.write(answer.encode() + b"\n")


def _next(questions: BinaryIO) -> Any:
    with suppress(EOFError):
        return pickle.load(questions)
    os._exit(0)  # whoever started this process has gone


def _authors_traceback(error: BaseException) -> str:
    """The traceback, without the frames that led into the bot."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__") in ("__main__", "runpy", "pkgutil"):
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames))[-20_000:]


def _reason(error: BaseException, path: Path) -> str:
    summary = f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, MemoryError):
        return "ran out of memory"
    if isinstance(error, EOFError):
        summary = (
            "input() has nothing to read (a micromouse program"
            f' is given as "mms:python3 {path.name}")'
        )
    return f"crashed: {summary[:200]}"


def _import_package(init: str) -> None:
    """Only `maze_shared` is taken from where the game is installed, and none of its neighbours."""
    spec = importlib.util.spec_from_file_location("maze_shared", init)
    assert spec
    sys.modules["maze_shared"] = importlib.util.module_from_spec(spec)


def _main(package: str, path: str, seed: int, debug: bool, memory_mib: int) -> None:
    # The pipes move out of the bot's way, so that it can print, and cannot read the questions.
    questions, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    reporter = _Reporter(answers)
    sys.stdout = sys.stderr = reporter if debug else sys.stderr
    sys.argv = [path]
    sys.path[:] = (each for each in sys.path if Path(each) != Path(__file__).parent)
    _import_package(package)
    if memory_mib and sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (memory_mib * 2**20,) * 2)
    spare = bytearray(2**22)  # so that running out of memory can still be reported
    random.seed(seed)
    try:
        reason, where = _race(Path(path), questions, answers, reporter if debug else None), ""
    except BaseException as error:
        del spare
        reason, where = _reason(error, Path(path)), _authors_traceback(error)
    with suppress(OSError):
        reporter.report(reason=reason, traceback=where)


if __name__ == "__main__":
    _main(**json.loads(sys.argv[1]))
