"""What comes of running code on a level, as the lab's page and `grade` are told it."""

from msgspec import Struct

from maze_shared.classroom.levels import LevelMaze
from maze_shared.mazes.grid import FLOOR, pack_bits
from maze_shared.mazes.mud import MUD_COST
from maze_shared.protocol.courses import gem_spots, spots
from maze_shared.protocol.messages import CourseShown


class Redrawn(Struct, array_like=True):
    """A tile whose mark has changed."""

    tile: int
    colour: str | None
    text: str | None


class Frame(Struct, array_like=True):
    """One step of a bot, or one expansion of a search."""

    tile: int
    did: str
    printed: str
    redrawn: list[Redrawn]


class ShownRun(Struct, omit_defaults=True):
    """A run on one maze, to be played step by step."""

    course: CourseShown
    mud: list[int]
    frames: list[Frame]
    text: str  # how it ended
    maze: int = 0  # its number in the level
    advice: str = ""  # if it failed
    line: int | None = None


class Checked(Struct, omit_defaults=True):
    """What came of one check. One that failed says why, on which maze, and what to try."""

    name: str
    points: int
    passed: bool
    reason: str = ""
    advice: str = ""
    maze: int = 0


class LevelMarks(Struct):
    """What one file earns on one level."""

    points: int
    of: int
    checks: list[Checked]
    runs: list[ShownRun]
    loads: bool = True  # whether Python can read it, and it has the level's function

    @property
    def reason(self) -> str:
        """Why the first check that failed did so."""
        return next((check.reason for check in self.checks if not check.passed), "")


def shown_run(on: LevelMaze, fog: int, frames: list[Frame], text: str = "") -> ShownRun:
    maze = on.course.maze
    walls = pack_bits(maze.tiles)
    course = CourseShown(1, maze.width, maze.height, *spots(maze), 1, fog, walls)
    course.gems = gem_spots(maze)
    floor = [tile for tile, kind in enumerate(maze.tiles) if kind == FLOOR]
    return ShownRun(course, [tile for tile in floor if on.costs[tile] == MUD_COST], frames, text)
