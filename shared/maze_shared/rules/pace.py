"""The pace rule: neither key repeat, ping nor a script can buy speed.

Time here is exact, in beats of 1 / speed ms from the start of the race.
"""

GAP = 1000  # beats from one step to the next, at any speed
LAG_MADE_GOOD_MS = 250


def to_ms(beats: int, speed: int) -> int:
    return -(-beats // speed)


def gap_for(steps_a_second: float, speed: int) -> int:
    """The beats between the steps of a bot whose pace is slower than the race's."""
    return max(GAP, round(GAP * speed / steps_a_second))


class Pace:
    """When each of one racer's steps counts."""

    __slots__ = ("_credit", "_due", "last")

    def __init__(self, speed: int) -> None:
        self._credit = LAG_MADE_GOOD_MS * speed
        self._due = GAP
        self.last = 0  # when the latest step counts

    @property
    def soonest(self) -> int:
        """The earliest time at which the next step could count."""
        return max(self._due, self.last)

    def take(self, arrival: int) -> int:
        """Note a step that arrives at this time, and return the time at which it counts."""
        # Every step passes through here, so it does without `max`, which is slow.
        due = self._due
        at = arrival if arrival > due else due
        if at < self.last:
            at = self.last
        oldest = at - self._credit
        self._due = (oldest if oldest > due else due) + GAP
        self.last = at
        return at

    def rewind(self, last: int, due: int) -> None:
        """Forget the steps after the one at `last`. The first of them was to count at `due`."""
        self.last = last
        self._due = due

    def steps_after(self, now: int) -> int:
        """How many of the steps noted count only after this time."""
        return max(-((now - self.last) // GAP), 0)
