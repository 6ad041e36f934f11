"""How fast each racer has been in this room, and the head starts that follow from that."""

from collections import deque
from collections.abc import Iterable, Mapping
from statistics import median

from maze_server.game.outcome import Showing
from maze_server.game.seats import Seat
from maze_shared.protocol.limits import MAX_PLAYERS
from maze_shared.rules.head_starts import (
    ASSISTED_RATIO,
    share_of_route,
    worth_of_gem,
)

_RACES_REMEMBERED = 3  # the best of them counts, so that dawdling in one gains little
_LEAST_GAINED = 0.5  # tiles or gems, so that no speed is zero


class Speeds:
    """Racers are named by `Seat.identity`."""

    def __init__(self) -> None:
        self.in_races: dict[str, deque[float]] = {}  # tiles of the best route a second
        self.in_rushes: dict[str, deque[float]] = {}  # gems a second
        self.assisted: set[str] = set()

    def note(self, showings: Iterable[Showing], seats: Mapping[int, Seat]) -> None:
        for entry, _, route, left, seconds in showings:
            if entry.seq and entry.left_ms is None and not entry.minotaur and entry.id in seats:
                is_race, identity = entry.score is None, seats[entry.id].identity
                known = self.in_races if is_race else self.in_rushes
                gained = max(route - left if is_race else entry.gems_taken, _LEAST_GAINED)
                known[identity] = known.pop(identity, deque(maxlen=_RACES_REMEMBERED))
                known[identity].append(gained / seconds)
                if len(known) > 2 * MAX_PLAYERS:
                    del known[next(iter(known))]
        self.assisted -= self.in_races.keys()

    def rename(self, old: str, new: str) -> None:
        for known in (self.in_races, self.in_rushes):
            if old in known:
                known[new] = known.pop(old)
        if old in self.assisted:
            self.assisted = self.assisted - {old} | {new}


class HeadStarts:
    """For one race among these seats. It also has an answer for anyone who comes late."""

    def __init__(self, speeds: Speeds, seats: Iterable[Seat], *, has_goal: bool) -> None:
        here = [seat for seat in seats if seat.member or seat.is_run_by_server]
        self._assisted, self._has_goal = frozenset(speeds.assisted), has_goal
        self._kinds = [
            (known, max(max(known.get(seat.identity, [0])) for seat in here))
            for known in ((speeds.in_races,) if has_goal else (speeds.in_rushes, speeds.in_races))
            if any(seat.identity in known for seat in here)
        ]
        self._median = median([*filter(None, map(self._measured, here))] or [1])
        self.is_level = all(self._ratio(seat) == 1 for seat in here)

    def share(self, seat: Seat) -> float:
        """How much of the route it has to run."""
        return share_of_route(self._ratio(seat))

    def worth(self, seat: Seat) -> int:
        return 1 if self.is_level else worth_of_gem(self._ratio(seat))

    def shown(self, seat: Seat) -> tuple[int | None, int | None]:
        """Its head start as a percentage, or else what its gems will be worth."""
        if self._has_goal:
            return round(100 * (1 - self.share(seat))) or None, None
        return None, None if self.is_level else self.worth(seat)

    def _measured(self, seat: Seat) -> float | None:
        for known, fastest in self._kinds:
            if speeds := known.get(seat.identity):
                return min(max(speeds) / fastest, 1)
        return None

    def _ratio(self, seat: Seat) -> float:
        if seat.is_run_by_server:
            return 1
        unmeasured = ASSISTED_RATIO if seat.identity in self._assisted else self._median
        return self._measured(seat) or unmeasured
