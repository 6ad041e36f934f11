"""Who leads, as one line or as a panel of progress bars."""

from collections.abc import Iterator
from typing import NamedTuple

from maze_client import words
from maze_client.state import State
from maze_client.ui import style
from maze_client.ui.canvas import Area, Canvas, Text
from maze_shared.names import clip, columns
from maze_shared.protocol.messages import Player

_UNKNOWN = 2**62


class Rank(NamedTuple):
    player: Player
    place: int | None  # as things stand, unless fog hides that
    tile: int | None


def ranking(state: State) -> list[Rank]:
    """Finishers first, then the others by the distance that they have left."""
    track = state.track
    assert track
    rows = []
    for id, player in state.players.items():
        tile = track.me.racer.tile if id == state.id and track.me else track.tiles.get(id)
        left = track.survey.distance(tile) if track.survey and tile is not None else None
        rows.append((player.place or _UNKNOWN, _UNKNOWN if left is None else left, id, tile))
    rows.sort()
    ranks: list[Rank] = []
    for index, (finished, left, id, tile) in enumerate(rows):
        tied = index and rows[index - 1][:2] == (finished, left)
        place = ranks[-1].place if tied else index + 1
        if finished != _UNKNOWN or left == _UNKNOWN:
            place = state.players[id].place
        ranks.append(Rank(state.players[id], place, tile))
    return ranks


def colour(state: State, id: int) -> str:
    return style.YOU if id == state.id else style.peer(id)


def label(state: State, player: Player, width: int, *, chosen: bool = False) -> Text:
    """A name and what is special about its racer, in `width` columns or fewer."""
    note = " away" if not player.connected else " bot" if player.bot else ""
    name, room = player.name, width - len(note)
    if columns(name) > room:
        name = clip(name, room - 1) + "…" * (room > 0)
    return [(colour(state, player.id) + " reverse" * chosen, name), (style.FAINT, note)]


def padded(text: Text, width: int) -> Text:
    return [*text, ("", " " * (width - sum(columns(piece) for _, piece in text)))]


def _progress(state: State, rank: Rank) -> float | None:
    survey = state.track and state.track.survey
    if rank.player.place:
        return 1
    return survey.progress(rank.tile) if survey and rank.tile is not None else None


def _figure(state: State, rank: Rank) -> str:
    if rank.player.time_ms is not None:
        return words.race_time(rank.player.time_ms)
    progress = _progress(state, rank)
    return "" if progress is None else f"{int(progress * 100)}%"


def draw_line(canvas: Canvas, y: int, state: State, ranks: list[Rank], chosen: int | None) -> None:
    text: list[tuple[str, str]] = []
    for rank in _with_own(ranks, chosen or state.id, max(canvas.width // 13, 1)):
        text.append((style.FAINT, f" {rank.place or '–'} "))
        text += label(state, rank.player, 21, chosen=rank.player.id == chosen)
        text.append(("", f" {_figure(state, rank):<3} "))
    canvas.write(0, y, text)


def draw_panel(
    canvas: Canvas, area: Area, state: State, ranks: list[Rank], chosen: int | None
) -> None:
    roomy = 2 * len(ranks) <= area.height

    def lines() -> Iterator[Text]:
        for rank in _with_own(ranks, chosen or state.id, area.height):
            place, figure = f"{rank.place or '–':>2} ", _figure(state, rank)
            room = area.width - len(place) - len(figure) - 1
            inline = 0 if roomy else max(area.width - 26, 0)
            name = label(state, rank.player, room - inline, chosen=rank.player.id == chosen)
            if inline:
                name = [*padded(name, 15), ("", " "), *_bar(state, rank, inline)]
            yield [(style.FAINT, place), *padded(name, room + 1), ("", figure)]
            if roomy:
                yield [("", "   "), *_bar(state, rank, area.width - 3)]

    canvas.lines(area, lines())


def _bar(state: State, rank: Rank, width: int) -> Text:
    if (progress := _progress(state, rank)) is None:
        return []
    done = round(progress * width)
    return [(colour(state, rank.player.id), "━" * done), (style.FAINT, "─" * (width - done))]


def _with_own(ranks: list[Rank], id: int | None, most: int) -> list[Rank]:
    """The leaders, with one racer in the last place shown if it would be left out."""
    own = [rank for rank in ranks[max(most, 0) :] if rank.player.id == id]
    return ranks[: max(most - len(own), 0)] + own
