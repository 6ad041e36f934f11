"""Which player each entry in a race belongs to, and whether the race is rated for it."""

from collections import Counter
from collections.abc import Iterable
from copy import copy

from maze_server.game.seats import Seat
from maze_shared.rules.entry import Entry
from maze_shared.store.details import PlayerResult


def has_rivals(seats: Iterable[Seat]) -> bool:
    """Whether there are two players in the pool of people, or in that of bots."""
    pools = Counter(seat.bot for seat in seats if seat.counted_player)
    return any(size > 1 for size in pools.values())


class Register:
    def __init__(self) -> None:
        self._seats: dict[int, Seat] = {}  # copies, which outlast the seats
        self._late: set[int] = set()
        self._kicked: set[str] = set()  # by identity

    def add(self, seat: Seat, *, late: bool) -> None:
        self._seats[seat.id] = kept = copy(seat)
        kept.member = None
        self._kicked.discard(seat.identity)
        if late:
            self._late.add(seat.id)

    def forget(self, id: int) -> None:
        del self._seats[id]
        self._late.discard(id)

    def kick(self, identity: str) -> None:
        self._kicked.add(identity)

    def player(self, id: int) -> str | None:
        return self._seats[id].counted_player

    def entries_of(self, player: str) -> list[int]:
        return [id for id, seat in self._seats.items() if seat.counted_player == player]

    def counted_seats(self) -> dict[int, Seat]:
        """Of the entries that count in a match."""
        seats = ((id, seat) for id, seat in self._seats.items() if not seat.is_extra)
        return {id: seat for id, seat in seats if seat.identity not in self._kicked}

    def why_unrated(self, entry: Entry) -> str | None:
        """Why a rated race does not count for this entry, if that is the entry's own doing."""
        seat = self._seats[entry.id]
        if seat.twin:
            return "this was your second seat"
        if not seat.player:
            return "your client named no player"
        if entry.id in self._late:
            return "you joined after the start"
        if seat.identity in self._kicked and not entry.place:
            return "you were removed"
        return None if entry.seq else "you took no step"

    def results(self, entries: Iterable[Entry], *, rated: bool) -> list[PlayerResult]:
        """Each player's first entry that stepped, so that coming back undoes nothing."""
        found: dict[str, PlayerResult] = {}
        for entry in entries:
            seat = self._seats[entry.id]
            if (player := seat.counted_player) and entry.seq and player not in found:
                found[player] = PlayerResult(
                    player,
                    seat.asked_name,
                    entry.bot,
                    entry.id,
                    entry.place,
                    entry.time_ms,
                    entry.racer.moves,
                    entry.began_ms or 0,
                    rated and not self.why_unrated(entry),
                    seat.made_up_name,
                )
        return list(found.values())
