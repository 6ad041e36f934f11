"""Which match a stored race belonged to."""

from typing import NamedTuple


class MatchRace(NamedTuple):
    id: str
    race: int
    of: int
