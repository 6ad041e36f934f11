"""What is stored with a race apart from its replay: its match, and the players who were in it."""

from collections.abc import Sequence
from typing import NamedTuple


class MatchRace(NamedTuple):
    id: str
    race: int
    of: int


class PlayerResult(NamedTuple):
    """How a player who took a step did."""

    player: str
    name: str  # as it was asked for, with no number added by the room
    bot: bool
    racer: int  # its id in the race
    place: int | None
    time_ms: int | None
    moves: int
    began_ms: int  # the race clock at its first step
    rated: bool
    made_up_name: bool = False  # if so, a name that is already stored stays


class MatchEnd(NamedTuple):
    """A match that counts for the month's table."""

    id: str
    date: str  # on which its last race started, in UTC
    places: dict[str, int]  # by player, among the people who are players and took a step


class Attendance(NamedTuple):
    players: Sequence[PlayerResult] = ()
    daily: str | None = None  # the date of the daily course that was raced
    listed: bool = False  # whether anyone could have found the room
    zero_ms: int = 0  # the start, since 1970
    match_end: MatchEnd | None = None


class Rating(NamedTuple):
    rating: int
    provisional: bool
    change: int = 0
