"""One racer's part in one race: its role, its side, its steps, and how it did."""

from array import array
from bisect import bisect_right
from collections import deque
from typing import NamedTuple

from maze_shared.mazes.grid import Maze
from maze_shared.rules.pace import Pace
from maze_shared.rules.step import Racer, Start


class Role(NamedTuple):
    """A part that a mode gives a racer to play."""

    title: str  # as in "Ada is the Minotaur"
    aim: str  # a few words that remind the racer what to do
    hunts: bool = False  # if so, it catches the others, and no gem or goal is for it
    sees_through_fog: bool = False


class HeadStart(NamedTuple):
    """The help that a slower racer is given."""

    start: Start | None = None  # with none, the mode says where
    worth: int = 1  # of each gem that it scores


LEVEL = HeadStart()


class Side:
    """What is ranked: a team, or a racer alone."""

    __slots__ = ("entries", "id", "place")

    def __init__(self, id: int) -> None:
        self.id = id
        self.entries: list[Entry] = []
        self.place: int | None = None

    @property
    def score(self) -> int:
        return sum(entry.score for entry in self.entries)


class Entry:
    """One racer in one race. Times are on the race clock: in ms if so named, or else in beats."""

    def __init__(
        self, id: int, name: str, maze: Maze, speed: int, role: Role, start: Start, side: Side
    ) -> None:
        self.id = id
        self.name = name
        self.role = role
        self.start = start
        self.side = side
        self.team: int | None = None
        self.bot = False
        self.house = False  # a bot that the server runs
        self.for_fun = False  # if so, the mode never hears of it, and it is in no result
        self.looks: tuple[int, int] | None = None  # its colour and its character
        self.worth = 1  # of each gem that it scores
        self.fog = 0  # how far it sees, or 0 if it sees everything

        self.joined_ms = 0
        self.began_ms: int | None = None  # when its first step arrived
        self.away_ms: list[int] = []  # when its link went down, came back, went down again…
        self.left_ms: int | None = None  # when it quit
        self.time_ms: int | None = None  # when it finished
        self.stopped = False  # if so, its steps are dropped

        self.racer = Racer(maze, start)
        self.pace = Pace(speed)  # it has noted the waiting steps too
        self.waiting: deque[str] = deque()  # the steps received but not yet applied
        self.waiting_times: deque[int] = deque()  # when each of those counts
        self.seq = 0  # the number of the last step applied
        self.stepped_at = 0  # and its time
        # Every step applied, and the beats since the one before: all that a replay needs.
        self.steps = bytearray()
        self.waits = array("q")

        self.score = 0
        self.gems_taken = 0
        self.catches = 0  # that it made as a hunter, or else that it suffered

    @property
    def place(self) -> int | None:
        """Its side's, unless it was stopped before it had taken a step."""
        return None if self.stopped and self.time_ms is None else self.side.place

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

    def is_teammate_of(self, other: "Entry") -> bool:
        return self.team is not None and self.team == other.team

    def stop(self, time_ms: int | None = None) -> None:
        """Its race is over, with this time if it has finished."""
        self.stopped = True
        self.time_ms = time_ms
        self.forget_waiting()

    def forget_waiting(self) -> None:
        if self.waiting:
            self.pace.rewind(self.stepped_at, self.waiting_times[0])
            self.waiting.clear()
            self.waiting_times.clear()


class Result(NamedTuple):
    """How an entry did in a race that has ended, whether or not it finished."""

    entry: Entry
    rank: tuple[int, int]  # lower is ahead, and equal is a tie
    route_steps: int  # of the best route from its own start
    steps_left: int  # from where it got to
    progress: int  # the percentage of the whole route that is behind it
    seconds: float  # for which it raced

    @property
    def steps_gained(self) -> int:
        return self.route_steps - self.steps_left
