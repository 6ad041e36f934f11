"""What a mode decides: its roles, who is ahead, when a race ends, and the words for all that.

Other code asks the mode. It never tests a mode's name, or infers one from a course or a score.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from maze_shared.formatting import race_time, who_wins
from maze_shared.mazes.course import Course
from maze_shared.mazes.grid import Maze
from maze_shared.protocol.messages import Round
from maze_shared.rules.entry import LEVEL, Entry, HeadStart, Result, Role, Side
from maze_shared.rules.step import Start


class Rules(NamedTuple):
    """With its maze and its racers' steps, these decide a race."""

    mode: "type[Mode]"
    speed: int
    fog: int
    grace_ms: int
    time_limit_ms: int
    gems_out: int = 0  # at a time, in a mode that shares its gems
    seed: int = 0  # of whatever the mode draws lots for


class Gem(NamedTuple):
    """A gem that anyone can take. As news, it has just been put out."""

    number: int
    tile: int
    shown_ms: int
    live_ms: int  # from when it can be taken


class Taken(NamedTuple):
    """News that a shared gem has gone."""

    gem: Gem
    ids: list[int]
    at_ms: int


class Caught(NamedTuple):
    """News that a hunter has caught a racer."""

    id: int
    at_ms: int
    safe_until_ms: int


class Scored(NamedTuple):
    """News of a racer's new score."""

    id: int
    at_ms: int
    score: int  # from then on


class Fetched(NamedTuple):
    """One of the maze's own gems now counts for a whole side."""

    side: int
    gem: int  # its index
    id: int  # who took it
    at_ms: int


News = Gem | Taken | Caught | Scored | Fetched  # what happens in a race besides steps


class Candidate(NamedTuple):
    """A person who is here, is not idle, and could be made the hunter."""

    id: int
    points: int  # in the match
    hunted_in: int  # the number of the race in which they last hunted, or 0


class Feat(NamedTuple):
    """Something that can earn an award at the end of a match."""

    title: str
    sentence: str  # with {} in place of how often it was done
    unit: str  # as in "3 times" or "3 rounds"


class Mode(ABC):
    """The class describes a way to play. An instance judges one race."""

    name: ClassVar[str]  # as `--mode` takes it
    label: ClassVar[str]  # on a form
    title: ClassVar[str]  # on a card, and in a player's history
    defaults: ClassVar[Mapping[str, Any]] = {}  # of race options

    has_goal: ClassVar[bool]  # whether its mazes have goals
    ranks_by_score: ClassVar[bool]  # or else by time
    racers_meet: ClassVar[bool]  # whether one racer can change how another does
    sides_are_teams: ClassVar[bool] = False  # if so, a room with no teams is one team
    can_be_rated: ClassVar[bool] = False
    # The kinds of speed that set its head starts, the most telling first. It measures that one.
    speed_kinds: ClassVar[tuple[str, ...]] = ()

    racer: ClassVar[Role]
    hunter: ClassVar[Role | None] = None

    end_warning_ms: ClassVar[int]  # how long before its end a race shows the seconds that are left
    nobody_won: ClassVar[str]
    blind_words: ClassVar[str] = (
        "This race is in fog. Without the host key, a watcher sees only the standings."
    )

    def __init__(self, maze: Maze, rules: Rules) -> None:
        self.maze = maze
        self.rules = rules
        self.ends_ms = rules.time_limit_ms  # the latest that the race can end, as things stand
        self.won_ms: int | None = None
        self.gems: dict[int, Gem] = {}  # those that are out for anyone to take, by tile
        self.news: list[News] = []  # whoever reads it empties it

    # Before a race

    @classmethod
    @abstractmethod
    def card(cls, role: Role | None, *, fog: bool, gems: bool) -> Round:
        """What a racer in this role is to do. With no role, the round as anyone would see it."""

    @classmethod
    def gems_out(cls, asked: int, racers: int) -> int:
        """How many shared gems are out at a time. `asked` is the option `gems`."""
        return 0

    @classmethod
    def choose_hunter(cls, people: Sequence[Candidate]) -> Candidate | None:
        """In a mode that has one. With None, a house bot hunts."""
        return None

    @classmethod
    def head_start(cls, course: Course, ratio: float) -> HeadStart:
        """For a side whose speed is this share of the fastest side's."""
        return LEVEL

    @classmethod
    def shown_head_start(cls, ratio: float) -> tuple[int | None, int | None]:
        """The same, with no course yet: a percentage of the route, and the worth of a gem."""
        return None, None

    def start_of(self, id: int, role: Role) -> Start:
        return Start(self.maze.start)

    def allows_start(self, entry: Entry, course: Course) -> bool:
        """Whether the rules could have put it where it started."""
        return entry.start == self.start_of(entry.id, entry.role)

    # During a race

    @abstractmethod
    def entered(self, entry: Entry) -> None: ...

    def set_off(self, entry: Entry) -> None:  # noqa: B027 (a mode need not care)
        """Its first step has arrived."""

    @abstractmethod
    def stepped(self, entry: Entry, ms: int) -> None:
        """Its step has been applied.

        Where racers meet, `settle` has been called up to this time. Elsewhere, this is called only
        for a step onto a goal.
        """

    @abstractmethod
    def withdrawn(self, entry: Entry) -> None: ...

    @abstractmethod
    def settle(self, before_ms: int) -> list[Side]:
        """Decide all that no step from this time on can change. Return who got a place."""

    @abstractmethod
    def finish(self, ended_ms: int) -> list[Side]:
        """The race is over. Give the last places, and return who got one."""

    @abstractmethod
    def is_decided(self) -> bool:
        """Whether there is nobody left to wait for."""

    def idle_ends_ms(self, entries: Iterable[Entry], *, whole_grace: bool) -> int:
        """When a server ends the race if nobody steps again. `entries` includes the quitters."""
        return self.ends_ms

    def prey(self, hunter: Entry, ms: int) -> list[Entry]:
        """Those whom this hunter could catch at this time."""
        return []

    def catch_words(self, caught: Entry, reader: Entry | None) -> str:
        """What a racer, or with None a watcher, is told of a catch."""
        return ""

    def leaving_words(self, entry: Entry) -> str:
        """What everyone is told when this racer quits, if anything."""
        return ""

    # After a race

    def who_won(self, winners: Sequence[Entry]) -> str:
        return who_wins([entry.name for entry in winners])

    @abstractmethod
    def winning_words(self, winner: Entry) -> str:
        """What follows "Ada wins"."""

    @abstractmethod
    def verdict(self, result: Result, place: str) -> str:
        """The headline of a racer's own summary. `place` is its place in words, if it has one."""

    def time_words(self, behind_ms: int) -> str:
        """For a finisher who was this far behind a perfect run, if the mode ranks by time."""
        return f"{race_time(behind_ms)} s off a perfect run" if behind_ms > 0 else "A perfect run!"

    def speed_of(self, result: Result) -> float | None:
        """Of the first of `speed_kinds`, if this race shows it."""
        return None

    def feats(self, result: Result) -> Mapping[Feat, int]:
        """What this racer did that is special to the mode, and how often."""
        return {}
