"""The answers of the JSON API."""

from msgspec import Struct

from maze_shared.protocol.messages import Settings


class ListedRoom(Struct):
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


class Ranked(Struct):
    player: str
    name: str
    rating: int
    races: int
    wins: int
    provisional: bool
    place: int


class Leaderboard(Struct):
    people: list[Ranked]
    bots: list[Ranked]


class RatingThen(Struct):
    started: str
    rating: int


class RecentRace(Struct, omit_defaults=True):
    started: str
    racers: int
    kind: str
    place: int | None = None
    time_ms: int | None = None
    rating_change: int | None = None
    replay: str | None = None


class PlayerPage(Struct):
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
    player: str
    name: str
    moves: int
    time_ms: int | None = None


class Daily(Struct):
    date: str
    table: list[Attempt]


class SeasonRow(Struct):
    player: str
    name: str
    points: int
    days: int  # on which it scored
    place: int


class Champion(Struct):
    month: str
    player: str
    name: str


class Season(Struct):
    month: str
    days_left: int  # with today
    table: list[SeasonRow]
    champions: list[Champion]  # of the months that are over, the latest first


class Merge(Struct):
    keep: str
    other: str
