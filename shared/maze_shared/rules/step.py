"""The step rule, which server, prediction, bots and replays all use."""

from collections.abc import Iterable
from typing import NamedTuple

from maze_shared.mazes.grid import NOWHERE, OPPOSITE, WALL, Maze, Point

UNDO = "U"


class Start(NamedTuple):
    """Where a racer sets off, if that is not the maze's own start, and with which gems."""

    tile: int
    held: int = 0


class Racer:
    """Where a racer stands, the way that it came, and the gems that it holds."""

    __slots__ = ("held", "maze", "picked_up", "stopped", "tile", "trail")

    def __init__(self, maze: Maze, start: Start | None = None) -> None:
        self.maze = maze
        self.tile = start.tile if start else maze.start
        self.trail = bytearray()  # the headings from the start to here
        self.held = start.held if start else 0
        self.picked_up = False  # whether its last move gained a gem
        self.stopped = False  # on a client, whether a teammate has finished for it

    @property
    def position(self) -> Point:
        return self.maze.point(self.tile)

    @property
    def moves(self) -> int:
        return len(self.trail)

    @property
    def finished(self) -> bool:
        return self.stopped or (self.tile in self.maze.goals and self.held == self.maze.all_gems)

    def take(self, step: str) -> str | None:
        """Take a step, or return why it is refused."""
        maze = self.maze
        if step == UNDO:
            if not self.trail:
                return "no_trail"
            self.tile = maze.beside(self.tile, OPPOSITE[chr(self.trail.pop())])
            self.picked_up = False
            return None
        target = maze.beside(self.tile, step)
        if target == NOWHERE or maze.tiles[target] == WALL:
            return "wall"
        self.tile = target
        self.trail.append(ord(step))
        if maze.gems:
            before = self.held
            if target in maze.gems:
                self.held |= 1 << maze.gems.index(target)
            self.picked_up = self.held != before
        return None


class TrailRacer(Racer):
    """A racer that also knows which tiles its trail covers, so that they can be drawn."""

    __slots__ = ("_firsts", "on_trail", "tiles_covered")

    def __init__(self, maze: Maze, steps: Iterable[str] = (), start: Start | None = None) -> None:
        super().__init__(maze, start)
        self.on_trail = bytearray(len(maze.tiles))
        self.tiles_covered = 0
        self._firsts = bytearray()  # for each step of the trail, whether it marked its tile
        for step in steps:
            self.take(step)

    def take(self, step: str) -> str | None:
        left = self.tile
        if refusal := Racer.take(self, step):
            return refusal
        if step == UNDO:
            if self._firsts.pop():
                self.on_trail[self.tile] = False
                self.tiles_covered -= 1
        elif self.on_trail[left]:
            self._firsts.append(False)
        else:
            self._firsts.append(True)
            self.on_trail[left] = True
            self.tiles_covered += 1
        return None
