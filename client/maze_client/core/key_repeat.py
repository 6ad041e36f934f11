"""Telling a held key from a typed one by its timing, since a terminal reports no key-up."""

from typing import NamedTuple

REPEAT_MS = range(5, 110)  # between repeats. Anything faster is a paste, or a network's burst
_FIRST_REPEAT_MS = range(150, 1100)  # the pause before a held key starts to repeat
_SURE_STREAK = 7  # repeats that mean a held key even when that pause was not seen


class Order(NamedTuple):
    """A key press that waits to become a step, or a run."""

    step: str
    run: bool
    expires_ms: int | None = None  # only a repeat does
    doubt_ms: int = 0  # until when it may yet turn out to be one


class KeyRepeat:
    """Tells whether a key is being held."""

    def __init__(self) -> None:
        self.presses = 0  # that belong to this hold, if it is one
        self._order: Order | None = None
        self._last_ms = 0
        self._streak = 0
        self._paused = False
        self._repeating = False

    def is_repeat(self, order: Order, now_ms: int, *, alone: bool) -> bool:
        """`alone` says that no other key is waiting, as one would be in a typed route."""
        gap = now_ms - self._last_ms if order == self._order else _FIRST_REPEAT_MS.stop
        self._order = order
        self._last_ms = now_ms
        if gap in REPEAT_MS or (self._repeating and gap < REPEAT_MS.start):
            self._streak += 1
            self.presses += 1
            self._repeating |= (
                self._streak >= 2 if self._paused else alone and self._streak >= _SURE_STREAK
            )
        else:
            self._streak = 0
            self._repeating = False
            self._paused = gap in _FIRST_REPEAT_MS
            self.presses = 2 if self._paused else 1
        return self._repeating
