"""The podium at the end of a match."""

from collections.abc import Sequence

from maze_client.terminal.drawing import style
from maze_client.terminal.drawing.canvas import Area, Canvas, Text
from maze_shared import formatting
from maze_shared.names import wrap
from maze_shared.protocol import messages as m

_STEPS = ((2, 4), (1, 6), (3, 3))  # from the left: each step's place, and its height
_WIDTH = 12


def draw_podium(canvas: Canvas, area: Area, table: Sequence[m.Score]) -> None:
    left = area.x + max((area.width - 3 * (_WIDTH + 1)) // 2, 0)
    floor = area.y + min((area.height + 11) // 2, area.height)
    for index, (place, height) in enumerate(_STEPS):
        if not (scores := [score for score in table if score.place == place]):
            continue
        step = Area(left + index * (_WIDTH + 1), floor - height, _WIDTH, height)
        colour = style.TRAIL if place == 1 else style.WALL
        canvas.lines(step, [[(colour, "█" * _WIDTH)]] * height)
        canvas.centre(
            step, step.y + 1, [(f"{colour} bold reverse", f" {formatting.ordinal(place)} ")]
        )
        added = {score.season_points for score in scores}
        if len(added) == 1 and (points := added.pop()):
            canvas.centre(step, step.y + 2, [(f"{colour} reverse", f"month +{points}")])
        lines: list[Text] = [[(style.FAINT, formatting.count(scores[0].points, "point"))]]
        for score in scores[:3]:
            look = style.STRONG if score.colour is None else style.racer(score.colour)
            lines += ([(look, part)] for part in reversed(wrap(score.name, _WIDTH)))
        if len(scores) > 3:
            lines.append([(style.FAINT, f"and {len(scores) - 3} more")])
        if place == 1:
            lines.append([(style.TRAIL, "\\ * * * /")])
        for y, line in zip(range(step.y - 1, area.y - 1, -1), lines, strict=False):
            canvas.centre(step, y, line)
