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
from typing import TYPE_CHECKING, Any, BinaryIO, NoReturn

if TYPE_CHECKING:  # `_import_package` has yet to run
    from maze_shared.classroom.program import Program

_MARKS_A_LINE = 2000
_PRINTED_KEPT = 4000
_SPARE_BYTES = 2**22


class _Reporter(io.TextIOBase):
    """Sends what the bot prints down the same pipe as its steps, so that the two stay in order."""

    def __init__(self, answers: BinaryIO) -> None:
        self.answers = answers

    def write(self, text: str) -> int:
        self.report(printed=text[-_PRINTED_KEPT:])
        return len(text)

    def report(self, **fields: object) -> None:
        self.answers.write(json.dumps(fields).encode() + b"\n")


def _search(program: "Program", questions: BinaryIO, reporter: _Reporter) -> NoReturn:
    def expand(x: int, y: int) -> Any:
        reporter.report(expand=(x, y))
        return _next(questions)[0]

    while True:
        reporter.report(route=program.search(_next(questions), expand))


def _race(program: "Program", debug: bool, questions: BinaryIO, reporter: _Reporter) -> NoReturn:
    """Answer until the bot goes wrong."""
    from maze_shared.mazes.grid import Maze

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


def _main(
    package: str,
    path: str,
    function: str,
    seed: int,
    debug: bool,
    is_hand_in: bool,
    memory_mib: int,
) -> None:
    # The pipes move out of the bot's way, so that it can print, and cannot read the questions.
    questions = os.fdopen(os.dup(0), "rb")
    answers = os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    reporter = _Reporter(answers)
    sys.stdout = sys.stderr = reporter if debug else sys.stderr
    sys.path[:] = (each for each in sys.path if Path(each) != Path(__file__).parent)
    _import_package(package)
    from maze_shared.classroom.program import Program

    if memory_mib and sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (memory_mib * 2**20,) * 2)
    spare = bytearray(_SPARE_BYTES)  # so that running out of memory can still be reported
    program = Program(Path(path), function, is_hand_in=is_hand_in)
    try:
        program.load(seed)
        answers.write(b"\n")
        if function == "search":
            _search(program, questions, reporter)
        _race(program, debug, questions, reporter)
    except BaseException as error:
        del spare
        failure = program.failure(error)
    with suppress(OSError):
        reporter.report(failure=vars(failure))


if __name__ == "__main__":
    _main(**json.loads(sys.argv[1]))
