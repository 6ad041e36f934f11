"""A ghost: an earlier run, shown beside a race and never in it."""

from bisect import bisect_right

from maze_server.game.seats import Seat
from maze_shared.mazes.grid import Ghost
from maze_shared.rules.race import Entry, Race, Stepped


class GhostRacer:
    def __init__(self, ghost: Ghost, seat: Seat, race: Race) -> None:
        self.seat = seat
        self.entry = seat.entry = Entry(seat.id, seat.name, True, 0, race)
        self._ghost = ghost

    def advance(self, clock_ms: int) -> Stepped | None:
        """Take the steps that are due, and return the last of them."""
        entry, ghost = self.entry, self._ghost
        due = bisect_right(ghost.beats, clock_ms * ghost.speed)
        if due <= entry.seq:
            return None
        for step in ghost.steps[entry.seq : due]:
            entry.racer.take(step)
        entry.seq = due
        if due == len(ghost.steps):
            entry.time_ms = ghost.time_ms
        return Stepped(entry, due, entry.racer.tile, None)
