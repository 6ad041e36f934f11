"""What a room asks of the world outside it, and the answers."""

from collections.abc import Mapping, Sequence, Set
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from maze_shared.mazes.course import Course
from maze_shared.options.race_options import RaceOptions
from maze_shared.protocol.messages import Best, Message, Round, Standing
from maze_shared.rules.mode import Rules
from maze_shared.rules.race import Race
from maze_shared.store.details import Attendance, MatchEnd, MatchRace, Rating

if TYPE_CHECKING:
    from maze_server.game.seats import Seat
    from maze_server.game.speeds import HeadStarts


class Member:
    """One connection to a room: a racer's or a watcher's."""

    __slots__ = (
        "character",
        "colour",
        "has_key",
        "late_ms",
        "name",
        "page_url",
        "player",
        "server_url",
        "watches",
    )

    def __init__(
        self, *, has_key: bool = False, page_url: str | None = None, server_url: str = ""
    ) -> None:
        self.has_key = has_key  # the room's host key
        self.page_url = page_url  # the server's, if it is better to share than the one it came by
        self.server_url = server_url  # that one, or else the one it came by
        self.name = ""  # as it was asked for, and empty if none was
        self.colour: int | None = None  # likewise
        self.character: int | None = None
        self.player: str | None = None
        self.watches = False
        self.late_ms = 0  # how long the server has left its messages unread in this race


class ClassBot(NamedTuple):
    player: str
    name: str
    steps: str  # all that it will take in the next race


class Terms(NamedTuple):
    """All that is settled about a race before it starts."""

    number: int
    course: Course
    options: RaceOptions
    rules: Rules
    zero_ms: int  # the room's time when the race clock reads 0
    zero_utc_ms: int  # the same moment, since 1970
    rated: bool = False
    announced_rated: bool = False  # whether the lobby said so, which also needs two players
    listed: bool = False  # whether anyone could have found the room
    daily: str | None = None  # the date of the daily course
    class_bots: Sequence[ClassBot] = ()
    head_starts: "HeadStarts | None" = None
    hunter: "Seat | None" = None
    round: Round | None = None
    party: bool = False
    for_season: bool = False  # whether a match of such races counts for the month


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
    text: str


class CourseWanted(NamedTuple):
    """Answer with `Room.course_made`."""

    options: RaceOptions


class ClassWanted(NamedTuple):
    """Run the class's bots on this course, and answer with `Room.class_ran`."""

    number: int  # of the race
    course: Course
    rules: Rules


class PlayerWanted(NamedTuple):
    """Look a player up in the store, and answer with `Room.player_found`."""

    player: str


class DailyBegun(NamedTuple):
    """Store these attempts at once, so that no later one can pass for the first."""

    attendance: Attendance


class MatchShortened(NamedTuple):
    """Store a match that has ended between races, then answer with `Room.match_saved`."""

    match_end: MatchEnd


class RaceEnded(NamedTuple):
    """Store the race, then answer with `Room.race_saved`."""

    race: Race
    terms: Terms
    match: MatchRace | None
    attendance: Attendance
    worth_saving: bool = True
    standings: Sequence[Standing] = ()


class Saved(NamedTuple):
    """The answer to `RaceEnded`. It is empty if the store did not answer in time."""

    replay: str | None = None
    best: Best | None = None  # in a solo game, the best time on the course
    previous_best_ms: int | None = None  # in a solo game, the best under the racer's name
    ratings: Mapping[str, Rating] = {}  # this and the rest are by player
    previous_bests: Mapping[str, int] = {}
    first_tries: Set[str] | None = None  # those for whom this daily race counts
    season_points: Mapping[str, int] = {}  # what the end of a match has added


class Deserted(NamedTuple):
    """Close this guest's room, which has been empty for long enough."""


# fmt: off
Event = (
    Send | Dismiss | Backlog | Log | CourseWanted | ClassWanted | PlayerWanted | DailyBegun
    | MatchShortened | RaceEnded | Deserted
)
