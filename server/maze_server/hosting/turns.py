"""Taking turns at slow work, so that one guest who asks for a lot keeps no other waiting."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count
from typing import NamedTuple


class Asker(NamedTuple):
    """Who a job is for. Addresses take turns, and so do the players who share one."""

    network: str
    player: str | None


ANYONE = Asker("", None)


class Turns:
    """A queue that lets so many jobs run at once."""

    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._busy = 0
        self._waiting: dict[asyncio.Future[None], tuple[Asker, int]] = {}
        self._last_turn: dict[str | Asker, int] = {}
        self._turn_numbers = count(1)

    @property
    def idle(self) -> bool:
        return not (self._busy or self._waiting)

    @asynccontextmanager
    async def turn(self, asker: Asker, cost: int) -> AsyncIterator[None]:
        """Whoever had a turn longest ago goes next, with the least costly of its jobs."""
        granted = asyncio.get_running_loop().create_future()
        self._waiting[granted] = asker, cost
        try:
            self._grant()
            await asyncio.shield(granted)
            yield
        finally:
            if self._waiting.pop(granted, None) is None:
                self._busy -= 1
            self._grant()

    def _grant(self) -> None:
        while self._waiting and self._busy < self._at_once:
            chosen = min(self._waiting, key=self._place_in_line)
            asker, _ = self._waiting.pop(chosen)
            self._last_turn[asker.network] = self._last_turn[asker] = next(self._turn_numbers)
            self._busy += 1
            chosen.set_result(None)
        if self.idle:
            self._last_turn.clear()

    def _place_in_line(self, waiting: "asyncio.Future[None]") -> tuple[int, int, int]:
        asker, cost = self._waiting[waiting]
        return self._last_turn.get(asker.network, 0), self._last_turn.get(asker, 0), cost
