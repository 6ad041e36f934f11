"""One racer's part in one race: its steps, waiting and applied, and how it finished."""

from array import array
from bisect import bisect_right
from collections import deque
from typing import NamedTuple

from maze_shared.mazes.grid import Maze
from maze_shared.rules.pace import Pace
from maze_shared.rules.step import Racer, Start


class Role(NamedTuple):
    """What can set one racer apart from the others in a race."""

    start: Start | None = None  # with none, the mode says where
    worth: int = 1  # of each gem that it takes in a rush
    minotaur: bool = False


LEVEL = Role()


class Entry:
    def __init__(
        self,
        id: int,
        name: str,
        bot: bool,
        joined_ms: int,
        maze: Maze,
        speed: int,
        role: Role = LEVEL,
    ) -> None:
        self.id = id
        self.name = name
        self.bot = bot
        self.house = False  # a bot that the server runs
        self.looks: tuple[int, int] | None = None  # its colour and its character
        self.joined_ms = joined_ms
        self.away_ms: list[int] = []  # when its link went down, came back, went down again…
        self.left_ms: int | None = None  # when it quit
        self.start = role.start or Start(maze.start)
        self.worth = role.worth
        self.minotaur = role.minotaur
        self.racer = Racer(maze, self.start)
        self.pace = Pace(speed)
        self.waiting: deque[str] = deque()  # the steps received but not yet applied
        self.arrivals: deque[int] = deque()  # of each of those, in beats
        self.pace_ahead = Pace(speed)  # as it will be once they have been applied
        self.seq = 0  # the number of the last step applied
        self.began_ms: int | None = None  # when its first step arrived
        self.time_ms: int | None = None
        self.place: int | None = None
        self.score: int | None = None  # in a mode that has one
        self.gems_taken = 0
        self.catches = 0  # that it made, or if it is not the Minotaur, that it suffered
        # Every step applied, and the beats since the one before: all that a replay needs.
        self.steps = bytearray()
        self.waits = array("q")

    @property
    def has_stepped(self) -> bool:
        return bool(self.seq or self.waiting)

    @property
    def away(self) -> bool:
        return len(self.away_ms) % 2 == 1

    def is_in_at(self, ms: int) -> bool:
        return self.joined_ms <= ms and (self.left_ms is None or ms < self.left_ms)

    def is_away_at(self, ms: int) -> bool:
        return bisect_right(self.away_ms, ms) % 2 == 1

    def forget_waiting(self) -> None:
        self.waiting.clear()
        self.arrivals.clear()
        self.pace_ahead = self.pace.copy()
