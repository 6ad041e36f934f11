"""Showing one bot's run, and the command line that shows it again."""

import shlex
import subprocess
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from maze_client.tools.trials import Trial
from maze_shared.cli.signals import run_until_stopped
from maze_shared.mazes.grid import Maze
from maze_shared.names import plain
from maze_shared.options.option import flag

if TYPE_CHECKING:
    from maze_client.core.trace import Trace
    from maze_client.terminal.screens.trace import Recorder

_LONGEST_LINE = 2000


def debug_line(bot: Sequence[str], trial: Trial) -> str:
    """The command that runs a bot again on one of a tournament's mazes."""
    options = {**trial.typed, "seed": trial.seed}
    options.pop("bots", None)
    if options.get("daily"):
        del options["seed"]
    words = ["maze-lab", "debug", *bot]
    for name, value in options.items():
        words += [flag(name)] if value is True else [flag(name), str(value)]
    return command_line(words)


def command_line(words: Sequence[str]) -> str:
    """As this system's shell wants it."""
    line = subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
    return plain(line, _LONGEST_LINE)


def show_trace(
    title: str, maze: Maze, fog: int, record: "Recorder", *, ascii: bool
) -> "Trace | None":
    """Show a run on the screen. With no terminal, record all of it, and return that."""
    import asyncio

    from maze_client.core.trace import Trace
    from maze_client.terminal.fullscreen import has_terminal, own_terminal, run_fullscreen
    from maze_client.terminal.screens.trace import TraceScreen

    async def show() -> Trace | None:
        if not has_terminal():
            trace = Trace(maze, fog)
            await record(trace, lambda: asyncio.sleep(0))
            return trace
        terminal = own_terminal(ascii=ascii)
        screen = TraceScreen(title, maze, fog, record, terminal)
        try:
            await run_fullscreen(terminal, terminal.show(screen))
        finally:
            await screen.stop()
        return None

    return run_until_stopped(show())
