"""Running one mms program on the simulator until it ends, or stops making progress.

Every limit is a count, or the program's own time, so that a busy machine changes no score.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from maze_client.bot.adapter import Notes
from maze_client.bot.mms.protocol import Drawing, UnknownCommand, parse_command
from maze_client.bot.mms.simulator import Simulator, Stats
from maze_client.bot.process import BotProcess, ProcessEnded
from maze_shared.bots.failure import BotFailure
from maze_shared.mazes.grid import Maze

MOVES_WITHOUT_PROGRESS = 2000  # moves and turns, with no new tile and no better run
QUERIES_WITHOUT_A_MOVE = 10_000
LINES_WITHOUT_A_MOVE = 500_000
SECONDS_THINKING = 10.0  # with no line sent
SECONDS_WAITING = 5.0
_LAST_RESORT_SECONDS = 300  # by the wall clock, for a system that does not say who is waiting
_LOOK_SECONDS = 0.25
_ARROWS = "↑↗→↘↓↙←↖"

Watch = Callable[[int, str, Notes], Awaitable[None]]  # the tile, what it did there, and its notes


class MouseRun(NamedTuple):
    """How a mouse did in one maze."""

    stats: Stats
    ending: str  # why the run ended
    cut_off: bool  # whether it was ended for the program, which might have gone on to do better
    errors: str  # the end of its standard error, if it crashed


async def run_mouse(
    command: Sequence[str], folder: Path, maze: Maze, watch: Watch | None = None
) -> MouseRun:
    """It starts in its own `folder`, as it would in mms."""
    command = [str(Path(word).absolute()) if Path(word).is_file() else word for word in command]
    process = BotProcess()
    simulator = Simulator(maze)
    cut_off = False
    crashed = False
    try:
        await process.start(command, quiet=True, folder=folder)
        cut_off = True  # from here, unless it ends by itself
        await _Conversation(process, simulator, watch).run()
        ending = f"made no progress in {MOVES_WITHOUT_PROGRESS} moves and turns"
    except ProcessEnded as ended:
        cut_off = False
        crashed = ended.status != 0
        ending = f"{ended.verb}, with exit status {ended.status}"
    except BotFailure as failure:
        ending = str(failure)
    finally:
        await process.stop()
    return MouseRun(simulator.stats, ending, cut_off, process.take_errors() if crashed else "")


class _Conversation:
    """It answers a mouse's commands, and raises a BotFailure when the mouse is past a limit."""

    def __init__(self, process: BotProcess, simulator: Simulator, watch: Watch | None) -> None:
        self._process = process
        self._simulator = simulator
        self._watch = watch
        self._drawing = Drawing(simulator.maze)

    async def run(self) -> None:
        simulator = self._simulator
        seen = {simulator.tile}
        idle_moves = 0
        try:
            while idle_moves < MOVES_WITHOUT_PROGRESS:
                best = simulator.stats.best
                line = await self._until_a_move()
                progress = simulator.stats.best is not best or not seen.issuperset(simulator.passed)
                idle_moves = 0 if progress else idle_moves + 1
                seen.update(simulator.passed)
                did = f"{_ARROWS[simulator.facing]} {line}\nScore {simulator.stats.score:g}"
                for tile in simulator.passed or [simulator.tile]:
                    await self._show(tile, did)
        except BotFailure:
            await self._show(simulator.tile, "")  # many draw their best route last of all
            raise

    async def _show(self, tile: int, did: str) -> None:
        if self._watch:
            await self._watch(tile, did, Notes(self._process.take_errors(), self._drawing.marks()))

    async def _until_a_move(self) -> str:
        """Answer commands up to a move, a turn or a reset, and return that one."""
        queries = 0
        for _ in range(LINES_WITHOUT_A_MOVE):
            line = await self._line()
            self._process.output = 0  # the count of lines bounds its drawing and its logs
            if self._drawing.obey(line):
                continue
            with suppress(UnknownCommand):
                reply = self._simulator.obey(parse_command(line))
                self._process.write(reply.encode() + b"\n")
                if reply in ("ack", "crash"):
                    return f"{line.strip()}: {reply}"
                queries += 1
                if queries >= QUERIES_WITHOUT_A_MOVE:
                    raise BotFailure(f"asked {queries} questions with no move")
        raise BotFailure(f"sent {LINES_WITHOUT_A_MOVE} lines with no move")

    async def _line(self) -> str:
        if self._process.has_a_line:
            return await self._process.line()
        first = last = None  # its processor time, when it was first and last looked at
        waited = 0.0
        for _ in range(round(_LAST_RESORT_SECONDS / _LOOK_SECONDS)):
            with suppress(TimeoutError):
                async with asyncio.timeout(_LOOK_SECONDS):
                    return await self._process.line()
            seconds, wants_to_run = self._process.work_done()
            if seconds == last and not wants_to_run:
                waited += _LOOK_SECONDS
            if first is None:
                first = seconds
            last = seconds
            if seconds - first >= SECONDS_THINKING:
                raise BotFailure(f"thought for {SECONDS_THINKING:g} s with no command")
            if waited >= SECONDS_WAITING:
                raise BotFailure(f"waited for {SECONDS_WAITING:g} s with no command")
        raise BotFailure(f"sent nothing for {_LAST_RESORT_SECONDS} s")
