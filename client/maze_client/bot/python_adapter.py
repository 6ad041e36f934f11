"""A bot from a Python file. It gets a process for each race, so that it can always be stopped."""

import asyncio
import json
import pickle
from pathlib import Path
from typing import Any

import maze_shared
from maze_client.bot.adapter import Notes, RunMode
from maze_client.bot.process import BotProcess
from maze_shared.bots.failure import BotFailure, slow_to_load, slow_to_think
from maze_shared.bots.limits import MEMORY_MIB, SEARCH_SECONDS, START_SECONDS
from maze_shared.bots.view import Mark, Position, redraw
from maze_shared.classroom.searches import Expand
from maze_shared.mazes.grid import Maze
from maze_shared.processes import python_environment

_SEARCH_SECONDS = 5 * SEARCH_SECONDS  # by the wall clock, which counts each trip through the pipes
_PRINTED_KEPT = 4000


def _report(line: str) -> Any:
    report = json.loads(line)
    if "failure" in report:
        raise BotFailure(**report["failure"])
    return report


class PythonAdapter:
    """It talks to `python_worker`. A hand-in starts in its own folder, with limited memory."""

    def __init__(self, path: Path, mode: RunMode, *, is_hand_in: bool = False) -> None:
        self._path = path
        self._mode = mode
        self._is_hand_in = is_hand_in
        self._process = BotProcess()
        self._printed = ""
        self._marks: dict[int, Mark] = {}

    async def start(self, known_maze: Maze, fog: int, number: int) -> None:
        await self._load("step", number)
        maze = known_maze
        self._send(
            maze.width, maze.height, bytes(maze.tiles), maze.start, maze.goals, maze.gems, fog
        )

    async def search(self, maze: Maze, expand: Expand, number: int) -> str | None:
        await self._load("search", number)
        self._send((maze.width, maze.height), maze.point(maze.start), maze.goal_points())
        try:
            async with asyncio.timeout(_SEARCH_SECONDS):
                while "route" not in (report := _report(await self._process.line())):
                    self._process.output = 0
                    self._send(expand(*report["expand"]))
        except TimeoutError:
            raise slow_to_think(_SEARCH_SECONDS) from None
        route: str | None = report["route"]
        return route

    async def _load(self, function: str, number: int) -> None:
        mode = self._mode
        path = self._path
        settings = {
            "package": maze_shared.__file__,
            "path": str(path.resolve() if self._is_hand_in else path),
            "function": function,
            "seed": number,
            "debug": mode.debug,
            "is_hand_in": self._is_hand_in,
            "memory_mib": MEMORY_MIB if self._is_hand_in else 0,
        }
        await self._process.start(
            [mode.python, str(Path(__file__).with_name("python_worker.py")), json.dumps(settings)],
            quiet=mode.quiet,
            # With its sets in a fixed order as well, the same race goes the same way.
            env=python_environment() | {"PYTHONHASHSEED": "0"},
            folder=path.parent if self._is_hand_in else None,
        )
        try:
            async with asyncio.timeout(START_SECONDS):
                await self._answer()
        except TimeoutError:
            raise slow_to_load(START_SECONDS) from None

    async def step(self, at: Position) -> str:
        self._send(*at)
        return await self._answer()

    def notes(self) -> Notes:
        printed = self._printed + self._process.take_errors()
        self._printed = ""
        return Notes(printed, self._marks)

    async def stop(self) -> None:
        await self._process.stop()

    def _send(self, *values: object) -> None:
        self._process.write(pickle.dumps(values, protocol=4))

    async def _answer(self) -> str:
        while len(line := await self._process.line()) > 1:
            report = _report(line)
            self._process.output -= len(line) + 1  # drawing is not flooding
            self._printed = (self._printed + report.get("printed", ""))[-_PRINTED_KEPT:]
            redraw(self._marks, report.get("redrawn", ()))
        if line:
            self._process.output = 0
        return line
