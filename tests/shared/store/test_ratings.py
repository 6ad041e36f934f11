"""The rating model."""

import math
import random
from statistics import correlation

from openskill.models import BradleyTerryFull

from maze_shared.store.ratings import Skill, rate


def rate_with_openskill(skills, places):
    """As every rating in an older store was worked out."""
    rivals = len(skills) - 1
    model = BradleyTerryFull(gamma=lambda c, k, mu, variance, *_: math.sqrt(variance) / c / rivals)
    teams = model.rate([[model.rating(*skill)] for skill in skills], ranks=list(map(float, places)))
    return [
        Skill(before.mu + (after.mu - before.mu) / rivals, after.sigma)
        for before, (after,) in zip(skills, teams, strict=True)
    ]


def test_the_model_gives_openskills_figures_to_the_last_bit():
    rng = random.Random(1)
    for racers in [*range(2, 12)] * 30:
        skills = [Skill(rng.uniform(-5, 50), rng.uniform(0.3, 8.4)) for _ in range(racers)]
        places = [rng.randint(1, racers) for _ in skills]
        assert rate(skills, places) == rate_with_openskill(skills, places)


def test_ratings_find_the_true_order_better_than_counting_wins():
    rng, skills, wins = random.Random(1), [Skill()] * 30, [0] * 30
    for _ in range(100):
        field = sorted(rng.sample(range(30), 8), key=lambda player: -rng.gauss(player, 6))
        wins[field[0]] += 1
        for player, skill in zip(field, rate([skills[p] for p in field], range(1, 9)), strict=True):
            skills[player] = skill

    def rank_correlation(values):
        ranks = [
            sum(other < value for other in values) + values.count(value) / 2 for value in values
        ]
        return round(correlation(range(30), ranks), 2)

    assert (rank_correlation([skill.mu for skill in skills]), rank_correlation(wins)) == (
        0.98,
        0.93,
    )


def test_no_rating_is_shown_below_100():
    assert [Skill(mu, 1).rating for mu in (-1.6, 1, 25)] == [100, 100, 1500]
