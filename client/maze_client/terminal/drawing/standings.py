"""Who leads: as lines under the maze, as a panel beside it, or as lanes in its place."""

from collections.abc import Iterator

from maze_client.core.ranking import Rank
from maze_client.core.state import State
from maze_client.terminal.drawing import style
from maze_client.terminal.drawing.canvas import Area, Canvas, Text, padded, shortened, width_of
from maze_client.terminal.drawing.looks import Looks
from maze_shared import formatting

_LONGEST_LABEL = 26  # columns
_LANE_LABEL = 24
_FIGURE = 8
_TALLEST_LANE = 5


class Standings:
    """`chosen` is the racer that is being followed."""

    def __init__(self, state: State, looks: Looks, ranks: list[Rank], chosen: int | None) -> None:
        self._looks = looks
        self._ranks = ranks
        self._chosen = chosen
        self._always_shown = chosen or state.id
        self._together = bool(state.race and state.race.together)

    def draw_lines(self, canvas: Canvas, area: Area) -> None:
        """As many whole racers as fit, and then how many more there are."""
        room = area.height * area.width
        items = {}
        for rank in sorted(self._ranks, key=lambda rank: rank.player.id != self._always_shown):
            items[rank.player.id] = self._item(rank)
            if (room := room - width_of(items[rank.player.id])) < 0:
                break
        while True:
            shown = [items[rank.player.id] for rank in self._ranks if rank.player.id in items]
            if left_out := len(self._ranks) - len(shown):
                shown.append([(style.FAINT, f" +{left_out} more")])
            lines = _flow(shown, area.width)
            if len(lines) <= area.height or len(items) <= 1:
                break
            items.popitem()
        for y, line in zip(range(area.y, area.bottom), lines, strict=False):
            canvas.centre(area, y, line)

    def draw_panel(self, canvas: Canvas, area: Area) -> None:
        canvas.lines(area, self._panel_lines(area))

    def draw_lanes(self, canvas: Canvas, area: Area) -> None:
        """They fill the area. Racers keep their lanes while all fit, so that the eye can follow."""
        ranks = self._leaders(area.height)
        if len(ranks) == len(self._ranks):
            ranks.sort(key=lambda rank: rank.player.id)
        pitch = min(area.height // max(len(ranks), 1), _TALLEST_LANE)
        thickness = max(pitch - 1, 1)
        top = area.y + (area.height - pitch * len(ranks) + pitch - thickness) // 2
        label_width = min(_LANE_LABEL, area.width // 3)
        length = area.width - label_width - _FIGURE - 7
        for index, rank in enumerate(ranks):
            lane = Area(area.x + label_width + 4, top + index * pitch, length, thickness)
            y = lane.y + (thickness - 1) // 2
            done = max(round((rank.progress or 0) * length), 2)
            canvas.fill(lane, style.UNSEEN, "░")
            canvas.fill(lane._replace(width=done), self._looks.solid(rank.player))
            canvas.fill(Area(lane.right, lane.y, 2, thickness), style.SOLID_GOAL)
            canvas.write(lane.right, y, [(style.SOLID_GOAL, "*")])
            canvas.write(lane.x + done - 2, y, self._looks.badge(rank.player))
            canvas.write(area.x, y, [self._place(rank), *self._label(rank, label_width)])
            canvas.write(lane.right + 3, y, [(style.STRONG, self._figure(rank))])

    def _panel_lines(self, area: Area) -> Iterator[Text]:
        has_bars = 2 * len(self._ranks) <= area.height
        for rank in self._leaders(area.height):
            figure = self._figure(rank)
            room = area.width - len(figure) - 3
            yield [self._place(rank), *padded(self._label(rank, room - 1), room), ("", figure)]
            if has_bars and rank.player.out:
                yield [(style.URGENT, f"   {shortened(rank.player.out, area.width - 3)}")]
            elif has_bars:
                yield [("", "   "), *self._bar(rank, area.width - 3)]

    def _leaders(self, most: int) -> list[Rank]:
        """With this racer in the last place shown, if it would be left out."""
        most = max(most, 0)
        own = [rank for rank in self._ranks[most:] if rank.player.id == self._always_shown]
        return self._ranks[: max(most - len(own), 0)] + own

    def _item(self, rank: Rank) -> Text:
        place = f" {rank.place} " if rank.place else " "
        figure = f" {self._figure(rank):<3} "
        return [(style.FAINT, place), *self._label(rank, _LONGEST_LABEL), ("", figure)]

    def _place(self, rank: Rank) -> tuple[str, str]:
        return style.FAINT, f"{rank.place or '':>2} "

    def _label(self, rank: Rank, width: int) -> Text:
        return self._looks.label(rank.player, width, chosen=rank.player.id == self._chosen)

    def _figure(self, rank: Rank) -> str:
        player = rank.player
        if player.out:
            return "out"
        if self._together:
            return "" if player.took is None else f"◆{player.took}"
        if player.time_ms is not None:
            return formatting.race_time(player.time_ms)
        if player.score is not None:
            return f"◆{player.score}"
        gems = "" if rank.gems is None else f"◆{rank.gems} "
        percent = "" if rank.progress is None else f"{int(round(100 * rank.progress, 6))}%"
        return (gems + percent).rstrip()

    def _bar(self, rank: Rank, width: int) -> Text:
        if rank.progress is None:
            return []
        done = round(rank.progress * width)
        return [
            (self._looks.colour(rank.player.id), "━" * done),
            (style.FAINT, "─" * (width - done)),
        ]


def _flow(items: list[Text], width: int) -> list[Text]:
    """Lines on which no item is cut in two."""
    lines: list[list[tuple[str, str]]] = []
    room = 0
    for item in items:
        needed = width_of(item)
        if needed > room:
            lines.append([])
            room = width
        lines[-1] += item
        room -= needed
    return list(lines)
