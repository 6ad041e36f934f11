"""A Python bot's or search's file: loading it, asking it for steps, and saying why it failed.

This runs beside the bot: in its own process, or inside the sandbox. So it needs only the standard
library of Python 3.10, and the parts of `maze_shared` that do.
"""

import linecache
import random
import re
import runpy
import sys
import traceback
from collections import deque
from collections.abc import Callable, Sequence
from functools import cache
from importlib.machinery import BuiltinImporter, FrozenImporter
from pathlib import Path
from types import TracebackType
from typing import Any

from maze_shared.bots.failure import BotFailure
from maze_shared.bots.problem import Neighbours, Problem
from maze_shared.bots.view import Knowledge, Mark, VisibleTiles
from maze_shared.classroom import advice
from maze_shared.mazes.grid import HEADINGS, Maze

SIGNATURES = {"step": "step(view)", "search": "search(problem)"}
CELL_MARK = "#@notebook "  # it starts the line that names each cell in a notebook's code
MOST_TRACEBACK = 20_000  # characters
_STEPS = (*HEADINGS, "U")
_OUR_MODULES = ("__main__", "runpy", "pkgutil", "guest", __name__)
_DEFINES_A_BOT = re.compile(rb"(?m)^def +(step|search)\b")
_HINTS = {
    advice.RUNS_ON_LOADING: 'put that line under `if __name__ == "__main__":`',
    advice.TIE_IN_A_HEAP: "two entries tie in the heap: add a tie-breaker",
}


class Program:
    """One file, of which one function is called: a key of `SIGNATURES`.

    A hand-in has a folder of its own, and its failures are worded for a marker.
    """

    def __init__(self, path: Path, function: str, *, is_hand_in: bool) -> None:
        self._path = path
        self._name = function
        self._is_hand_in = is_hand_in
        self._function: Any = None  # until it has loaded
        self._knowledge: Knowledge | None = None
        self._reported: dict[int, Mark] = {}

    def load(self, seed: int) -> None:
        sys.argv = [str(self._path)]
        sys.path.insert(0, str(self._path.resolve().parent))
        sys.dont_write_bytecode = True  # a helper that is edited within the second must load afresh
        if self._is_hand_in:
            self._prefer_its_own_modules()
        random.seed(seed)
        function = runpy.run_path(str(self._path), run_name="bot").get(self._name)
        if not callable(function):
            signature = SIGNATURES[self._name]
            how = f"`def {signature}:` must start at the left edge, and be spelt just so."
            raise BotFailure(f"has no function `{signature}`", advice=how)
        self._function = function

    def _prefer_its_own_modules(self) -> None:
        """Plain Python would import a student's `queue.py`, so forget the one that we loaded."""
        for file in self._path.parent.glob("*.py"):
            name = file.stem
            if name not in sys.modules or name not in sys.stdlib_module_names:
                continue
            is_part_of_python = BuiltinImporter.find_spec(name) or FrozenImporter.find_spec(name)
            is_a_bot = file == self._path or _DEFINES_A_BOT.search(file.read_bytes())
            if not is_part_of_python and not is_a_bot:
                del sys.modules[name]

    def search(self, layout: Sequence[Any], expand: Callable[[int, int], Any]) -> str | None:
        """`layout` has the size, the start and the goals. `expand` may answer in lists."""

        def neighbours(x: int, y: int) -> Neighbours:
            found = expand(x, y)
            if found is None:
                raise BotFailure(
                    "expanded the same tiles again and again: keep a set of those seen"
                )
            return [(tuple(point), step, cost) for point, step, cost in found]

        size, start, goals = layout
        route = self._function(Problem(tuple(size), tuple(start), map(tuple, goals), neighbours))
        if route is None:
            return None
        is_a_list = isinstance(route, list | tuple | deque | str)
        if not is_a_list or any(step not in tuple(HEADINGS) for step in route):
            raise self._wrong_answer(route, "a list of steps such as ['E', 'S']")
        return "".join(route)

    def begin(self, known_maze: Maze, fog: int, *, keep_marks: bool) -> None:
        self._knowledge = Knowledge(known_maze, fog)
        self._knowledge.marks = {} if keep_marks else None

    def step(self, tile: int, seen: VisibleTiles, held: int, targets: Sequence[int]) -> str:
        assert self._knowledge
        self._knowledge.arrive(tile, seen, held, targets)
        answer = self._function(self._knowledge.view)
        if not isinstance(answer, str) or answer not in (*_STEPS, ""):
            raise self._wrong_answer(answer, f"one of {', '.join(map(repr, _STEPS))}")
        return str(answer)

    def redrawn(self) -> list[tuple[int, Mark | None]]:
        """Each tile whose mark has changed since this was last asked, with its mark now."""
        if not self._knowledge:
            return []
        before = self._reported
        now = dict(self._knowledge.marks or {})
        self._reported = now
        return [(tile, now.get(tile)) for tile in before | now if before.get(tile) != now.get(tile)]

    def failure(self, error: BaseException) -> BotFailure:
        """Why it is out, for anything that one of the methods above raised."""
        file, line = self._where(error)
        failure = error if isinstance(error, BotFailure) else self._crash(error, file, line)
        if line:
            failure.line = line
            failure.place = place_in_words(file, line) if self._is_hand_in else ""
        elif isinstance(error, TypeError) and self._function:
            failure.line = self._first_line()
            failure.advice = f"Its first line must be `def {SIGNATURES[self._name]}:`."
        return failure

    def _crash(self, error: BaseException, file: str, line: int) -> BotFailure:
        frames = _without_our_frames(error.__traceback__)
        where = "".join(traceback.format_exception(type(error), error, frames))[-MOST_TRACEBACK:]
        loading = self._function is None
        what_to_do = advice.advice_for(error, linecache.getline(file, line), loading=loading)
        hint = _HINTS.get(what_to_do, "") if self._is_hand_in else ""
        if isinstance(error, MemoryError):
            reason = "ran out of memory"
        elif isinstance(error, EOFError):
            reason = "crashed: input() has nothing to read"
            mouse = f'a micromouse program is given as "mms:python3 {self._path.name}"'
            hint = "take the input() out" if self._is_hand_in else mouse
        elif isinstance(error, SystemExit) and self._is_hand_in:
            when = "as the file loaded" if loading else "where it should return"
            reason = f"called exit {when}"
        else:
            # A hand-in's place is given apart, and a SyntaxError's own words would repeat it.
            has_a_place = isinstance(error, SyntaxError) and self._is_hand_in
            message = getattr(error, "msg", "") if has_a_place else error
            reason = f"crashed: {type(error).__name__}: {message!s:.200}".removesuffix(": ")
        return BotFailure(reason, advice=what_to_do, hint=hint, traceback=where)

    def _where(self, error: BaseException) -> tuple[str, int]:
        """The last of its own files that the error came through, and the line, or else 0."""
        frames = traceback.walk_tb(error.__traceback__)
        places = [(frame.f_code.co_filename, line or 0) for frame, line in frames]
        if isinstance(error, SyntaxError):
            places.append((str(error.filename), error.lineno or 0))
        folder = self._path.absolute().parent
        own = [place for place in places if Path(place[0]).is_relative_to(folder)]
        return own[-1] if own else ("", 0)

    def _wrong_answer(self, answer: object, wanted: str) -> BotFailure:
        if answer is None:
            what_to_do = advice.MISSING_RETURN
        elif callable(answer):
            what_to_do = advice.NEEDS_BRACKETS
        else:
            what_to_do = "Return exactly what is named here, in capitals and quotation marks."
        reason = f"returned {answer!r:.60}, not {wanted}"
        return BotFailure(reason, advice=what_to_do, line=self._first_line())

    def _first_line(self) -> int | None:
        code = getattr(self._function, "__code__", None)
        return code.co_firstlineno if code else None


def place_in_words(file: str, line: int) -> str:
    for mark_line, cell in reversed(_cells(file)):
        if mark_line < line:
            return f"line {line - mark_line} of {cell}"
    return f"line {line} of {Path(file).name}"


@cache
def _cells(file: str) -> list[tuple[int, str]]:
    """For a file that was a notebook, the number of the line above each cell, and its name."""
    return [
        (number, text.removeprefix(CELL_MARK).strip())
        for number, text in enumerate(linecache.getlines(file), 1)
        if text.startswith(CELL_MARK)
    ]


def _without_our_frames(frames: TracebackType | None) -> TracebackType | None:
    while frames and frames.tb_frame.f_globals.get("__name__") in _OUR_MODULES:
        frames = frames.tb_next
    return frames
