"""A match: several races for points. Its members are those who have stepped in it."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct, field

from maze_server.match.awards import Doings, awards, note_doings
from maze_server.match.teams import TeamTotal, add_gains
from maze_server.people.seats import Seat, Seats
from maze_server.race.extra import Bonus
from maze_shared.protocol import messages as m
from maze_shared.protocol.limits import MAX_PLAYERS
from maze_shared.rules.entry import Result
from maze_shared.rules.mode import Mode
from maze_shared.store.details import MatchEnd
from maze_shared.store.seasons import places_by_points


class Scoring(NamedTuple):
    """How a programme's matches differ from plain ones."""

    last_race_times: int = 1  # how many times its points count
    latecomers_catch_up: bool = False  # whether they enter on last place's total


PLAIN_SCORING = Scoring()


class Total(Struct):
    """One member's part in a match."""

    points: int = 0
    gained: int = 0  # in the last race
    bonus: int = 0  # the part of that which was not for its place
    doings: Doings = field(default_factory=Doings)


class KeptMatch(Struct):
    """A match as it outlasts the server."""

    id: str
    races: int
    scoring: Scoring
    counted: int
    for_month: bool
    totals: list[tuple[int, Total]]  # each with the id of its seat
    teams: dict[int, TeamTotal] = field(default_factory=dict)


class Match:
    """The points of one match."""

    def __init__(self, id: str, races: int, scoring: Scoring = PLAIN_SCORING) -> None:
        self.id = id
        self.races = races
        self.scoring = scoring
        self.counted = 0
        self.totals: dict[Seat, Total] = {}
        self.teams: dict[int, TeamTotal] = {}
        self.for_month = True  # until it has a race that is not
        self.season_points: Mapping[str, int] = {}  # by player, once the store has its end
        self._end_taken = False

    @classmethod
    def restored(cls, kept: KeptMatch, seats: Mapping[int, Seat]) -> "Match":
        match = cls(kept.id, kept.races, kept.scoring)
        match.counted = kept.counted
        match.for_month = kept.for_month
        match.teams = kept.teams
        match.totals = {seats[id]: total for id, total in kept.totals}
        return match

    def keep(self) -> KeptMatch:
        totals = [(seat.id, total) for seat, total in self.totals.items()]
        return KeptMatch(
            self.id, self.races, self.scoring, self.counted, self.for_month, totals, self.teams
        )

    @property
    def over(self) -> bool:
        return self.counted >= self.races

    @property
    def is_at_last_race(self) -> bool:
        return self.counted == self.races - 1

    def entry_points(self) -> int | None:
        """What someone who has yet to step would start with, if anything."""
        if not (self.scoring.latecomers_catch_up and self.totals):
            return None
        return min(total.points for total in self.totals.values())

    def skip_race(self) -> None:
        for total in self.totals.values():
            total.gained = 0
            total.bonus = 0
        for team in self.teams.values():
            team.gained = 0

    def score(
        self,
        mode: Mode,
        results: Sequence[Result],
        seats: Mapping[int, Seat],
        bonuses: Iterable[Bonus],
    ) -> dict[int, int]:
        """Add a race, and return each entry's points. Only entries that are in `seats` count."""
        self.skip_race()
        entry_points = self.entry_points() or 0
        # Someone who left and came back is one rival, with the better of the two entries.
        rivals: dict[Seat, Result] = {}
        for result in results:
            if result.entry.seq and (seat := seats.get(result.entry.id)):
                rivals.setdefault(seat, result)
        ranks = [result.rank for result in rivals.values()]
        times = self.scoring.last_race_times if self.is_at_last_race else 1
        totals: dict[int, Total] = {}  # by entry id
        for seat, result in rivals.items():
            total = totals[result.entry.id] = self.totals.setdefault(seat, Total(entry_points))
            beaten = len(ranks) - bisect_right(ranks, result.rank)
            total.gained = (1 + beaten) * times
        for id, feat in bonuses:
            if id in totals:
                totals[id].gained += 1
                totals[id].bonus += 1
                totals[id].doings.add({feat: 1})
        for total in totals.values():
            total.points += total.gained
        add_gains(
            self.teams, {each.entry: totals[each.entry.id].gained for each in rivals.values()}
        )
        note_doings(mode, results, {id: total.doings for id, total in totals.items()})
        self.counted += 1
        return dict.fromkeys(seats, 0) | {id: total.gained for id, total in totals.items()}

    def take_end(self, date: str) -> MatchEnd | None:
        """What the month's table needs of a match that is over. It is given only once."""
        if self._end_taken or not (self.over and self.for_month):
            return None
        self._end_taken = True
        points = {
            seat.counted_player: total.points
            for seat, total in self.totals.items()
            if seat.counted_player and not seat.bot
        }
        return MatchEnd(self.id, date, places_by_points(points)) if len(points) > 1 else None

    def in_order(self) -> list[Seat]:
        """The members, with the leader first."""
        return sorted(self.totals, key=lambda seat: (-self.totals[seat].points, seat.id))

    def table(self, seats: Seats, race: int, most: int = MAX_PLAYERS) -> m.MatchTable:
        members = self.in_order()[:most]
        people = {seat: self.totals[seat].doings for seat in members if not seat.bot}
        given = awards(people) if self.over else {}
        places: dict[int, int] = {}  # by points, so that ties share one
        rows = []
        for index, seat in enumerate(members, 1):
            total = self.totals[seat]
            rows.append(
                m.Score(
                    name=seat.name,
                    points=total.points,
                    gained=total.gained,
                    place=places.setdefault(total.points, index),
                    id=seat.id if seat in seats else None,
                    left_id=None if seat in seats else seat.id,
                    colour=seat.colour,
                    character=seat.character,
                    award=given.get(seat),
                    season_points=self.season_points.get(seat.counted_player or ""),
                    bonus=total.bonus or None,
                    team=seat.team,
                )
            )
        return m.MatchTable(race, self.races, rows)
