"""A class's bots in a room. A race waits until all their steps are known, and then shows them."""

from collections.abc import Sequence

from maze_server.game.audience import Audience
from maze_server.game.events import ClassBot, ClassWanted

_LOOK_AGAIN_MS = 2000  # for a changed hand-in
_FRESH_MS = 500  # a race starts only on an answer that is this new
_SLOW_MS = 1000


class ClassBots:
    def __init__(self, audience: Audience) -> None:
        self.bots: Sequence[ClassBot] = ()
        self._audience = audience
        self._wanted: ClassWanted | None = None
        self._waiting = False
        self._for_the_start = False  # whether it last asked because a race was due
        self._since_ms = 0  # when it last asked, or was answered

    def look_ahead(self, wanted: ClassWanted, now_ms: int, *, in_lobby: bool) -> None:
        if wanted != self._wanted or (in_lobby and now_ms - self._since_ms >= _LOOK_AGAIN_MS):
            self._ask(wanted, now_ms, for_the_start=False)

    def are_ready(self, wanted: ClassWanted, now_ms: int) -> bool:
        """Whether a race that is due can start. The hand-ins are looked at once more first."""
        fresh = self._for_the_start and now_ms - self._since_ms <= _FRESH_MS
        if wanted != self._wanted or not fresh:
            self._ask(wanted, now_ms, for_the_start=True)
        return not self._waiting

    def are_slow(self, now_ms: int) -> bool:
        return self._waiting and now_ms - self._since_ms >= _SLOW_MS

    def answered(self, bots: Sequence[ClassBot], now_ms: int) -> None:
        self.bots, self._waiting, self._since_ms = bots, False, now_ms

    def _ask(self, wanted: ClassWanted, now_ms: int, *, for_the_start: bool) -> None:
        if not self._waiting:
            self._wanted, self._waiting, self._since_ms = wanted, True, now_ms
            self._for_the_start = for_the_start
            self._audience.emit(wanted)
