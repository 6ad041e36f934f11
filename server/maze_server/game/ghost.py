"""A ghost: an earlier run, shown beside a race and never in it."""

from bisect import bisect_right

from maze_shared.mazes.course import Ghost
from maze_shared.mazes.grid import Maze
from maze_shared.names import clip
from maze_shared.rules.entry import Entry
from maze_shared.rules.race import Stepped


class GhostRacer:
    def __init__(self, id: int, ghost: Ghost, maze: Maze) -> None:
        self.entry = Entry(id, f"{clip(ghost.name, 10)} ghost", True, 0, maze, ghost.speed)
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
