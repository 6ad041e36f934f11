"""The boxes shown over a race: the countdown, a round's card, a finish and a catch."""

from maze_client.terminal.drawing import style
from maze_client.terminal.drawing.canvas import Area, Canvas, Text, width_of
from maze_shared import formatting
from maze_shared.names import wrap

_DIGITS = (
    "█▀█ ▀█  ▀▀█ ▀▀█ █ █ █▀▀ █▀▀ ▀▀█ █▀█ █▀█ ",
    "█ █  █  █▀▀  ▀█ ▀▀█ ▀▀█ █▀█   █ █▀█ ▀▀█ ",
    "▀▀▀ ▀▀▀ ▀▀▀ ▀▀▀   ▀ ▀▀▀ ▀▀▀   ▀ ▀▀▀ ▀▀▀ ",
)
_SPARKS = "*  ·  +  .  "


def seconds(canvas: Canvas, panel: Area | None, left_ms: int, whole_ms: int, look: str) -> None:
    """The seconds before the start or the end, clear of the maze: beside it, or as a bar below."""
    number = str(formatting.seconds_left(left_ms))
    if panel and panel.height >= 12 and canvas.capabilities.half_blocks:
        area = panel._replace(y=panel.y + min(panel.height, 18) - 5, height=5)
        rows = ("".join(row[4 * int(digit) :][:4] for digit in number) for row in _DIGITS)
        canvas.box(area, [[(look, row[:-1])] for row in rows], look)
    elif canvas.height > 4 and not panel:
        width = max(round(canvas.width * min(left_ms / whole_ms, 1)), len(number) + 2)
        line = Area(0, canvas.height - 2, canvas.width, 1)
        canvas.write(0, line.y, [("", " " * canvas.width)])
        canvas.centre(line, line.y, [(f"{look} bold reverse", number.center(width))])


def card(canvas: Canvas, area: Area, title: str, text: str, look: str = style.TRAIL) -> None:
    lines: list[Text] = [[("", line)] for line in wrap(text, min(max(area.width - 8, 10), 48))]
    canvas.box(area, [[(f"{look} bold reverse", f" {title} ")], [], *lines], look)


def finish(canvas: Canvas, area: Area, words: str, time_ms: int, frame: int) -> None:
    line = [(style.STRONG, words), ("", f" in {formatting.race_time(time_ms)} s")]
    width, lines = width_of(line), [line]
    if area.height >= 7:
        sparks = (_SPARKS * (width // len(_SPARKS) + 2))[frame % len(_SPARKS) :][:width]
        lines = [[(style.GOAL, sparks)], line, [(style.ROUTE, sparks[::-1])]]
    canvas.box(area, lines, style.TRAIL)
