"""The time that house bots may think, shared out so that no room's bots hold up another room."""

import time
from collections.abc import Callable

from maze_shared.protocol.limits import TICK_MS

_SECONDS_A_TICK = 0.010  # for the server's own room, and as much for all the guests' together
_MOST_FOR_A_GUEST = 0.002


class BotBudget:
    """One room's share. A thought cannot be cut short, so an overrun is owed to later ticks."""

    def __init__(self, guests_with_bots: Callable[[], int] | None) -> None:
        self._guests_with_bots = guests_with_bots
        self._credit = 0.0
        self._tick = -1
        self._asked = 0.0

    def may_think(self, now_ms: int) -> bool:
        """Ask before each thought: the time since the last ask in this tick is charged."""
        asked = self._asked
        self._asked = time.perf_counter()
        if now_ms // TICK_MS == self._tick:
            self._credit -= self._asked - asked
        else:
            self._tick = now_ms // TICK_MS
            self._credit = min(self._credit, 0) + self._share()
        return self._credit > 0

    def _share(self) -> float:
        if not self._guests_with_bots:
            return _SECONDS_A_TICK
        return min(_SECONDS_A_TICK / max(self._guests_with_bots(), 1), _MOST_FOR_A_GUEST)
