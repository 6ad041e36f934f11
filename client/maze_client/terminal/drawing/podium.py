"""The podium at the end of a match."""

from collections.abc import Sequence
from typing import NamedTuple

from maze_client.terminal.drawing import style
from maze_client.terminal.drawing.canvas import Area, Canvas, Text
from maze_client.terminal.drawing.lettering import large_number
from maze_shared import formatting

_PLACES = (2, 1, 3)  # from the left
_HEIGHTS = {1: 1.0, 2: 0.7, 3: 0.45}  # as shares of the tallest step
_WIDEST_STEP = 64
_ROWS_FOR_A_NUMBER = 5
_ROWS_ABOVE = 2  # the tallest step: for a name and the sparks


class Standing(NamedTuple):
    """A racer or a team."""

    label: Text
    place: int
    points: int


def draw_podium(canvas: Canvas, area: Area, standings: Sequence[Standing]) -> None:
    """It fills the area."""
    pitch = min(area.width // len(_PLACES), _WIDEST_STEP)
    left = area.x + (area.width - pitch * len(_PLACES) + 1) // 2
    for index, place in enumerate(_PLACES):
        here = [each for each in standings if each.place == place]
        if not here:
            continue
        tallest = area.height - _ROWS_ABOVE - min(len(here) - 1, area.height // 4)
        height = max(round(tallest * _HEIGHTS[place]), 1)
        step = Area(left + index * pitch, area.bottom - height, pitch - 1, height)
        medal = style.MEDALS[place - 1]
        canvas.fill(step, medal)
        words = f"{formatting.ordinal(place)} · {formatting.count(here[0].points, 'point')}"
        has_room = height > _ROWS_FOR_A_NUMBER and canvas.capabilities.half_blocks
        face = [*large_number(str(place)), words] if has_room else [words]
        for y, row in enumerate(face, step.y + (height - len(face)) // 2):
            canvas.centre(step, y, [(f"{medal} bold", row)])
        room = step.y - area.y
        lines = [each.label for each in here]
        if len(lines) > room > 0:
            lines[room - 1 :] = [[(style.FAINT, f"and {len(lines) - room + 1} more")]]
        if place == 1:
            lines.insert(0, [(style.GOLD, "\\ * * * /")])
        for y, line in zip(range(step.y - 1, area.y - 1, -1), reversed(lines), strict=False):
            canvas.centre(step, y, line)
