"""What a room asks of the world outside it."""

from collections.abc import Sequence
from typing import NamedTuple

from maze_shared.mazes.grid import Course
from maze_shared.protocol.messages import Message
from maze_shared.rules.race import Race


class Member:
    """One connection, as a room knows it."""

    __slots__ = ("host",)

    def __init__(self, *, host: bool = False) -> None:
        self.host = host


class Send(NamedTuple):
    to: Sequence[Member]
    message: Message


class Dismiss(NamedTuple):
    """Send this error, and close. The room has already forgotten the member."""

    member: Member
    code: str
    message: str


class Log(NamedTuple):
    """A line for the log."""

    text: str


class CourseWanted(NamedTuple):
    """Answer with `Room.offer`."""


class RaceEnded(NamedTuple):
    """Store the race, then answer with `Room.recorded`."""

    race: Race
    course: Course
    zero_ms: int


class Deserted(NamedTuple):
    """Nobody has been in the room for a minute."""


Event = Send | Dismiss | Log | CourseWanted | RaceEnded | Deserted
