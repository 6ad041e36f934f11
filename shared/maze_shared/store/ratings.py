"""The rating model: openskill's Bradley-Terry, averaged over a race's pairings.

Its default model rates joint winners below third place, and unaveraged, this one would let a single
large race swamp all the others.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

PROVISIONAL_RACES = 5
LOWEST_RATING = 100  # that is shown. The model itself has no floor
_POINTS_TO_A_MU = 60  # so that a new player has 1500


class Skill(NamedTuple):
    mu: float = 25.0
    sigma: float = 25 / 3

    @property
    def rating(self) -> int:
        return max(round(_POINTS_TO_A_MU * self.mu), LOWEST_RATING)


def rate(skills: Sequence[Skill], places: Sequence[int]) -> list[Skill]:
    """The skills of two or more racers after a race."""
    from openskill.models import BradleyTerryFull  # slow to import, and many servers never rate

    rivals = len(skills) - 1

    def gamma(c: float, k: int, mu: float, sigma_squared: float, *_: Any) -> float:
        return math.sqrt(sigma_squared) / c / rivals

    model = BradleyTerryFull(gamma=gamma)
    teams = model.rate([[model.rating(*skill)] for skill in skills], ranks=list(map(float, places)))
    return [
        Skill(before.mu + (after.mu - before.mu) / rivals, after.sigma)
        for before, (after,) in zip(skills, teams, strict=True)
    ]
