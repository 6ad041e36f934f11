"""Large letters, of half blocks: the game's name, and numbers."""

from maze_client.terminal.drawing import style
from maze_client.terminal.drawing.canvas import Area, Canvas

_LOGO = (
    "█▀▄▀█ ▄▀▀▄ ▀▀▀█ █▀▀▀   █▀▀▄ ▄▀▀▄ ▄▀▀▀ █▀▀▀",
    "█ ▀ █ █▄▄█  ▄▀  █▀▀    █▄▄▀ █▄▄█ █    █▀▀ ",
    "█   █ █  █ █▄▄▄ █▄▄▄   █  █ █  █ ▀▄▄▄ █▄▄▄",
)
_DIGITS = (
    "█▀█ ▀█  ▀▀█ ▀▀█ █ █ █▀▀ █▀▀ ▀▀█ █▀█ █▀█ ",
    "█ █  █  █▀▀  ▀█ ▀▀█ ▀▀█ █▀█   █ █▀█ ▀▀█ ",
    "▀▀▀ ▀▀▀ ▀▀▀ ▀▀▀   ▀ ▀▀▀ ▀▀▀   ▀ ▀▀▀ ▀▀▀ ",
)
_DIGIT_COLUMNS = 4


def large_number(number: str) -> list[str]:
    starts = [_DIGIT_COLUMNS * int(digit) for digit in number]
    return ["".join(row[x : x + _DIGIT_COLUMNS] for x in starts)[:-1] for row in _DIGITS]


def draw_logo(canvas: Canvas, area: Area, *, spare: int) -> Area:
    """Draw at the top of an area if that leaves `spare` rows, and return what is left."""
    rows = _LOGO if canvas.capabilities.half_blocks else ("M A Z E   R A C E",)
    if area.height - len(rows) - 1 < spare or area.width < len(rows[0]):
        return area
    for y, row in enumerate(rows, area.y):
        canvas.centre(area, y, [(style.WALL, row)])
    return area.below(len(rows) + 1)
