"""When the next countdown starts."""

from collections.abc import Sequence

STRAGGLER_MS = 15_000
BETWEEN_RACES_MS = 3_000


class StartRule:
    def __init__(self, min_players: int) -> None:
        self.min_players = min_players
        self.called = False  # the host has said so
        self._opened_ms: int | None = None
        self._half_ready_ms: int | None = None

    def reopen(self, now_ms: int) -> None:
        self.called = False
        self._opened_ms = now_ms
        self._half_ready_ms = None

    def starts_at(self, now_ms: int, ready: Sequence[bool], can_race: bool) -> int | None:
        """The time to start, as things stand. `ready` has a flag for each connected racer."""
        if not can_race:
            self.called = False
        elif self.called:
            return now_ms
        elif self.min_players == 0:
            return now_ms if self._opened_ms is None else self._opened_ms + BETWEEN_RACES_MS
        elif len(ready) >= self.min_players and 2 * sum(ready) >= len(ready):
            if self._half_ready_ms is None:
                self._half_ready_ms = now_ms
            return now_ms if all(ready) else self._half_ready_ms + STRAGGLER_MS
        self._half_ready_ms = None
        return None
