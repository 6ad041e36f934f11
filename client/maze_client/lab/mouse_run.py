"""Running one mms program on the simulator until it ends, or stops making progress."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

from maze_client.bot.adapter import BotFailure, Notes
from maze_client.bot.loader import mms_command
from maze_client.bot.mms_lines import Drawing, UnknownCommand, parse_command
from maze_client.bot.mms_stats import Stats
from maze_client.bot.process import BotProcess
from maze_client.bot.simulator import Simulator
from maze_shared.mazes.grid import Maze

MOVES_WITHOUT_PROGRESS = 2000  # moves and turns, with no new tile and no better run
SECONDS_WITHOUT_A_MOVE = 5
QUERIES_WITHOUT_A_MOVE = 10_000
_ARROWS = "↑↗→↘↓↙←↖"

Watch = Callable[[int, str, Notes], Awaitable[None]]  # the tile, what it did there, and its notes


async def run_mouse(typed: str, maze: Maze, watch: Watch | None = None) -> tuple[Stats, str]:
    """Its figures, and why the run ended."""
    words, program = mms_command(typed)
    # mms starts a bot in its own folder.
    words = [str(Path(word).absolute()) if Path(word).is_file() else word for word in words]
    process, simulator = BotProcess(), Simulator(maze)
    try:
        await process.start(words, quiet=True, folder=program.parent)
        ending = await _converse(process, simulator, watch)
    except BotFailure as failure:
        ending = str(failure).replace(" before the goal", "")
    except TimeoutError:
        ending = f"made no move for {SECONDS_WITHOUT_A_MOVE} s"
    finally:
        await process.stop()
    return simulator.stats, ending


async def _converse(process: BotProcess, simulator: Simulator, watch: Watch | None) -> str:
    drawing, seen = Drawing(simulator.maze), {simulator.tile}
    idle_moves = 0
    try:
        while idle_moves < MOVES_WITHOUT_PROGRESS:
            best = simulator.stats.best
            async with asyncio.timeout(SECONDS_WITHOUT_A_MOVE):
                line = await _until_a_move(process, simulator, drawing)
            progress = simulator.stats.best is not best or not seen.issuperset(simulator.passed)
            idle_moves = 0 if progress else idle_moves + 1
            seen.update(simulator.passed)
            for tile in (simulator.passed or [simulator.tile]) if watch else ():
                assert watch
                did = f"{_ARROWS[simulator.facing]} {line}\nScore {simulator.stats.score:g}"
                await watch(tile, did, Notes(process.take_errors(), drawing.marks()))
    except BotFailure:
        if watch:  # many draw their best route last of all
            await watch(simulator.tile, "", Notes(process.take_errors(), drawing.marks()))
        raise
    return f"made no progress in {MOVES_WITHOUT_PROGRESS} moves and turns"


async def _until_a_move(process: BotProcess, simulator: Simulator, drawing: Drawing) -> str:
    """Answer commands up to a move, a turn or a reset, and return that one."""
    queries = 0
    while queries < QUERIES_WITHOUT_A_MOVE:
        line = await process.line()
        process.output = 0  # the time limit bounds its drawing and its logs
        if drawing.obey(line):
            continue
        with suppress(UnknownCommand):
            reply = simulator.obey(parse_command(line))
            process.write(reply.encode() + b"\n")
            if reply in ("ack", "crash"):
                return f"{line.strip()}: {reply}"
            queries += 1
    raise BotFailure(f"asked {QUERIES_WITHOUT_A_MOVE} questions with no move")
