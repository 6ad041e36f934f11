"""The small screens on the way into a game: waiting, and asking for a line of text."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from maze_client.net.errors import NeedsPassword
from maze_client.terminal.drawing import style
from maze_client.terminal.drawing.canvas import Canvas, padded, wrapped
from maze_client.terminal.drawing.lettering import draw_logo
from maze_client.terminal.keys import edited
from maze_client.terminal.terminal import Terminal
from maze_shared.names import columns, plain

T = TypeVar("T")

_WIDTH = 48
_LONGEST_ANSWER = 256


class Cancelled(Exception):
    """The user has gone back, or quit."""


class _Dialog:
    """A few words, and perhaps a line to type on."""

    typing = True

    def __init__(self, terminal: Terminal, words: str, *, asks: bool, hides: bool = False) -> None:
        self.answer = ""
        self.problem = ""
        self.is_answered = False
        self._terminal = terminal
        self._words = words
        self._asks = asks
        self._hides = hides

    def press(self, key: str, now_ms: int) -> None:
        self.is_answered = self._asks and key == "enter"
        if self.is_answered or key == "escape":
            self._terminal.close()
        self.answer = edited(self.answer, key, _LONGEST_ANSWER)

    def advance(self, now_ms: int) -> int | None:
        return None

    def draw(self, canvas: Canvas, now_ms: int) -> None:
        width = max(min(_WIDTH, canvas.width - 6), 2)
        lines = wrapped(style.STRONG, plain(self._words), width)
        if self._asks:
            shown = "*" * len(self.answer) if self._hides else plain(f"{self.answer}.")[:-1]
            while columns(shown) >= width:
                shown = shown[1:]
            lines += [[], [("", shown), (style.CHOSEN, " ")]]
        lines += wrapped(style.URGENT, self.problem, width)
        keys = "Enter go on   Ctrl-U clear   Esc go back" if self._asks else "Esc go back"
        lines.append(padded([(style.FAINT, keys)], width))
        area = draw_logo(canvas, canvas.whole.middle(canvas.width, len(lines) + 6), spare=0)
        canvas.box(area, lines)


async def ask(
    terminal: Terminal, question: str, *, hides: bool = False, problem: str = "", start: str = ""
) -> str:
    dialog = _Dialog(terminal, question, asks=True, hides=hides)
    dialog.problem = plain(problem)
    dialog.answer = start
    await terminal.show(dialog)
    if not dialog.is_answered:
        raise Cancelled
    return dialog.answer


async def wait_for(terminal: Terminal, words: str, work: Awaitable[T]) -> T:
    task = asyncio.ensure_future(work)
    await terminal.show(_Dialog(terminal, f"{words}…", asks=False), task)
    if task.cancelled():
        raise Cancelled
    return task.result()


async def with_password(
    terminal: Terminal,
    server: str,
    password: str | None,
    attempt: Callable[[str | None], Awaitable[T]],
) -> T:
    """Try, and ask for the server's password for as long as that is what is wrong."""
    while True:
        try:
            return await wait_for(terminal, f"Connecting to {server}", attempt(password))
        except NeedsPassword:
            problem = "That password is wrong." if password else ""
            question = f"What is the password of {server}?"
            password = await ask(terminal, question, hides=True, problem=problem)
