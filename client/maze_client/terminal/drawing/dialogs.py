"""The boxes shown over a race: the countdown, a round's card, a finish and a catch."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product

from maze_client.terminal.drawing import style
from maze_client.terminal.drawing.canvas import Area, Canvas, Text, box_size, width_of, wrapped
from maze_client.terminal.drawing.lettering import large_number
from maze_shared import formatting

_SPARKS = "*  ·  +  .  "
_CARD_WIDTHS = (48, 30, 70)  # of its text, in the order in which they are tried


def seconds(canvas: Canvas, panel: Area | None, left_ms: int, whole_ms: int, look: str) -> None:
    """The seconds before the start or the end, clear of the maze: beside it, or as a bar below."""
    number = str(formatting.seconds_left(left_ms))
    if panel and panel.height >= 12 and canvas.capabilities.half_blocks:
        ink = f"fg:{style.foreground(look)}"
        area = panel._replace(y=min(panel.bottom, panel.y + 24) - 5, height=5)
        canvas.box(area, [[(ink, row)] for row in large_number(number)], ink)
    elif canvas.height > 4 and not panel:
        width = max(round(canvas.width * min(left_ms / whole_ms, 1)), len(number) + 2)
        line = canvas.body.below(canvas.body.height - 1)
        canvas.fill(line)
        canvas.centre(line, line.y, [(look, number.center(width))])


def box_clear_of(
    canvas: Canvas, area: Area, vital: Sequence[Area], lines: Sequence[Text], look: str
) -> bool:
    """Draw a box as near an area's middle as leaves all that is vital in sight, if it can be."""
    place = _clear_place(canvas.body, area.middle(*box_size(lines)), box_size(lines), tuple(vital))
    if place:
        canvas.box(place, lines, look)
    return place is not None


@lru_cache(maxsize=64)
def _clear_place(
    within: Area, best: Area, size: tuple[int, int], vital: tuple[Area, ...]
) -> Area | None:
    width, height = size
    # The nearest clear place is in line with the best one, or else against something vital.
    lefts = {best.x, *(x for spot in vital for x in (spot.x - width - 1, spot.right + 1))}
    tops = {best.y, *(y for spot in vital for y in (spot.y - height, spot.bottom))}
    lefts = {x for x in lefts | {within.x} if within.x <= x <= within.right - width}
    tops = {y for y in tops | {within.y} if within.y <= y <= within.bottom - height}
    places = [Area(x, y, width, height) for x, y in product(lefts, tops)]
    places.sort(key=lambda place: (abs(place.x - best.x) + 2 * abs(place.y - best.y), place))
    return next((place for place in places if not any(map(place.overlaps, vital))), None)


def card(
    canvas: Canvas, area: Area, vital: Sequence[Area], title: str, text: str, foot: Sequence[Text]
) -> bool:
    for width in _CARD_WIDTHS:
        lines = [[(style.HEADLINE, f" {title} ")], *wrapped("", text, width), *foot]
        if box_clear_of(canvas, area, vital, lines, style.GOLD):
            return True
    return False


def finish(
    canvas: Canvas, area: Area, vital: Sequence[Area], words: str, time_ms: int, frame: int
) -> None:
    line = [(style.STRONG, words), ("", f" in {formatting.race_time(time_ms)} s")]
    width = width_of(line)
    sparks = (_SPARKS * (width // len(_SPARKS) + 2))[frame % len(_SPARKS) :][:width]
    lines = [[(style.GOAL, sparks)], line, [(style.ROUTE, sparks[::-1])]]
    box_clear_of(canvas, area, vital, lines, style.GOLD)
