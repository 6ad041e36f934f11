"""When the next countdown starts."""

from typing import NamedTuple

STRAGGLER_MS = 15_000
LONGEST_WAIT_MS = 30_000
BETWEEN_RACES_MS = 3_000


class Readiness(NamedTuple):
    """Counts of the racers who are connected."""

    here: int
    awake: int  # not idle
    ready: int


class StartRule:
    def __init__(self, min_players: int) -> None:
        self.min_players = min_players
        self.called = False  # the host has said so
        self._opened_ms: int | None = None
        self._half_ready_ms: int | None = None
        self._one_ready_ms: int | None = None

    def reopen(self, now_ms: int) -> None:
        self.called = False
        self._opened_ms = now_ms
        self._half_ready_ms = self._one_ready_ms = None

    def starts_at(
        self, now_ms: int, racers: Readiness, *, can_race: bool, hold: bool
    ) -> int | None:
        """The time to start, as things stand."""
        self.called &= can_race
        if self.called:
            return now_ms
        possible = can_race and not hold
        if possible and self.min_players == 0:
            return now_ms if self._opened_ms is None else self._opened_ms + BETWEEN_RACES_MS
        if not (possible and racers.here >= self.min_players and racers.ready):
            self._half_ready_ms = self._one_ready_ms = None
            return None
        if self._one_ready_ms is None:
            self._one_ready_ms = now_ms
        latest_ms = self._one_ready_ms + LONGEST_WAIT_MS
        if 2 * racers.ready < racers.awake:
            self._half_ready_ms = None
            return latest_ms
        if self._half_ready_ms is None:
            self._half_ready_ms = now_ms
        if racers.ready == racers.awake:
            return now_ms
        return min(self._half_ready_ms + STRAGGLER_MS, latest_ms)
