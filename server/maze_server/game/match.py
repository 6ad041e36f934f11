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
        self._totals: dict[str, _Total] = {}  # by `Seat.identity`

    @property
    def over(self) -> bool:
        return self.counted >= self.races

    def set_length(self, races: int, *, racing: bool) -> None:
        """The races that have been run still count, and so will one that is under way."""
        self.races = max(races, self.counted + racing)

    def points(self, seat: Seat) -> int | None:
        total = self._totals.get(seat.identity)
        return total.points if total else None

    def remove(self, identity: str) -> None:
        self._totals.pop(identity, None)

    def score(self, race: Race, identities: Mapping[int, str]) -> MatchRace | None:
        """Add a race that has ended, unless nobody won it. Only entries with an identity count."""
        for total in self._totals.values():
            total.gained = 0
        if race.mode.won_ms is None:
            return None
        entries = [entry for entry in race.everyone() if entry.id in identities]
        for entry in entries:
            self._totals.setdefault(identities[entry.id], _Total(entry.name)).name = entry.name
        # Someone who left and came back is one rival, with the better of the two entries.
        worst_first = sorted(entries, key=race.mode.rank, reverse=True)
        rivals = {identities[entry.id]: entry for entry in worst_first if entry.seq}
        ranks = sorted(map(race.mode.rank, rivals.values()))
        for identity, entry in rivals.items():
            if entry.place:
                total = self._totals[identity]
                total.gained = 1 + len(ranks) - bisect_right(ranks, race.mode.rank(entry))
                total.points += total.gained
        self.counted += 1
        return MatchRace(self.id, self.counted, self.races)

    def table(self, seats: Iterable[Seat], race: int, most: int = MAX_PLAYERS) -> m.MatchTable:
        """It leaves out anyone who has gone with no points."""
        seated = {seat.identity: seat for seat in seats}
        rows: list[m.Score] = []
        for identity, total in sorted(self._totals.items(), key=lambda item: -item[1].points):
            seat = seated.get(identity)
            if len(rows) < most and (seat or total.points):
                place = (
                    rows[-1].place if rows and rows[-1].points == total.points else len(rows) + 1
                )
                name, id = (seat.name, seat.id) if seat else (total.name, None)
                rows.append(m.Score(name, total.points, total.gained, place, id))
        return m.MatchTable(race, self.races, rows)
