"""Teams: who is in which, and what each has scored."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from itertools import combinations
from math import sqrt
from statistics import fmean, median

from msgspec import Struct

from maze_server.match.head_starts import best_speed
from maze_server.people.seats import Seat
from maze_shared.protocol import messages as m
from maze_shared.protocol.looks import TEAMS
from maze_shared.rules.entry import Entry

_MOST_SEATS_TO_SWAP = 24  # among more, dealing them out evens the teams well enough


class TeamTotal(Struct):
    """One team's points in a match."""

    points: int = 0
    gained: int = 0  # in the last race


def fill_teams(seats: Collection[Seat], teams: int) -> None:
    """Put each seat that has no team, or one that is no more, in the smallest."""
    sizes = Counter(seat.team for seat in seats)
    for seat in seats:
        if not teams:
            seat.team = None
        elif seat.team not in range(teams):
            seat.team = min(range(teams), key=lambda team: sizes[team])
            sizes[seat.team] += 1


def shuffle(seats: Collection[Seat], teams: int, staying: Collection[Seat]) -> None:
    """Even the teams, by size and then by speed. The same seats always give the same teams."""
    known = [speed for speed in map(best_speed, seats) if speed]
    usual = median(known) if known else 1.0
    # Twice the speed is not twice the help, since the pace holds the fastest back.
    speeds = {seat: sqrt(best_speed(seat) or usual) for seat in seats}
    free = [seat for seat in seats if seat not in staying]
    free.sort(key=lambda seat: (-speeds[seat], seat.id))
    sizes = [0] * teams
    totals = [0.0] * teams

    def join(seat: Seat, team: int) -> None:
        seat.team = team
        sizes[team] += 1
        totals[team] += speeds[seat]

    for seat in seats:
        if seat in staying and seat.team is not None:
            join(seat, seat.team)
    for seat in free:
        join(seat, min(range(teams), key=lambda team: (sizes[team], totals[team])))
    for one, other in combinations(free, 2) if len(free) <= _MOST_SEATS_TO_SWAP else ():
        assert one.team is not None and other.team is not None
        gap = totals[one.team] - totals[other.team]
        moved = speeds[one] - speeds[other]
        if abs(gap - 2 * moved) < abs(gap):
            totals[one.team] -= moved
            totals[other.team] += moved
            one.team, other.team = other.team, one.team


def add_gains(totals: dict[int, TeamTotal], gains: Mapping[Entry, int]) -> None:
    """A team gains the mean of its members who stepped, with a half rounded up."""
    for team in {entry.team for entry in gains if entry.team is not None}:
        mean = fmean(gained for entry, gained in gains.items() if entry.team == team)
        total = totals.setdefault(team, TeamTotal())
        total.gained = int(mean + 0.5)
        total.points += total.gained


def team_table(totals: Mapping[int, TeamTotal], seats: Iterable[Seat]) -> list[m.TeamScore] | None:
    """The leader first. It has each team that has scored, or has someone here."""
    shown = {seat.team: TeamTotal() for seat in seats if seat.team is not None} | dict(totals)
    places: dict[int, int] = {}  # by points, so that ties share one
    rows = []
    for index, team in enumerate(sorted(shown, key=lambda team: (-shown[team].points, team)), 1):
        total = shown[team]
        place = places.setdefault(total.points, index)
        rows.append(m.TeamScore(team, TEAMS[team], total.gained, total.points, place))
    return rows or None
