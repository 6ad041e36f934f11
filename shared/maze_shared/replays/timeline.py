"""Where each racer of a replay stood at any time, indexed once so that a seek costs nothing."""

from array import array
from bisect import bisect_right
from itertools import accumulate

from maze_shared.mazes.grid import NOWHERE, Maze
from maze_shared.replays.replay import Run
from maze_shared.rules.step import TrailRacer


class Timeline:
    """One racer's run. Index 0 is the start, and index n is after n steps."""

    def __init__(self, run: Run, maze: Maze, speed: int) -> None:
        self.run = run
        self._speed = speed
        self._size = len(maze.tiles)
        self._beats = array("d", accumulate(run.waits))
        self._start = run.start_in(maze)
        self.tiles = array("i", [self._start.tile])
        self.moves = array("i", [0])
        # Trails share their beginnings, so together they are a tree, with a node for each tile
        # that a trail covers. `_ends` has the node at which the trail ends after each step.
        self._ends = array("i", [NOWHERE])
        self._parents = array("i")  # of each node
        self._covered = array("i")  # the tile of each node
        self._pickups: list[tuple[int, int]] = []  # after which step it held which gems
        self._walk(maze)

    def held(self, steps: int) -> int:
        gained = (held for after, held in self._pickups if after <= steps)
        return max(gained, default=self._start.held)

    def steps_by(self, now_ms: int) -> int:
        return min(bisect_right(self._beats, now_ms * self._speed), len(self.tiles) - 1)

    def trail(self, steps: int) -> bytearray:
        """A flag for each tile of the trail after this many steps."""
        flags = bytearray(self._size)
        node = self._ends[steps]
        while node != NOWHERE:
            flags[self._covered[node]] = True
            node = self._parents[node]
        return flags

    def _walk(self, maze: Maze) -> None:
        racer = TrailRacer(maze, (), self._start)
        node = NOWHERE
        for step in self.run.steps:
            left = racer.tile
            covered = racer.tiles_covered
            if not racer.take(step) and racer.picked_up:
                self._pickups.append((len(self.tiles), racer.held))
            if racer.tiles_covered > covered:
                self._parents.append(node)
                self._covered.append(left)
                node = len(self._parents) - 1
            elif racer.tiles_covered < covered:
                node = self._parents[node]
            self.tiles.append(racer.tile)
            self.moves.append(len(racer.trail))
            self._ends.append(node)
