"""A micromouse in a race. A half step is one tile."""

import asyncio
from collections import deque
from collections.abc import Sequence

from maze_client.bot.adapter import Notes, RunMode
from maze_client.bot.mms.protocol import (
    HALF_STEPS,
    SIDES,
    TURNS,
    Drawing,
    UnknownCommand,
    fact,
    parse_command,
)
from maze_client.bot.mms.simulator import Stats
from maze_client.bot.process import BotProcess
from maze_shared.bots.failure import BotFailure
from maze_shared.bots.limits import START_SECONDS
from maze_shared.bots.view import Knowledge, Position
from maze_shared.mazes.grid import FLOOR, Maze
from maze_shared.rules.step import UNDO

_CLOCKWISE = "NESW"
_CONTEST_SIDE = 33  # tiles, for 16 cells
_CONTEST_START = (1, _CONTEST_SIDE - 2)
_CONTEST_CENTRE = range(15, 18)
_STRAY_LINE_SECONDS = 1.5


def unsuited(maze: Maze) -> str | None:
    """How a course differs from the one that most mms bots assume."""
    if maze.gems:
        return "it has gems, of which a micromouse knows nothing"
    if (maze.width, maze.height) != (_CONTEST_SIDE, _CONTEST_SIDE):
        return "it is not 16 x 16 cells"
    if maze.point(maze.start) != _CONTEST_START:
        return "its start is not at the bottom left"
    if not any(x in _CONTEST_CENTRE and y in _CONTEST_CENTRE for x, y in maze.goal_points()):
        return "its goal is not in the centre"
    return None


class Mouse:
    """It answers from what it has seen alone, so it sees no farther than the fog allows."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._facing = 0
        self._trail = 0
        self._to_go = 0  # tiles forward, or if negative, undos
        self._moving = False
        self._stats = Stats()  # a race ends at the goal, so there is never a finished run
        self.drawing = Drawing(knowledge.known_maze)

    def obey(self, line: str) -> str | None:
        """Take a command, and return its reply if there is one to give at once."""
        if self.drawing.obey(line):
            return None
        name, number, stat = parse_command(line)
        maze = self._knowledge.known_maze
        if (SIDES | TURNS).get(name, 0) % 2:
            raise BotFailure(f"sent {name}, but a race has no diagonals: try maze-lab mouse")
        if name in TURNS:
            self._facing = (self._facing + TURNS[name] // 2) % 4
            self._stats.turn()
            return "ack"
        if name in SIDES:
            return str(self._wall(SIDES[name] // 2, number)).lower()
        if name in HALF_STEPS:
            return self._set_off(HALF_STEPS[name] * number)
        if name == "ackReset":
            self._moving = True
            self._to_go = -self._trail
            self._facing = 0
            self._stats.reset()
            return None
        return self._stats.reply(stat) if stat else fact(name, maze)

    def next_step(self) -> tuple[str, str | None]:
        """The next step of the move under way, or when it is over, its reply."""
        if not self._moving:
            return "", None
        if self._to_go < 0:
            self._to_go += 1
            self._trail -= 1
            return UNDO, None
        if self._to_go and not self._wall(0, 1):
            self._to_go -= 1
            self._trail += 1
            return _CLOCKWISE[self._facing], None
        self._moving = False
        return "", "crash" if self._to_go else "ack"

    def _set_off(self, tiles: int) -> str | None:
        if tiles < 1 or self._wall(0, 1):
            return "crash"
        self._moving = True
        self._to_go = tiles
        self._stats.move(tiles, from_start=self._knowledge.tile == self._knowledge.known_maze.start)
        return None

    def _wall(self, side: int, tiles: int) -> bool:
        known_maze = self._knowledge.known_maze
        tile = self._knowledge.tile
        for _ in range(max(tiles, 1)):
            tile = known_maze.beside(tile, _CLOCKWISE[(self._facing + side) % 4])
            if known_maze.kind(tile) != FLOOR:
                return True
        return False


class MmsAdapter:
    """It runs an mms program, and turns its commands into steps."""

    def __init__(self, command: Sequence[str], mode: RunMode) -> None:
        self._command = command
        self._mode = mode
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
        line = self._first or await self._process.line()
        self._first = None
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
