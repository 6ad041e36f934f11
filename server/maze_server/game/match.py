"""A match: several races for points."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from maze_server.game.awards import Feats, awards, note_feats
from maze_server.game.outcome import Showing
from maze_server.game.seats import Seat
from maze_shared.protocol import messages as m
from maze_shared.protocol.limits import MAX_PLAYERS
from maze_shared.store.details import MatchEnd
from maze_shared.store.seasons import places_by_points


@dataclass(slots=True)
class Total:
    seat: Seat  # as it was in its latest race
    points: int = 0
    gained: int = 0
    feats: Feats = field(default_factory=Feats)


class Match:
    def __init__(self, id: str, races: int, *, is_party: bool = False) -> None:
        self.id, self.races, self.is_party = id, races, is_party
        self.counted = 0
        self.totals: dict[str, Total] = {}  # by `Seat.identity`
        self.for_season = True  # until it has a race that is not
        self.season_points: Mapping[str, int] = {}  # by player, once the store has its end
        self._ended = False

    @property
    def over(self) -> bool:
        return self.counted >= self.races

    @property
    def is_at_finale(self) -> bool:
        return self.is_party and self.counted == self.races - 1

    def set_length(self, races: int, *, racing: bool) -> None:
        """The races that have been run still count, and so will one that is under way."""
        self.races = max(races, self.counted + racing)

    def points(self, seat: Seat) -> int | None:
        total = self.totals.get(seat.identity)
        return total.points if total else None

    def admit(self, seat: Seat) -> None:
        """A latecomer to a party enters on the last-placed total."""
        if self.is_party and self.totals and seat.identity not in self.totals:
            stepped = (total.points for total in self.totals.values() if total.feats.places)
            self.totals[seat.identity] = Total(seat, min(stepped, default=0))

    def remove(self, identity: str) -> None:
        self.totals.pop(identity, None)

    def rename(self, old: str, new: str) -> None:
        if old in self.totals:
            self.totals[new] = self.totals.pop(old)

    def skip_race(self) -> None:
        for total in self.totals.values():
            total.gained = 0

    def score(
        self, showings: Sequence[Showing], seats: Mapping[int, Seat], guides: Iterable[int]
    ) -> dict[int, int]:
        """Add a race, and return each entry's points. Only entries that are in `seats` count.

        `guides` has the entries whose lantern led someone home.
        """
        self.skip_race()
        rivals: dict[str, Showing] = {}
        # Someone who left and came back is one rival, with the better of the two entries.
        for showing in sorted(showings, key=lambda each: (not each.entry.seq, each.rank)):
            if seat := seats.get(showing.entry.id):
                rivals.setdefault(seat.identity, showing)
                self.totals.setdefault(seat.identity, Total(seat)).seat = seat
        totals = {showing.entry.id: self.totals[who] for who, showing in rivals.items()}
        ranks = sorted(showing.rank for showing in rivals.values() if showing.entry.seq)
        for entry, rank, *_ in rivals.values():
            if entry.seq:
                beaten = len(ranks) - bisect_right(ranks, rank)
                totals[entry.id].gained = (1 + beaten) * (2 if self.is_at_finale else 1)
        for total in filter(None, map(totals.get, guides)):
            total.gained += 1
            total.feats.sums.update(lanterns=1)
        for total in totals.values():
            total.points += total.gained
        note_feats(showings, {id: total.feats for id, total in totals.items()})
        self.counted += 1
        return {id: total.gained for id, total in totals.items()}

    def take_end(self, date: str) -> MatchEnd | None:
        """What the month's table needs of a match that is over. It is given only once."""
        if self._ended or not (self.over and self.for_season):
            return None
        self._ended = True
        points = {
            player: total.points
            for total in self.totals.values()
            if (player := total.seat.counted_player) and total.feats.places and not total.seat.bot
        }
        return MatchEnd(self.id, date, places_by_points(points)) if len(points) > 1 else None

    def placings(self, seats: Iterable[Seat]) -> list[tuple[int, str, Seat | None]]:
        """Each place, identity and present seat. It leaves out anyone gone with no points."""
        seated = {seat.identity: seat for seat in seats}
        found: list[tuple[int, str, Seat | None]] = []
        place, points_before = 0, None
        for identity, total in sorted(self.totals.items(), key=lambda item: -item[1].points):
            if identity in seated or total.points:
                place = place if total.points == points_before else len(found) + 1
                points_before = total.points
                found.append((place, identity, seated.get(identity)))
        return found

    def table(self, seats: Iterable[Seat], race: int, most: int = MAX_PLAYERS) -> m.MatchTable:
        placings, totals = self.placings(seats)[:most], self.totals
        people = {who: totals[who].feats for _, who, _ in placings if not totals[who].seat.bot}
        given = awards(people) if self.over else {}
        rows = []
        for place, identity, present in placings:
            total = totals[identity]
            seat, id = present or total.seat, present.id if present else None
            figures = total.points, total.gained, place, id, seat.colour, seat.character
            added = self.season_points.get(seat.counted_player or "")
            rows.append(m.Score(seat.name, *figures, given.get(identity), added))
        return m.MatchTable(race, self.races, rows)
