"""The step rule, which server, prediction, bots and replays all use."""

from maze_shared.mazes.grid import OPPOSITE, WALL, Maze, Point

UNDO = "U"
STEPS = ("N", "E", "S", "W", UNDO)


class Racer:
    """Where a racer stands, and the way that it came."""

    __slots__ = ("maze", "tile", "trail")

    def __init__(self, maze: Maze) -> None:
        self.maze = maze
        self.tile = maze.start
        self.trail = bytearray()  # the headings from the start to here

    @property
    def position(self) -> Point:
        return self.maze.point(self.tile)

    @property
    def moves(self) -> int:
        return len(self.trail)

    @property
    def finished(self) -> bool:
        return self.tile in self.maze.goals

    def take(self, step: str) -> str | None:
        """Take a step, or return why it is refused."""
        if step == UNDO:
            if not self.trail:
                return "no_trail"
            self.tile = self.maze.beside(self.tile, OPPOSITE[chr(self.trail.pop())])
            return None
        target = self.maze.beside(self.tile, step)
        if self.maze.kind(target) == WALL:
            return "wall"
        self.tile = target
        self.trail.append(ord(step))
        return None
