"""The process of a Python bot that has no sandbox. It answers each position with a step.

It is run as a script, perhaps by a student's own Python. Positions come in as pickles. Each answer
is a line: a step, or as JSON, a failure or a report for the debugger.
"""

import importlib.util
import io
import json
import os
import pickle
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

_MARKS_A_LINE = 2000


class _Reporter(io.TextIOBase):
    """Sends what the bot prints down the same pipe as its steps, so that the two stay in order."""

    def __init__(self, answers: BinaryIO) -> None:
        self.answers = answers

    def write(self, text: str) -> int:
        self.report(printed=text[-4000:])
        return len(text)

    def report(self, **fields: object) -> None:
        self.answers.write(json.dumps(fields).encode() + b"\n")


def _search(path: Path, seed: int, questions: BinaryIO, reporter: _Reporter) -> NoReturn:
    from maze_shared.classroom.program import Program

    def expand(x: int, y: int) -> Any:
        reporter.report(expand=(x, y))
        return _next(questions)[0]

    program = Program(path, seed, "search")
    reporter.answers.write(b"\n")
    while True:
        reporter.report(route=program.search(_next(questions), expand))


def _race(path: Path, seed: int, debug: bool, questions: BinaryIO, reporter: _Reporter) -> NoReturn:
    """Answer until the bot goes wrong."""
    from maze_shared.classroom.program import Program
    from maze_shared.mazes.grid import Maze

    program = Program(path, seed)
    reporter.answers.write(b"\n")
    *layout, fog = _next(questions)
    program.begin(Maze(*layout), fog, keep_marks=debug)
    while True:
        try:
            step = program.step(*_next(questions))
        finally:
            redrawn = program.redrawn()
            for first in range(0, len(redrawn), _MARKS_A_LINE):
                reporter.report(redrawn=redrawn[first : first + _MARKS_A_LINE])
        reporter.answers.write(step.encode() + b"\n")


def _next(questions: BinaryIO) -> Any:
    with suppress(EOFError):
        return pickle.load(questions)
    os._exit(0)  # whoever started this process has gone


def _import_package(init: str) -> None:
    """Only `maze_shared` is taken from where the game is installed, and none of its neighbours."""
    spec = importlib.util.spec_from_file_location("maze_shared", init)
    assert spec
    sys.modules["maze_shared"] = importlib.util.module_from_spec(spec)


def _main(package: str, path: str, function: str, seed: int, debug: bool, memory_mib: int) -> None:
    # The pipes move out of the bot's way, so that it can print, and cannot read the questions.
    questions, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    reporter = _Reporter(answers)
    sys.stdout = sys.stderr = reporter if debug else sys.stderr
    sys.path[:] = (each for each in sys.path if Path(each) != Path(__file__).parent)
    _import_package(package)
    from maze_shared.classroom.program import explain

    if memory_mib and sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (memory_mib * 2**20,) * 2)
    spare = bytearray(2**22)  # so that running out of memory can still be reported
    try:
        if function == "search":
            _search(Path(path), seed, questions, reporter)
        _race(Path(path), seed, debug, questions, reporter)
    except BaseException as error:
        del spare
        reason, where = explain(error, Path(path))
    with suppress(OSError):
        reporter.report(reason=reason, traceback=where)


if __name__ == "__main__":
    _main(**json.loads(sys.argv[1]))
