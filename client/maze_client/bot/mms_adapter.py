"""A program that speaks the line protocol of the mms micromouse simulator."""

import asyncio
from collections import deque
from collections.abc import Sequence

from maze_client.bot.adapter import Notes, RunMode
from maze_client.bot.mms_lines import UnknownCommand
from maze_client.bot.mouse import Mouse
from maze_client.bot.process import BotProcess
from maze_shared.bots.failure import BotFailure
from maze_shared.bots.limits import START_SECONDS
from maze_shared.bots.view import Knowledge, Position
from maze_shared.mazes.grid import Maze

_STRAY_LINE_SECONDS = 1.5


class MmsAdapter:
    def __init__(self, command: Sequence[str], mode: RunMode) -> None:
        self._command, self._mode = command, mode
        self._printed: deque[str] = deque(maxlen=50)  # lines that were no commands
        self._process = BotProcess()
        self._first: str | None = None

    async def start(self, known_maze: Maze, fog: int, number: int) -> None:
        self._knowledge = Knowledge(known_maze, fog)
        self._mouse = Mouse(self._knowledge)
        await self._process.start(self._command, quiet=self._mode.quiet)
        silent = f"sent nothing for {START_SECONDS} s: does it flush its output?"
        self._first = await self._line_within(START_SECONDS, silent)

    async def step(self, at: Position) -> str:
        self._knowledge.arrive(*at)
        while True:
            step, reply = self._mouse.next_step()
            if step:
                self._process.output = 0
                return step
            if reply := reply or await self._hear():
                self._process.write(reply.encode() + b"\n")

    def notes(self) -> Notes:
        printed = "".join(f"{line}\n" for line in self._printed) + self._process.take_errors()
        self._printed.clear()
        return Notes(printed, self._mouse.drawing.marks())

    async def stop(self) -> None:
        await self._process.stop()

    async def _hear(self) -> str | None:
        line, self._first = self._first or await self._process.line(), None
        while True:
            try:
                if self._mouse.drawing.obey(line):
                    self._process.output -= len(line) + 1  # drawing is not flooding
                    return None
                return self._mouse.obey(line)
            except UnknownCommand:
                self._printed.append(line[:200])
                # mms passes over lines that it does not know, and some bots log that way.
                # A bot that falls silent after one is waiting for a reply that will not come.
                waiting = f"waits for a reply to {line.strip()[:40]!r}, which is no mms command"
                line = await self._line_within(_STRAY_LINE_SECONDS, waiting)

    async def _line_within(self, seconds: float, otherwise: str) -> str:
        try:
            async with asyncio.timeout(seconds):
                return await self._process.line()
        except TimeoutError:
            raise BotFailure(otherwise) from None
