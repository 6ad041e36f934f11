"""What a mode decides: when a race ends, and who is ahead. `Race` applies steps and asks it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import NamedTuple

from maze_shared.rules.entry import Entry


class Rules(NamedTuple):
    speed: int
    fog: int
    grace_ms: int
    time_limit_ms: int


class Mode(ABC):
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.ends_ms = rules.time_limit_ms  # the latest that the race can end, as things stand
        self.won_ms: int | None = None

    @abstractmethod
    def entered(self, entry: Entry) -> None: ...

    @abstractmethod
    def set_off(self, entry: Entry) -> None:
        """Its first step has arrived."""

    @abstractmethod
    def stepped(self, entry: Entry, at: int) -> None:
        """Its step has been applied at this time, in beats. Setting `time_ms` finishes it."""

    @abstractmethod
    def withdrawn(self, entry: Entry) -> None: ...

    @abstractmethod
    def settle(self, before_ms: int) -> list[Entry]:
        """Give the places that no step from this time on can change, and return who got one."""

    @abstractmethod
    def is_decided(self) -> bool:
        """Whether there is nobody left to wait for."""

    @abstractmethod
    def idle_ends_ms(self, entries: Iterable[Entry], *, whole_grace: bool) -> int:
        """When a server ends the race if nobody steps again. `entries` includes the quitters."""

    @abstractmethod
    def rank(self, entry: Entry) -> int:
        """Lower is ahead, and equal is a tie."""
