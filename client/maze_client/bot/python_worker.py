"""The process of a Python bot: it loads the file, and answers each position with a step.

Positions come in as pickles. Each answer is a line: a step, or a failure as JSON.
"""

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

from maze_shared.bots.view import Knowledge
from maze_shared.rules.step import STEPS


def _race(path: Path, questions: BinaryIO, answers: BinaryIO) -> str:
    """Answer until the bot goes wrong, and return how it did."""
    sys.path.insert(0, str(path.resolve().parent))
    step = runpy.run_path(str(path), run_name="bot").get("step")
    if not callable(step):
        return "has no function `step(view)`"
    answers.write(b"\n")
    knowledge = Knowledge(*_next(questions))
    while True:
        knowledge.arrive(*_next(questions))
        answer = step(knowledge.view)
        if not isinstance(answer, str) or answer not in (*STEPS, ""):
            return f"returned {answer!r:.60}, not one of {', '.join(map(repr, STEPS))}"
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


def _main(path: str, number: str) -> None:
    # The pipes move out of the bot's way, so that it can print, and cannot read the questions.
    questions, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout, sys.argv = sys.stderr, [path]
    random.seed(int(number))
    try:
        failure = [_race(Path(path), questions, answers)]
    except (Exception, SystemExit) as error:
        summary = f"{type(error).__name__}: {error}".removesuffix(": ")
        if isinstance(error, EOFError):
            summary += f' (a micromouse program is given as "mms:python3 {Path(path).name}")'
        failure = [f"crashed: {summary[:200]}", _authors_traceback(error)]
    with suppress(OSError):
        answers.write(json.dumps(failure).encode() + b"\n")


if __name__ == "__main__":
    _main(*sys.argv[1:])
