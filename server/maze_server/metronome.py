"""One timer for all the rooms that wake in the same millisecond, as they do for a tick."""

import asyncio
from collections.abc import Callable

from maze_server.metrics import Metrics
from maze_shared.clock import now_ms

Sleeper = Callable[[], None]


class Metronome:
    def __init__(self, metrics: Metrics) -> None:
        self._metrics = metrics
        self._sleepers: dict[int, dict[Sleeper, None]] = {}

    def set(self, wake_ms: int, sleeper: Sleeper) -> None:
        if wake_ms not in self._sleepers:
            self._sleepers[wake_ms] = {}
            delay = (wake_ms - now_ms()) / 1000
            asyncio.get_running_loop().call_later(delay, self._wake, wake_ms)
        self._sleepers[wake_ms][sleeper] = None

    def cancel(self, wake_ms: int, sleeper: Sleeper) -> None:
        self._sleepers.get(wake_ms, {}).pop(sleeper, None)

    def _wake(self, wake_ms: int) -> None:
        if (early_ms := wake_ms - now_ms()) > 0:  # the loop's clock is coarser than the game's
            asyncio.get_running_loop().call_later(early_ms / 1000, self._wake, wake_ms)
            return
        for sleeper in self._sleepers.pop(wake_ms):
            sleeper()
        self._metrics.tick_delay.observe((now_ms() - wake_ms) / 1000)
