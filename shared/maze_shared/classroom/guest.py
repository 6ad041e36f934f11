"""The part of the sandbox that runs inside it, on CPython 3.14 as WebAssembly.

Importing it is the build: what it has loaded by the end is all that a bot will ever have. A bot
can change anything here, so nothing here is a guard. It only makes the reasons for failures clear.
"""

import builtins
import importlib
import importlib.abc
import importlib.util
import io
import json
import os
import sys
import time
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NoReturn

import wit_world

from maze_shared.bots.failure import BotFailure, flooded
from maze_shared.classroom.program import Program, place_in_words
from maze_shared.mazes.grid import Maze

ROOT = "/hand-in/"
_MOST_PRINTED = 2**20  # characters, in answer to one question
_PRINTED_KEPT = 4000
_SPARE_BYTES = 2**22
# These are imported now, so that a bot spends nothing on them. Any other is compiled when asked.
# `selectors` must be among them, because importing it waits, if only for no time.
_COMMON = """abc array bisect collections copy dataclasses enum functools heapq itertools linecache
    math operator pkgutil queue selectors statistics string typing encodings.idna
    encodings.latin_1 encodings.utf_8_sig"""
_LEFT_OUT = {"test", "idlelib", "tkinter", "turtle.py", "turtledemo", "ensurepip", "pydoc_data"}


class _StandardLibrary(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Its folder is there only during the build, so its source is kept in memory."""

    def __init__(self, folder: Path) -> None:
        self._sources: dict[str, bytes] = {}
        for path in folder.rglob("*.py"):
            if (inner := path.relative_to(folder)).parts[0] not in _LEFT_OUT:
                self._sources[".".join(inner.with_suffix("").parts)] = path.read_bytes()

    def find_spec(self, name: str, path: object = None, target: object = None) -> Any:
        is_package = f"{name}.__init__" in self._sources
        if is_package or name in self._sources:
            return importlib.util.spec_from_loader(name, self, is_package=is_package)
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        source = self._sources.get(f"{name}.__init__", self._sources.get(name, b""))
        exec(compile(source, f"<{name}>", "exec"), vars(module))


class _Stopped(BaseException):
    """It carries a failure. It is no `Exception`, so that `except Exception` does not catch it."""

    def __init__(self, failure: BotFailure) -> None:
        self.failure = failure


class _Printed(io.TextIOBase):
    """The bot's standard output and standard error."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.size = 0
        self.end = ""

    def write(self, text: str) -> int:
        self.size += len(text)
        self.end = (self.end + text)[-_PRINTED_KEPT:]
        if self.size > _MOST_PRINTED:
            raise _Stopped(flooded())
        return len(text)

    def reconfigure(self, **settings: object) -> None:
        pass


def _sleep(seconds: float) -> NoReturn:
    advice = "Take the sleep out. The race keeps the pace."
    raise _Stopped(BotFailure("called sleep, which a bot may not", advice=advice))


def _report_each_new_line() -> None:
    """A trap leaves no traceback. So the host is told of each line and loop that is new."""
    monitoring: Any = getattr(sys, "monitoring")  # noqa: B009 (it is newer than the host's Python)

    def reach(code: CodeType, line: int | None) -> object:
        if line and code.co_filename.startswith(ROOT):
            wit_world.reached(line, place_in_words(code.co_filename, line))
        return monitoring.DISABLE

    def jump(code: CodeType, source: int, target: int) -> object:
        return reach(code, next(n for first, end, n in code.co_lines() if first <= target < end))

    monitoring.use_tool_id(0, "sandbox")
    monitoring.register_callback(0, monitoring.events.LINE, reach)
    monitoring.register_callback(0, monitoring.events.JUMP, jump)
    monitoring.set_events(0, monitoring.events.LINE | monitoring.events.JUMP)


def _failure(error: BaseException, program: Program) -> BotFailure:
    if isinstance(error, _Stopped):
        error = error.failure.with_traceback(error.__traceback__)
    failure = program.failure(error)
    failure.traceback = failure.traceback.replace(ROOT, "")
    if isinstance(error, ModuleNotFoundError):
        failure.reason = f"imports {error.name}, which the sandbox does not have"
        failure.hint = "hand it in with the bot, or mark with --python, which has no sandbox"
    return failure


class WitWorld(wit_world.WitWorld):  # type: ignore[misc]
    """What the host calls. A question names a method of `_State`, and gives its arguments."""

    def ask(self, question: str) -> str:
        method, *arguments = json.loads(question)
        state.printed.clear()
        answer: dict[str, object] = {}
        try:
            answer["steps"] = getattr(state, method)(*arguments)
        except BaseException as error:
            state.spare = None
            answer["failure"] = vars(_failure(error, state.program))
        if state.debug:
            answer["printed"] = state.printed.end
            answer["redrawn"] = state.program.redrawn()
        return json.dumps(answer)


class _State:
    """The one program that an instance of the sandbox runs."""

    def __init__(self) -> None:
        self.printed = _Printed()
        self.debug = False
        self.spare: object = bytearray(_SPARE_BYTES)  # so that a lack of memory can be reported

    def load(self, file: str, seed: int, debug: bool, function: str) -> None:
        path = Path(ROOT, file)
        self.debug = debug
        self.program = Program(path, function, is_hand_in=True)
        sys.stdin = io.StringIO()
        sys.stdout = sys.stderr = self.printed
        sys.path.clear()
        os.chdir(path.parent)
        self.program.load(seed)

    def begin(self, size: list[int], tiles: str, ends: list[Any], fog: int) -> None:
        width, height = size
        start, goals, gems = ends
        maze = Maze(width, height, bytes.fromhex(tiles), start, frozenset(goals), tuple(gems))
        self.program.begin(maze, fog, keep_marks=self.debug)

    def step(self, tile: int, seen: list[tuple[int, str]], held: int, targets: list[int]) -> str:
        runs = [(first, bytes.fromhex(run)) for first, run in seen]
        return self.program.step(tile, runs, held, targets)

    def search(self, *layout: Any) -> str | None:
        return self.program.search(layout, lambda x, y: json.loads(wit_world.neighbours(x, y)))

    def follow(self) -> None:
        _report_each_new_line()


for name in _COMMON.split():
    importlib.import_module(name)
sys.meta_path.append(_StandardLibrary(Path(json.__file__).parents[1]))
os.environ.clear()
time.sleep = _sleep  # type: ignore[assignment]
vars(builtins).update(exit=sys.exit, quit=sys.exit)
state = _State()
