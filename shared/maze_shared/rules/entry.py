"""One racer's part in one race: its steps, waiting and applied, and how it finished."""

from array import array
from collections import deque

from maze_shared.mazes.grid import Maze
from maze_shared.rules.pace import Pace
from maze_shared.rules.step import Racer


class Entry:
    def __init__(
        self, id: int, name: str, bot: bool, joined_ms: int, maze: Maze, speed: int
    ) -> None:
        self.id = id
        self.name = name
        self.bot = bot
        self.house = False  # a bot that the server runs
        self.away = False  # its link is down
        self.joined_ms = joined_ms
        self.racer = Racer(maze)
        self.pace = Pace(speed)
        self.waiting: deque[str] = deque()  # the steps received but not yet applied
        self.arrivals: deque[int] = deque()  # of each of those, in beats
        self.pace_ahead = Pace(speed)  # as it will be once they have been applied
        self.seq = 0  # the number of the last step applied
        self.began_ms: int | None = None  # when its first step arrived
        self.time_ms: int | None = None
        self.place: int | None = None
        # Every step applied, and the beats since the one before: all that a replay needs.
        self.steps = bytearray()
        self.waits = array("q")

    @property
    def has_stepped(self) -> bool:
        return bool(self.seq or self.waiting)

    def forget_waiting(self) -> None:
        self.waiting.clear()
        self.arrivals.clear()
        self.pace_ahead = self.pace.copy()
