"""The status line at the top of every screen, and the key hints at the bottom."""

from collections.abc import Sequence
from typing import NamedTuple

from maze_client.terminal.drawing import style
from maze_client.terminal.drawing.canvas import Canvas, Text, width_of
from maze_shared.names import wrap


class Status(NamedTuple):
    """What a view has for the top line."""

    facts: list[str]
    headline: Text


def status_bar(canvas: Canvas, facts: Sequence[str], headline: Text = ()) -> None:
    """The top line. The headline keeps its place when the window is narrow."""
    canvas.write(0, 0, [(style.BAR, " " + "   ".join(facts) + " " * canvas.width)])
    canvas.write(max(canvas.width - width_of(headline), 0), 0, headline)


def key_hints(canvas: Canvas, hints: Sequence[tuple[str, str]]) -> None:
    """The bottom line. Where they do not all fit, the last two are the last to go."""
    texts = [[(style.STRONG, f" {key}"), (style.FAINT, f" {does} ")] for key, does in hints]
    while len(texts) > 2 and sum(map(width_of, texts)) > canvas.width + 1:
        del texts[-3]
    canvas.write(0, canvas.height - 1, [piece for text in texts for piece in text])


def notice(canvas: Canvas, sentence: str) -> None:
    """In place of the key hints, and of the lines above them if it is long."""
    lines = wrap(sentence, canvas.width - 2) if canvas.height > 4 else []
    for y, line in enumerate(lines, canvas.height - len(lines)):
        canvas.write(0, y, [(style.HEADLINE, f" {line} "), ("", " " * canvas.width)])
