"""A match: several races for points."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from maze_server.game.seats import Seat
from maze_shared.protocol import messages as m
from maze_shared.protocol.limits import MAX_PLAYERS
from maze_shared.records.details import MatchRace
from maze_shared.rules.race import Race


@dataclass(slots=True)
class _Total:
    name: str
    points: int = 0
    gained: int = 0


class Match:
    def __init__(self, id: str, races: int) -> None:
        self.id, self.races = id, races
        self.counted = 0
        self._totals: dict[str, _Total] = {}  # by identity

    @property
    def over(self) -> bool:
        return self.counted >= self.races

    def score(self, race: Race, identities: Mapping[int, str]) -> MatchRace | None:
        """Add a race that has ended, unless nobody finished it."""
        for total in self._totals.values():
            total.gained = 0
        if race.won_ms is None:
            return None
        last = len(identities) + 1
        # Someone who left and came back is one rival, not two.
        entries = sorted((*race.left, *race.entries.values()), key=lambda e: -(e.place or last))
        places = {identities[e.id]: e.place or last for e in entries if e.seq}
        in_order = sorted(places.values())
        for entry in entries:
            self._totals.setdefault(identities[entry.id], _Total(entry.name)).name = entry.name
        for identity, place in places.items():
            if place != last:
                total = self._totals[identity]
                total.gained = 1 + len(in_order) - bisect_right(in_order, place)
                total.points += total.gained
        self.counted += 1
        return MatchRace(self.id, self.counted, self.races)

    def table(self, seats: Iterable[Seat], most: int = MAX_PLAYERS) -> list[m.Score]:
        seated = {seat.identity: seat for seat in seats}
        rows: list[m.Score] = []
        best_first = sorted(self._totals.items(), key=lambda item: -item[1].points)
        for identity, total in best_first[:most]:
            tied = rows and rows[-1].points == total.points
            row = m.Score(
                total.name, total.points, total.gained, rows[-1].place if tied else len(rows) + 1
            )
            if seat := seated.get(identity):
                row.id, row.name = seat.id, seat.name
            rows.append(row)
        return rows
