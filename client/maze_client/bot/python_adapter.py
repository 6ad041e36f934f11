"""A bot from a Python file. It gets a process for each race, so that it can always be stopped."""

import asyncio
import json
import pickle
import sys
from pathlib import Path

from maze_client.bot.adapter import BotFailure
from maze_client.bot.process import START_SECONDS, BotProcess
from maze_shared.bots.view import VisibleTiles
from maze_shared.mazes.grid import Maze


class PythonAdapter:
    def __init__(self, path: Path, *, quiet: bool) -> None:
        self._path, self._quiet = path, quiet
        self._process = BotProcess()

    async def load(self, number: int) -> None:
        """Run the file, and find its `step`."""
        worker = [sys.executable, "-P", "-m", "maze_client.bot.python_worker"]
        # With its sets in a fixed order as well, the same race goes the same way.
        await self._process.start(
            [*worker, str(self._path), str(number)], quiet=self._quiet, env={"PYTHONHASHSEED": "0"}
        )
        try:
            await asyncio.wait_for(self._answer(), START_SECONDS)
        except TimeoutError:
            raise BotFailure(f"took more than {START_SECONDS} s to load") from None

    async def start(self, known_maze: Maze, fog: int, number: int) -> None:
        await self.load(number)
        self._process.write(pickle.dumps((known_maze, fog)))

    async def step(self, tile: int, seen: VisibleTiles, held: int) -> str:
        self._process.write(pickle.dumps((tile, seen, held)))
        return await self._answer()

    async def stop(self) -> None:
        await self._process.stop()

    async def _answer(self) -> str:
        line = await self._process.line()
        if len(line) > 1:
            raise BotFailure(*json.loads(line))
        if line:
            self._process.output = 0
        return line
