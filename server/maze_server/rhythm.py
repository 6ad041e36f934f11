"""On a busy server, reading the sockets every few milliseconds and not once for each message.

Being woken costs the process more than a step does. A rest lets steps gather in the kernel, as
a network card holds back its interrupts. It delays all racers alike, a quiet server takes none,
and a saturated one has no time left over for any.
"""

import asyncio
import time
from collections import deque

PERIOD_MS = 5  # it divides a tick, so no tick waits for a rest to end
_BUSY_READS, _BUSY_MS = 25, 50  # a server is busy when it has read this often in this time


class Rhythm:
    def __init__(self) -> None:
        self._reads_ms = deque([-_BUSY_MS] * _BUSY_READS, _BUSY_READS)
        self._rest_due = False

    def note_read(self, now_ms: int) -> None:
        self._reads_ms.append(now_ms)
        if not self._rest_due and now_ms - self._reads_ms[0] < _BUSY_MS:
            self._rest_due = True
            until_ms = (now_ms // PERIOD_MS + 1) * PERIOD_MS
            asyncio.get_running_loop().call_soon(self._rest, until_ms)

    def _rest(self, until_ms: int) -> None:
        self._rest_due = False
        if (seconds := until_ms / 1000 - time.perf_counter()) > 0:
            time.sleep(seconds)
