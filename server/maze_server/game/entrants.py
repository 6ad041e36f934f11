"""Who each racer in a race really is, and whether the race is rated for it."""

from collections import Counter
from collections.abc import Iterable

from maze_server.game.seats import Seat
from maze_shared.options.race_options import RaceOptions
from maze_shared.records.details import Participant
from maze_shared.rules.race import Race


def may_be_rated(options: RaceOptions) -> bool:
    """Only on a maze that nobody can have seen before."""
    return options.seed is None and not (options.maze or options.daily or options.ghost)


def has_rivals(seats: Iterable[Seat]) -> bool:
    """Whether there are two players in the pool of people, or in that of bots."""
    return any(count > 1 for count in Counter(seat.bot for seat in seats if seat.player).values())


class Entrants:
    def __init__(self) -> None:
        self.identities: dict[int, str] = {}  # by racer id, as are the rest
        self.players: dict[int, str] = {}
        self.kicked: set[int] = set()
        self._late: set[int] = set()

    def add(self, seat: Seat, *, late: bool) -> None:
        self.identities[seat.id] = seat.identity
        if seat.player:
            self.players[seat.id] = seat.player
        if late:
            self._late.add(seat.id)

    def forget(self, id: int) -> None:
        del self.identities[id]
        self.players.pop(id, None)
        self._late.discard(id)

    def participants(self, race: Race, *, rated: bool) -> list[Participant]:
        """Each player's first try, so that leaving and coming back undoes nothing."""
        found: dict[str, Participant] = {}
        for entry in sorted((*race.left, *race.entries.values()), key=lambda entry: entry.id):
            player = self.players.get(entry.id)
            if not player or player in found or not entry.seq:
                continue
            left_out = entry.id in self._late or (entry.id in self.kicked and not entry.place)
            finish = entry.place, entry.time_ms, entry.racer.moves
            found[player] = Participant(
                player,
                entry.name,
                entry.bot,
                entry.id,
                *finish,
                entry.began_ms or 0,
                rated and not left_out,
            )
        return list(found.values())
