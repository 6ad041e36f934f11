"""What the store is told of a race, and what it answers."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from typing import NamedTuple

from maze_server.people.audience import Event
from maze_server.people.seats import Seat
from maze_server.race.plan import Plan
from maze_shared.protocol.messages import Best, Standing
from maze_shared.rules.entry import Entry
from maze_shared.rules.race import Race
from maze_shared.store.details import MatchRace, PlayerResult, Rating, WhoRaced


class Saved(NamedTuple):
    """The store's answer. It is empty if the store did not answer in time."""

    replay: str | None = None
    best: Best | None = None  # in a solo game, the best time on the course
    previous_best_ms: int | None = None  # in a solo game, the best under the racer's name
    ratings: Mapping[str, Rating] = {}  # this and the rest are by player
    previous_bests: Mapping[str, int] = {}
    first_tries: Set[str] | None = None  # those for whom this daily race counts
    season_points: Mapping[str, int] = {}  # what the end of a match has added


class RaceEnded(Event):
    """Store the race, then answer with `Room.race_saved`."""

    race: Race
    plan: Plan
    who_raced: WhoRaced
    standings: Sequence[Standing] = ()
    match: MatchRace | None = None
    worth_saving: bool = True


class SavePlayers(Event):
    """Store what players have done apart from a race's end, and pass the answer to `done`."""

    who_raced: WhoRaced
    done: Callable[[Saved, int], None] | None = None


def has_rivals(seats: Iterable[Seat]) -> bool:
    """Whether there are two players in the pool of people, or in that of bots."""
    pools = Counter(seat.bot for seat in seats if seat.counted_player)
    return any(size > 1 for size in pools.values())


class Lineup:
    """Whose seat each entry in a race belongs to, and whether the race is rated for it."""

    def __init__(self) -> None:
        self.seats: dict[int, Seat] = {}  # by the entry's id
        self.kicked: set[Seat] = set()

    def player(self, entry: Entry) -> str | None:
        seat = self.seats.get(entry.id)
        return seat.counted_player if seat else None

    def counted_seats(self) -> dict[int, Seat]:
        """Of the entries that count in a match."""
        return {id: seat for id, seat in self.seats.items() if seat not in self.kicked}

    def why_unrated(self, entry: Entry) -> str | None:
        """Why a rated race does not count for this entry, if that is the entry's own doing."""
        seat = self.seats.get(entry.id)
        if seat and seat.twin:
            return "this was your second seat"
        if not (seat and seat.player):
            return "your client named no player"
        if entry.joined_ms > 0:
            return "you joined after the start"
        if seat in self.kicked and not entry.place:
            return "you were removed"
        return None if entry.seq else "you took no step"

    def player_results(self, entries: Iterable[Entry], *, rated: bool) -> list[PlayerResult]:
        """Each player's first entry that stepped, so that coming back undoes nothing."""
        found: dict[str, PlayerResult] = {}
        for entry in entries:
            player = self.player(entry)
            if not (player and entry.seq) or player in found:
                continue
            seat = self.seats[entry.id]
            found[player] = PlayerResult(
                player=player,
                name=seat.asked_name,
                bot=entry.bot,
                racer=entry.id,
                place=entry.place,
                time_ms=entry.time_ms,
                moves=entry.racer.moves,
                began_ms=entry.began_ms or 0,
                rated=rated and not self.why_unrated(entry),
                made_up_name=seat.made_up_name,
            )
        return list(found.values())
