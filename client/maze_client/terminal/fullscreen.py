"""Giving this process's own terminal to a screen. All that is process-wide is set up here."""

import asyncio
import gc
import logging
import os
import signal
import sys
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from logging.handlers import MemoryHandler
from typing import Any, TypeVar

from prompt_toolkit.input import create_input
from prompt_toolkit.output import create_output

from maze_client.terminal.terminal import Terminal
from maze_shared.cli.signals import on_signals
from maze_shared.errors import BadInput

T = TypeVar("T")

_RESIZE_SECONDS = 0.5


def has_terminal() -> bool:
    streams = sys.stdin, sys.stdout
    return all(s and s.isatty() for s in streams) and os.environ.get("TERM") != "dumb"


def own_terminal(*, ascii: bool, layout: str = "qwerty") -> Terminal:
    if not has_terminal():
        raise BadInput("this needs a terminal: run it in one, with no pipe or TERM=dumb")
    return Terminal(create_input(), create_output(), ascii=ascii, layout=layout)


async def run_fullscreen(terminal: Terminal, work: Awaitable[T]) -> T | None:
    """Take the terminal over while `work` shows screens. A signal or a fault ends that."""

    def on_fault(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        terminal.close(context.get("exception") or RuntimeError(context["message"]))

    loop = asyncio.get_running_loop()
    loop.set_exception_handler(on_fault)
    on_signals(terminal.interrupt, "SIGINT", "SIGTERM", "SIGHUP")
    on_signals(terminal.resized, "SIGWINCH")
    polling = asyncio.create_task(_poll_size(terminal))
    _allow_suspending(terminal)
    gc.freeze()  # or a full collection of all that start-up made would hold up a key
    try:
        with _logs_kept_back(), terminal:
            return await work
    except OSError:
        if has_terminal():
            raise
        terminal.interrupt()  # its window was closed
        return None
    finally:
        polling.cancel()
        loop.set_exception_handler(None)


async def _poll_size(terminal: Terminal) -> None:
    """Windows has no signal for a resize."""
    while sys.platform == "win32":
        await asyncio.sleep(_RESIZE_SECONDS)
        terminal.refresh()


def _allow_suspending(terminal: Terminal) -> None:
    """Have Ctrl-Z and SIGTSTP restore the terminal before they stop the process."""
    if sys.platform == "win32":
        return

    def stop(pid: int) -> None:
        handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        os.kill(pid, signal.SIGTSTP)
        signal.signal(signal.SIGTSTP, handler)

    # The key stops the whole job, as the terminal itself would.
    terminal.on_suspend = lambda: terminal.step_aside(lambda: stop(0))
    on_signals(lambda: terminal.step_aside(lambda: stop(os.getpid())), "SIGTSTP")


@contextmanager
def _logs_kept_back() -> Iterator[None]:
    """Keep warnings back until the screen is gone: one line would corrupt it."""
    handler = MemoryHandler(1000, logging.CRITICAL + 1, logging.StreamHandler())
    logging.getLogger("maze").addHandler(handler)
    try:
        yield
    finally:
        logging.getLogger("maze").removeHandler(handler)
        handler.close()
