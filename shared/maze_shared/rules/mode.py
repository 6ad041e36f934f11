"""What a mode decides: when a race ends, and who is ahead. `Race` applies steps and asks it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import NamedTuple

from maze_shared.mazes.grid import Maze
from maze_shared.rules.entry import Entry
from maze_shared.rules.news import Gem, News
from maze_shared.rules.step import Start

RACE, RUSH, MINOTAUR = "race", "rush", "minotaur"


class Rules(NamedTuple):
    speed: int
    fog: int
    grace_ms: int
    time_limit_ms: int
    mode: str = RACE
    gems_out: int = 0  # at a time, in a mode that shares its gems
    seed: int = 0  # of where those gems and the racers are put


class Mode(ABC):
    def __init__(self, maze: Maze, rules: Rules) -> None:
        self.maze, self.rules = maze, rules
        self.ends_ms = rules.time_limit_ms  # the latest that the race can end, as things stand
        self.won_ms: int | None = None
        self.gems: dict[int, Gem] = {}  # those that are out for anyone to take, by tile
        self.news: list[News] = []  # whoever reads it empties it

    def start_of(self, id: int) -> Start:
        return Start(self.maze.start)

    def is_in_fog(self, entry: Entry) -> bool:
        return self.rules.fog > 0

    def prey(self, ms: int) -> list[Entry]:
        """Those whom the Minotaur could catch at this time."""
        return []

    @abstractmethod
    def entered(self, entry: Entry) -> None: ...

    def set_off(self, entry: Entry) -> None:  # noqa: B027 (a mode need not care)
        """Its first step has arrived."""

    @abstractmethod
    def stepped(self, entry: Entry, at: int) -> None:
        """Its step has been applied at this time, in beats. Setting `time_ms` finishes it."""

    @abstractmethod
    def withdrawn(self, entry: Entry) -> None: ...

    @abstractmethod
    def settle(self, before_ms: int) -> list[Entry]:
        """Decide all that no step from this time on can change. Return who got a place."""

    @abstractmethod
    def finish(self, ended_ms: int) -> list[Entry]:
        """The race is over. Give the last places, and return who got one."""

    @abstractmethod
    def is_decided(self) -> bool:
        """Whether there is nobody left to wait for."""

    def idle_ends_ms(self, entries: Iterable[Entry], *, whole_grace: bool) -> int:
        """When a server ends the race if nobody steps again. `entries` includes the quitters."""
        return self.ends_ms
