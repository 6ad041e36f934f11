"""A Python bot's or search's file, loaded and asked for steps.

This runs beside the bot: in its own process, or inside the sandbox. So it needs only the standard
library of Python 3.10, and the parts of `maze_shared` that do.
"""

import random
import runpy
import sys
import traceback
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from maze_shared.bots.failure import BotFailure
from maze_shared.bots.problem import Neighbours, Problem
from maze_shared.bots.view import Knowledge, Mark, VisibleTiles
from maze_shared.mazes.grid import Maze

_STEPS = ("N", "E", "S", "W", "U")
_SIGNATURES = {"step": "step(view)", "search": "search(problem)"}
_OUR_MODULES = ("__main__", "runpy", "pkgutil", "guest", __name__)


class Program:
    def __init__(self, path: Path, seed: int, function: str = "step") -> None:
        sys.argv = [str(path)]
        sys.path.insert(0, str(path.resolve().parent))
        sys.dont_write_bytecode = True  # a helper that is edited within the second must load afresh
        random.seed(seed)
        self._function: Any = runpy.run_path(str(path), run_name="bot").get(function)
        self._reported: dict[int, Mark] = {}
        if not callable(self._function):
            raise BotFailure(f"has no function `{_SIGNATURES[function]}`")

    def search(self, layout: Sequence[Any], expand: Callable[[int, int], Any]) -> str:
        """`layout` has the size, the start and the goals. `expand` may answer in lists."""

        def neighbours(x: int, y: int) -> Neighbours:
            if (found := expand(x, y)) is None:
                raise BotFailure(
                    "expanded the same tiles again and again: keep a set of those seen"
                )
            return [((a, b), step, cost) for (a, b), step, cost in found]

        (width, height), (x, y), goals = layout
        route = self._function(Problem((width, height), (x, y), map(tuple, goals), neighbours))
        if not isinstance(route, list | tuple | deque | str) or any(
            s not in _STEPS[:4] for s in route
        ):
            raise BotFailure(f"returned {route!r:.60}, not a list of steps such as ['E', 'S']")
        return "".join(route)

    def begin(self, known_maze: Maze, fog: int, *, keep_marks: bool) -> None:
        self._knowledge = Knowledge(known_maze, fog)
        self._knowledge.marks = {} if keep_marks else None

    def step(self, tile: int, seen: VisibleTiles, held: int, targets: Sequence[int]) -> str:
        self._knowledge.arrive(tile, seen, held, targets)
        answer = self._function(self._knowledge.view)
        if not isinstance(answer, str) or answer not in (*_STEPS, ""):
            raise BotFailure(f"returned {answer!r:.60}, not one of {', '.join(map(repr, _STEPS))}")
        return str(answer)

    def redrawn(self) -> list[tuple[int, Mark | None]]:
        """Each tile whose mark has changed since this was last asked, with its mark now."""
        before, now = self._reported, dict(self._knowledge.marks or {})
        self._reported = now
        return [(tile, now.get(tile)) for tile in before | now if before.get(tile) != now.get(tile)]


def explain(error: BaseException, path: Path) -> tuple[str, str]:
    """Why a bot is out, and its traceback without the frames that led into it."""
    if isinstance(error, BotFailure):
        return str(error), ""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__") in _OUR_MODULES:
        frames = frames.tb_next
    where = "".join(traceback.format_exception(type(error), error, frames))[-20_000:]
    if isinstance(error, MemoryError):
        return "ran out of memory", where
    summary = f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, EOFError):
        mouse = f'a micromouse program is given as "mms:python3 {path.name}"'
        summary = f"input() has nothing to read ({mouse})"
    return f"crashed: {summary[:200]}", where
