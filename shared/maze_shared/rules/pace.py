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
    """Every step passes through here four times, so it does without `max`, which is slow."""

    __slots__ = ("_credit", "_due", "last")

    def __init__(self, speed: int) -> None:
        self._credit = LAG_MADE_GOOD_MS * speed
        self._due = GAP
        self.last = 0

    def when(self, arrival: int) -> int:
        """The time at which the next step counts, if it arrives at `arrival`."""
        soonest = self._due if self._due > self.last else self.last
        return arrival if arrival > soonest else soonest

    def spend(self, at: int) -> None:
        """Note a step at this time, whether or not it was refused."""
        oldest = at - self._credit
        self._due = (oldest if oldest > self._due else self._due) + GAP
        self.last = at

    def copy(self) -> "Pace":
        other = Pace(0)
        other._credit, other._due, other.last = self._credit, self._due, self.last
        return other

    def spend_all(self, steps: int, arrival: int) -> None:
        """Note several steps that arrived together, as `when` and `spend` would one by one."""
        oldest = arrival - self._credit
        self._due = due = (oldest if oldest > self._due else self._due) + steps * GAP
        self.last = arrival if arrival > due - GAP else due - GAP

    def steps_after(self, now: int) -> int:
        """How many of the steps noted count only after this time."""
        return max(-((now - self.last) // GAP), 0)
