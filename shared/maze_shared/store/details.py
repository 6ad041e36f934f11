"""What a server tells the store about a race, apart from its replay, and what it is told back.

Races that wait for the store are on disk in this form. So only add a field at the end of a tuple,
with a default.
"""

from collections.abc import Sequence
from typing import NamedTuple


class MatchRace(NamedTuple):
    """Which race of which match this is."""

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


class WhoRaced(NamedTuple):
    """The players in a race, and all else that the tables need and its replay does not say."""

    players: Sequence[PlayerResult] = ()
    daily: str | None = None  # the date of the daily course that was raced
    listed: bool = False  # whether anyone could have found the room
    zero_ms: int = 0  # the start, since 1970
    match_end: MatchEnd | None = None
    ghost_ms: int | None = None  # the time of the ghost, if the race had one


class Day(NamedTuple):
    """What already counts for a player on one day, so that another would not."""

    has_match: bool
    has_daily_try: bool


class Rating(NamedTuple):
    """A player's rating as it is shown, and what one race did to it."""

    rating: int
    provisional: bool
    change: int = 0
