"""What is stored with a race apart from its replay: its match, and the players who were in it."""

from collections.abc import Sequence
from typing import NamedTuple


class MatchRace(NamedTuple):
    id: str
    race: int
    of: int


class Participant(NamedTuple):
    """A player who took a step."""

    player: str
    name: str
    bot: bool
    racer: int  # its id in the race
    place: int | None
    time_ms: int | None
    moves: int
    began_ms: int  # the race clock at its first step
    rated: bool


class Attendance(NamedTuple):
    players: Sequence[Participant] = ()
    daily: str | None = None  # the date of the daily course that was raced
    listed: bool = False  # whether anyone could have found the room
    zero_ms: int = 0  # the start, since 1970


class Rating(NamedTuple):
    rating: int
    provisional: bool
    change: int = 0
