"""Handling signals on the event loop."""

import signal
import sys
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

T = TypeVar("T")

_INTERRUPTED = 130  # the exit status that a shell gives for Ctrl-C


def _numbers(*names: str) -> list[int]:
    return [getattr(signal, name) for name in names if hasattr(signal, name)]


def on_signals(action: Callable[[], object], *names: str) -> None:
    """Have the running loop call `action` on each of these signals that this system has."""
    import asyncio  # not at the top: commands that need no loop start faster without it

    loop = asyncio.get_running_loop()
    for number in _numbers(*names):
        if sys.platform == "win32":
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(action))
        elif signal.getsignal(number) != signal.SIG_IGN or number != signal.SIGHUP:  # as for nohup
            loop.add_signal_handler(number, action)


def exit_on_signals() -> None:
    """Have SIGTERM and SIGHUP raise SystemExit, so that `finally` blocks run."""
    for number in _numbers("SIGTERM", "SIGHUP"):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda number, _: sys.exit(128 + number))


def run_until_stopped(work: Coroutine[Any, Any, T], *, status: int = _INTERRUPTED) -> T:
    """Run `work`. A signal cancels it, so that it tidies up, and then exits with `status`."""
    import asyncio

    async def stoppable() -> T:
        task = asyncio.ensure_future(work)
        on_signals(task.cancel, "SIGINT", "SIGTERM", "SIGHUP")
        return await task

    try:
        return asyncio.run(stoppable())
    except asyncio.CancelledError:
        sys.exit(status)
