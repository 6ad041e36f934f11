"""What a room asks of the world outside it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from maze_shared.mazes.grid import Course
from maze_shared.options.race_options import RaceOptions
from maze_shared.protocol.messages import Best, Message
from maze_shared.records.details import Attendance, MatchRace, Rating
from maze_shared.rules.race import Race


class Member:
    """One connection, as a room knows it."""

    __slots__ = ("can", "held_back", "host", "name", "page_url", "said_ms")

    def __init__(self, *, host: bool = False, page_url: str | None = None) -> None:
        self.page_url = page_url  # the server's, if it is better to share than the one it came by
        self.host = host
        self.can: frozenset[str] = frozenset()  # what its client knows of
        self.name = ""  # a watcher's, for chat
        self.said_ms: tuple[int, ...] = ()  # when a watcher last spoke
        self.held_back = False  # its messages have been left unread, so they may come in a rush


class Send(Struct, gc=False):  # made far faster than a NamedTuple
    to: Sequence[Member]
    message: Message


class Dismiss(NamedTuple):
    """Send this error, and close. The room has already forgotten the member."""

    member: Member
    code: str
    message: str


class Backlog(NamedTuple):
    """Stop reading a member's messages while its backlog of steps is full, or read them again."""

    member: Member
    full: bool


class Log(NamedTuple):
    """A line for the log."""

    text: str


class CourseWanted(NamedTuple):
    """Answer with `Room.offer`."""

    options: RaceOptions


class ChangeWanted(NamedTuple):
    """Make a course for settings that a host asks for, and answer with `Room.change_tried`."""

    options: RaceOptions


class RaceEnded(NamedTuple):
    """Store the race, then answer with `Room.recorded`."""

    race: Race
    course: Course
    zero_ms: int
    options: RaceOptions
    match: MatchRace | None
    person: str | None  # the name of the only one who raced, house bots apart
    attendance: Attendance


class RatingWanted(NamedTuple):
    """Answer with `Room.rated`, if this player has a rating."""

    player: str


class Saved(NamedTuple):
    """The answer to `RaceEnded`."""

    replay: str | None = None
    best: Best | None = None
    previous_best_ms: int | None = None
    ratings: Mapping[str, Rating] = {}  # by player


class Deserted(NamedTuple):
    """Nobody has been in the room for a minute."""


Event = (
    Send
    | Dismiss
    | Backlog
    | Log
    | CourseWanted
    | ChangeWanted
    | RatingWanted
    | RaceEnded
    | Deserted
)
