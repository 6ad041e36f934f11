"""How fast each racer has been in this room, and the head starts that follow from that."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from statistics import median

from maze_server.people.seats import Seat
from maze_shared.mazes.course import Course
from maze_shared.modes import USUAL_MODE
from maze_shared.rules.entry import LEVEL, HeadStart, Result
from maze_shared.rules.mode import Mode

_RACES_REMEMBERED = 3  # the best of them counts, so that dawdling in one gains little
_ASSISTED_RATIO = 0.5


def note_speeds(mode: Mode, results: Iterable[Result], seats: Mapping[int, Seat]) -> None:
    """`seats` has those of the entries that count, by id."""
    for result in results:
        entry = result.entry
        seat = seats.get(entry.id)
        if not (seat and entry.seq and entry.left_ms is None and mode.speed_kinds):
            continue
        if speed := mode.speed_of(result):
            kind = mode.speed_kinds[0]
            seat.speeds[kind] = [*seat.speeds.get(kind, ()), speed][-_RACES_REMEMBERED:]
            seat.assisted = seat.assisted and not best_speed(seat)


def best_speed(seat: Seat) -> float | None:
    """In plain races. Once it has one, that sets its start, and a host cannot assist it."""
    return max(seat.speeds.get(USUAL_MODE.speed_kinds[0], ()), default=None)


class HeadStarts:
    """For one race among these seats. It also has an answer for anyone who comes late."""

    def __init__(self, mode: type[Mode], seats: Iterable[Seat], *, by_speed: bool = True) -> None:
        """Unless `by_speed`, everyone is taken to be as fast, and only a team's size counts."""
        here = [seat for seat in seats if seat.member or seat.is_run_by_server]
        self._mode = mode
        self._by_speed = by_speed
        self._fastest: dict[str, float] = {}  # of each kind of speed that anyone here has
        for kind in mode.speed_kinds:
            if speeds := [speed for seat in here for speed in seat.speeds.get(kind, ())]:
                self._fastest[kind] = max(speeds)
        measured = [ratio for ratio in map(self._measured, here) if ratio]
        self._median = median(measured) if measured else 1
        self._all_equal = all(self._ratio(seat) == 1 for seat in here)
        self._strengths: defaultdict[int | None, float] = defaultdict(float)  # of each team
        for seat in here:
            self._strengths[seat.team] += self._ratio(seat)

    def of(self, course: Course, seat: Seat) -> HeadStart:
        ratio = self._ratio(seat)
        if self._mode.sides_are_teams:
            strongest = max(self._strengths.values(), default=1)
            ratio = (self._strengths[seat.team] or strongest) / strongest
        head_start = self._mode.head_start(course, ratio)
        return head_start._replace(worth=LEVEL.worth) if self._all_equal else head_start

    def shown(self, seat: Seat) -> tuple[int | None, int | None]:
        """The percentage of the route that it will be spared, and what its gems will be worth."""
        spared, worth = self._mode.shown_head_start(self._ratio(seat))
        return spared, None if self._all_equal else worth

    def _measured(self, seat: Seat) -> float | None:
        for kind, fastest in self._fastest.items():
            if speeds := seat.speeds.get(kind):
                return min(max(speeds) / fastest, 1)
        return None

    def _ratio(self, seat: Seat) -> float:
        """Its speed, divided by that of the fastest."""
        if seat.is_run_by_server or not self._by_speed:
            return 1
        return self._measured(seat) or (_ASSISTED_RATIO if seat.assisted else self._median)
