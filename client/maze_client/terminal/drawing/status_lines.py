"""The status line at the top of every screen, and a notice at the bottom."""

from collections.abc import Sequence
from typing import NamedTuple

from maze_client.terminal.drawing import style
from maze_client.terminal.drawing.canvas import Canvas, Text, shortened, width_of
from maze_shared.names import columns, wrap

_GAP = "   "


class Status(NamedTuple):
    """What a view has for the top line."""

    facts: list[str]
    headline: Text


def status_bar(canvas: Canvas, facts: Sequence[str], headline: Text = ()) -> None:
    """Where the window is narrow, the last facts give way to the headline."""
    room = canvas.width - width_of(headline)
    shown = list(facts)
    while len(shown) > 1 and columns(_GAP.join(shown)) + 2 > room:
        shown.pop()
    words = shortened(_GAP.join(shown), room - 2)
    canvas.write(0, 0, [(style.BAR, f" {words}"), (style.BAR, " " * canvas.width)])
    canvas.write(max(room, 0), 0, headline)


def notice(canvas: Canvas, sentence: str, look: str = style.HEADLINE) -> None:
    """In place of the key hints, and of the lines above them if it is long."""
    lines = wrap(sentence, canvas.width - 2) if canvas.height > 4 else []
    for y, line in enumerate(lines, canvas.height - len(lines)):
        canvas.write(0, y, [(look, f" {line} "), ("", " " * canvas.width)])
