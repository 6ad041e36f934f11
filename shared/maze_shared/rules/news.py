"""What happens in a mode besides steps. Times are on the race clock."""

from typing import NamedTuple


class Gem(NamedTuple):
    """A gem that anyone can take. As news, it has just been put out."""

    number: int
    tile: int
    shown_ms: int
    live_ms: int  # from when it can be taken


class Taken(NamedTuple):
    gem: Gem
    ids: list[int]
    at_ms: int


class Caught(NamedTuple):
    id: int
    at_ms: int
    safe_until_ms: int


class Scored(NamedTuple):
    id: int
    at_ms: int
    score: int  # from then on


News = Gem | Taken | Caught | Scored
