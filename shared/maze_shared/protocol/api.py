"""The answers of the JSON API."""

from msgspec import Struct

from maze_shared.protocol.messages import Settings


class ListedRoom(Struct):
    """A room that anyone may find."""

    code: str
    url: str
    racers: int
    phase: str
    settings: Settings
    description: str


class Known(Struct):
    """The player that a secret belongs to."""

    player: str
    name: str


class FoundPlayer(Struct):
    """A player that was looked for by name, with enough to tell it from others of that name."""

    player: str
    name: str
    bot: bool
    races: int  # that are stored, rated or not
    last_raced: str | None


class Ranked(Struct):
    """A row of the ratings."""

    player: str
    name: str
    rating: int
    races: int
    wins: int
    provisional: bool
    place: int


class Leaderboard(Struct):
    """The best ratings in each pool."""

    people: list[Ranked]
    bots: list[Ranked]


class RatingThen(Struct):
    """A player's rating after one race."""

    started: str
    rating: int


class RecentRace(Struct, omit_defaults=True):
    """A race on a player's page. A ghost counts among its `racers`, and takes a place."""

    started: str
    racers: int
    kind: str
    place: int | None = None
    time_ms: int | None = None
    rating_change: int | None = None
    replay: str | None = None
    practice: bool = False  # a try at the daily maze that was not the day's first
    share: str | None = None  # of a first try that finished


class PlayerPage(Struct):
    """A player's rating and latest races. `races` and `wins` count those that were rated."""

    player: str
    name: str
    bot: bool
    rating: int | None
    provisional: bool
    races: int
    wins: int
    history: list[RatingThen]
    recent: list[RecentRace]
    daily_streak: int


class Attempt(Struct, omit_defaults=True):
    """A player's first try at a daily maze."""

    player: str
    name: str
    moves: int
    time_ms: int | None = None
    replay: str | None = None
    share: str | None = None


class Daily(Struct):
    """One day's first tries, the fastest first."""

    date: str
    table: list[Attempt]


class SeasonRow(Struct):
    """A row of a month's table."""

    player: str
    name: str
    points: int
    days: int  # on which it scored
    place: int


class Champion(Struct):
    """A winner of a month that is over."""

    month: str
    player: str
    name: str


class Season(Struct):
    """A month's table."""

    month: str
    days_left: int  # with today
    table: list[SeasonRow]
    champions: list[Champion]  # of the months that are over, the latest first


class Merge(Struct):
    """The host's request to make two players one."""

    keep: str
    other: str
