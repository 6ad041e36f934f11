"""Who leads, as one line or as a panel of progress bars."""

from collections.abc import Iterator

from maze_client.core.ranking import Rank
from maze_client.core.state import State
from maze_client.terminal.drawing import style
from maze_client.terminal.drawing.canvas import Area, Canvas, Text, width_of
from maze_shared import formatting
from maze_shared.names import clip, columns
from maze_shared.protocol.messages import Player


def colour(state: State, id: int) -> str:
    if not (player := state.players.get(id)):
        return style.FAINT
    return (
        style.GHOST if player.ghost else style.racer(id if player.colour is None else player.colour)
    )


def letter(state: State, player: Player) -> str:
    if player.id == state.id:
        return "@"
    return "&" if player.ghost else next((c for c in player.name if c.isalnum()), "?").upper()[0]


def label(state: State, player: Player, width: int, *, chosen: bool = False) -> Text:
    """A name and what is special about its racer, in `width` columns or fewer."""
    notes = {
        " away": not player.connected,
        " unrated": player.twin and player.id == state.id,
        " idle": player.idle,
        " hunts": player.minotaur and state.racing and not player.bot,
        # Beside a race's results, these two would pass for that race's.
        f" +{player.head_start}%": player.head_start and (state.racing or not state.race),
        f" ×{player.worth}": player.worth and (state.racing or not state.race),
        " bot": player.bot and not player.ghost,
    }
    notes[" host"] = player.host and len(state.players) > 1 and not state.racing
    note = next((note for note, holds in notes.items() if holds), "")
    name, room = player.name, width - len(note)
    if columns(name) > room:
        name = clip(name, room - 1) + ("…" if room > 0 else "")
    return [(colour(state, player.id) + (" reverse" if chosen else ""), name), (style.FAINT, note)]


def padded(text: Text, width: int) -> Text:
    return [*text, ("", " " * (width - width_of(text)))]


def _figure(rank: Rank) -> str:
    if rank.player.time_ms is not None:
        return formatting.race_time(rank.player.time_ms)
    if rank.player.score is not None:
        return f"◆{rank.player.score}"
    gems = "" if rank.gems is None else f"◆{rank.gems} "
    return (
        gems + ("" if rank.progress is None else f"{int(rank.progress * 100 + 1e-9)}%")
    ).rstrip()


def draw_line(canvas: Canvas, y: int, state: State, ranks: list[Rank], chosen: int | None) -> None:
    text: list[tuple[str, str]] = []
    for rank in _with_own(ranks, chosen or state.id, max(canvas.width // 13, 1)):
        text.append((style.FAINT, f" {rank.place or '–'} "))
        text += label(state, rank.player, 21, chosen=rank.player.id == chosen)
        text.append(("", f" {_figure(rank):<3} "))
    canvas.write(0, y, text)


def draw_panel(
    canvas: Canvas, area: Area, state: State, ranks: list[Rank], chosen: int | None
) -> None:
    roomy = 2 * len(ranks) <= area.height

    def lines() -> Iterator[Text]:
        for rank in _with_own(ranks, chosen or state.id, area.height):
            place, figure = f"{rank.place or '–':>2} ", _figure(rank)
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
    if (progress := rank.progress) is None:
        return []
    done = round(progress * width)
    return [(colour(state, rank.player.id), "━" * done), (style.FAINT, "─" * (width - done))]


def _with_own(ranks: list[Rank], id: int | None, most: int) -> list[Rank]:
    """The leaders, with one racer in the last place shown if it would be left out."""
    own = [rank for rank in ranks[max(most, 0) :] if rank.player.id == id]
    return ranks[: max(most - len(own), 0)] + own


def ready_mark(player: Player | None) -> tuple[str, str]:
    return (style.YOU, "✓ ") if player and player.ready else (style.FAINT, "– ")
