"""One timer for all the rooms that wake in the same millisecond, as they do for a tick."""

import asyncio
from collections.abc import Callable

from maze_server.net.metrics import Metrics
from maze_shared.clock import now_ms

Callback = Callable[[], None]


class Scheduler:
    """It calls each room back at the time that the room asks for."""

    def __init__(self, metrics: Metrics) -> None:
        self._metrics = metrics
        self._callbacks: dict[int, dict[Callback, None]] = {}
        self._afterwards: list[Callback] | None = None  # while rooms are being woken

    def set(self, wake_ms: int, callback: Callback) -> None:
        if wake_ms not in self._callbacks:
            self._callbacks[wake_ms] = {}
            # A room that was idle asks for a tick long past, which is no delay of the server's.
            self._wake_at(max(wake_ms, now_ms()), wake_ms)
        self._callbacks[wake_ms][callback] = None

    def cancel(self, wake_ms: int, callback: Callback) -> None:
        self._callbacks.get(wake_ms, {}).pop(callback, None)

    def after_the_others(self, callback: Callback) -> None:
        """Call back when the other rooms that are being woken have run, or at once if none are.

        It is for writing to sockets, after which the next room's code would run from cold caches.
        """
        if self._afterwards is None:
            callback()
        else:
            self._afterwards.append(callback)

    def _wake_at(self, due_ms: int, wake_ms: int) -> None:
        delay = (due_ms - now_ms()) / 1000
        asyncio.get_running_loop().call_later(delay, self._wake, due_ms, wake_ms)

    def _wake(self, due_ms: int, wake_ms: int) -> None:
        if now_ms() < due_ms:  # the loop's clock is coarser than the game's
            self._wake_at(due_ms, wake_ms)
            return
        afterwards: list[Callback] = []
        self._afterwards = afterwards
        try:
            for callback in self._callbacks.pop(wake_ms):
                callback()
        finally:
            self._afterwards = None
        for callback in afterwards:
            callback()
        self._metrics.tick_delay.observe((now_ms() - due_ms) / 1000)
