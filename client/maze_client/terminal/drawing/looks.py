"""How each racer looks: its colour, its mark, and its name with what is special about it."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from string import ascii_uppercase, digits

from maze_client.core.state import State
from maze_client.terminal.drawing import style
from maze_client.terminal.drawing.canvas import Text, padded, shortened
from maze_shared.names import columns
from maze_shared.protocol.looks import TEAM_MARKS, TEAMS
from maze_shared.protocol.messages import Player

MARK_COLUMNS = 2
_SHORTEST_NAME = 5  # columns. A note gives way before a name is cut to less


def colour_number(colour: int | None, team: int | None, id: int = 0) -> int:
    """A team's colour wins over a racer's own."""
    if team is not None:
        return style.TEAM_COLOURS[team]
    return id % len(style.RACERS) if colour is None else colour


def team_label(team: int) -> Text:
    colour = style.TEAM_COLOURS[team]
    return [
        (style.SOLID_RACERS[colour], f"{TEAM_MARKS[team]} "),
        (style.RACERS[colour], f" {TEAMS[team]}"),
    ]


def _possible_marks(name: str, width: int) -> Iterator[str]:
    letters = [letter.upper()[0] for letter in name if letter.isalnum()] or ["?"]
    first = letters[0]
    if width == 1 or columns(first) > 1:
        yield from letters
        yield from ascii_uppercase + digits
    else:
        yield from (first + letter.lower()[0] for letter in letters[1:] or " ")
        yield from (first + digit for digit in digits)


@lru_cache(maxsize=64)
def _marks(names: tuple[tuple[int, str], ...], width: int) -> dict[int, str]:
    """A different mark for each id, as far as they go round. Whoever came first chooses first."""
    marks: dict[int, str] = {}
    taken: set[str] = set()
    for id, name in sorted(names):
        fitting = [mark for mark in _possible_marks(name, width) if columns(mark) <= width]
        marks[id] = next((mark for mark in fitting if mark not in taken), fitting[0])
        taken.add(marks[id])
    return marks


class Looks:
    """The racers of one frame."""

    def __init__(self, state: State) -> None:
        self._state = state

    @cached_property
    def _names(self) -> tuple[tuple[int, str], ...]:
        return tuple((id, player.name) for id, player in self._state.players.items())

    @cached_property
    def _letters(self) -> dict[int, str]:
        return _marks(self._names, 1)

    @cached_property
    def _pairs(self) -> dict[int, str]:
        return _marks(self._names, MARK_COLUMNS)

    def number(self, id: int) -> int:
        player = self._state.players.get(id)
        return colour_number(player.colour, player.team, id) if player else colour_number(id, None)

    def colour(self, id: int | None) -> str:
        """For text."""
        if not (player := self._state.players.get(id or -1)):
            return style.FAINT
        return style.GHOST if player.ghost else style.RACERS[self.number(player.id)]

    def solid(self, player: Player) -> str:
        if player.ghost or not player.connected:
            return style.SOLID_FAINT
        if player.minotaur and self._state.racing:
            return style.ALARM
        return style.SOLID_RACERS[colour_number(player.colour, player.team, player.id)]

    def mark(self, player: Player, width: int = MARK_COLUMNS) -> str:
        """Glyphs that tell it from the others, and its team from theirs, with no colour."""
        is_own = player.id == self._state.id
        if player.minotaur and self._state.racing:
            return "@{" if is_own else "}{"
        if player.ghost:
            return "&"
        if width >= MARK_COLUMNS and player.team is not None:
            return TEAM_MARKS[player.team] + self.mark(player, min(width - 1, MARK_COLUMNS))[:1]
        if is_own:
            return "@"
        return (self._pairs if width >= MARK_COLUMNS else self._letters).get(player.id, "")

    def badge(self, player: Player) -> Text:
        look = self.solid(player)
        return padded([(look, self.mark(player))], MARK_COLUMNS, look)

    def label(self, player: Player, width: int, *, chosen: bool = False) -> Text:
        """Its mark, its name and what is special about it, in `width` columns or fewer."""
        room = width - MARK_COLUMNS - 1
        note = self._note(player)
        if room - len(note) < min(columns(player.name), _SHORTEST_NAME):
            note = ""
        look = style.CHOSEN if chosen else self.colour(player.id)
        name = shortened(player.name, room - len(note))
        return [*self.badge(player), ("", " "), (look, name), (style.FAINT, note)]

    def _note(self, player: Player) -> str:
        state = self._state
        # Beside a race's results, a head start for the next would pass for that race's.
        shows_help = state.racing or not state.race
        if not player.connected:
            return " away"
        if player.twin and player.id == state.id:
            return " unrated"
        if player.for_fun:
            return " for fun"
        if player.idle:
            return " idle"
        if player.minotaur and state.racing:
            return " hunts"
        if player.head_start and shows_help:
            return f" +{player.head_start}%"
        if player.worth and shows_help:
            return f" ×{player.worth}"
        if player.bot and not player.ghost:
            return " bot"
        people = (other for other in state.players.values() if not other.bot and not other.ghost)
        is_host = player.host and not state.racing and any(each.id != player.id for each in people)
        return " host" if is_host else ""
