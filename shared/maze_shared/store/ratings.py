"""Ratings: the model, the ledger of rated races, and working them all out again from it.

The model is Weng and Lin's Bradley-Terry with full pairing, averaged over a race's pairings.
Unaveraged, a single large race would swamp all the others. A test holds it to openskill's figures,
to the last bit. It is written out here because a merge rates every race again, and that library
spends most of its time on making ids and copies.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import exp, sqrt
from operator import itemgetter
from typing import Any, NamedTuple

from maze_shared.store.database import Database
from maze_shared.store.details import PlayerResult
from maze_shared.store.transaction import Transaction, marks, next_number

PROVISIONAL_RACES = 5
LOWEST_RATING = 100  # that is shown. The model itself has no floor
_POINTS_TO_A_MU = 60  # so that a new player has 1500
_LUCK = 2 * (25 / 6) ** 2  # the variance that chance adds to one pairing: twice beta squared
_DRIFT = (25 / 300) * (25 / 300)  # the variance that a skill gains between races: tau squared
_LEAST_VARIANCE_KEPT = 0.0001  # as a share, in one race: kappa

_ROWS_IN_A_PAGE = 10_000  # of the ledger. A rebuild lets go of the store after each page
_LEDGER_ROWS = "SELECT number, player, place, rating, change FROM ledger WHERE number > ?"
_PAGE_OF_WHOLE_RACES = (
    f"{_LEDGER_ROWS} AND number <= (SELECT max(number) FROM"
    " (SELECT number FROM ledger WHERE number > ? ORDER BY number LIMIT ?) page)"
    " ORDER BY number, player"
)
_COUNT_OF_MERGES = "SELECT count(*) FROM merged_players"


class Skill(NamedTuple):
    """How fast a player is thought to be, and how unsure that is."""

    mu: float = 25.0
    sigma: float = 25 / 3

    @property
    def rating(self) -> int:
        return max(round(_POINTS_TO_A_MU * self.mu), LOWEST_RATING)


_NEW_PLAYER = Skill()


def rate(skills: Sequence[Skill], places: Sequence[int]) -> list[Skill]:
    """The skills of two or more racers after a race."""
    rivals = len(skills) - 1
    field = []
    for index, (mu, sigma) in enumerate(skills):
        drifted = sqrt(sigma * sigma + _DRIFT)
        field.append((places[index], index, mu, drifted, drifted**2))
    field.sort()  # by place, since the order of a sum decides its last bit

    after = list(skills)
    for place, index, mu, sigma, variance in field:
        deviation = sqrt(variance)
        gained = 0.0
        learned = 0.0
        for rival_place, rival, rival_mu, _, rival_variance in field:
            if rival == index:
                continue
            spread = sqrt(variance + rival_variance + _LUCK)
            expected = 1.0 / (1.0 + exp((rival_mu - mu) / spread))
            weight = variance / spread
            if place < rival_place:
                gained += weight * (1.0 - expected)
            elif place > rival_place:
                gained -= weight * expected
            else:
                gained += weight * (0.5 - expected)
            learned += deviation / spread / rivals * weight / spread * expected * (1.0 - expected)
        unaveraged = mu + gained
        variance_kept = max(1.0 - learned, _LEAST_VARIANCE_KEPT)
        after[index] = Skill(mu + (unaveraged - mu) / rivals, sigma * sqrt(variance_kept))
    return after


def rate_race(db: Transaction, replay: str, started: str, players: Iterable[PlayerResult]) -> None:
    """Add a race to the ledger. People and bots are rated apart."""
    rated = sorted(each for each in players if each.rated)
    last_finisher = max((each.place or 0 for each in rated), default=0)
    unfinished = max(last_finisher + 1, 2)  # never place 1, which would count as a win
    for bots in (False, True):
        places = {each.player: each.place or unfinished for each in rated if each.bot == bots}
        if len(places) > 1:
            _rate_pool(db, replay, started, places)


def _rate_pool(db: Transaction, replay: str, started: str, places: Mapping[str, int]) -> None:
    query = f"SELECT id, mu, sigma FROM players WHERE mu IS NOT NULL AND id IN ({marks(places)})"
    known = {id: Skill(mu, sigma) for id, mu, sigma in db.execute(query, list(places)).fetchall()}
    before = [known.get(player, _NEW_PLAYER) for player in places]
    after = rate(before, list(places.values()))
    number = next_number(db, "ledger", "number")
    player_rows = []
    ledger_rows = []
    for (player, place), old, new in zip(places.items(), before, after, strict=True):
        player_rows.append((new.mu, new.sigma, int(place == 1), player))
        change = new.rating - old.rating
        ledger_rows.append((number, player, place, replay, started, new.rating, change))
    db.executemany(
        "UPDATE players SET mu = ?, sigma = ?, races = races + 1, wins = wins + ? WHERE id = ?",
        player_rows,
    )
    db.executemany("INSERT INTO ledger VALUES (?, ?, ?, ?, ?, ?, ?)", ledger_rows)


def rebuild_ratings(database: Database) -> int:
    """Work every rating out again from the ledger, and return how many races that took.

    Servers go on saving meanwhile, and their races are taken in too.
    """
    while True:
        rebuild = _Rebuild(database)
        if rebuild.run():
            return rebuild.races


@dataclass(slots=True)
class _Career:
    """A player's figures, as far as a rebuild has got."""

    skill: Skill = _NEW_PLAYER
    rating: int = _NEW_PLAYER.rating
    races: int = 0
    wins: int = 0


class _Rebuild:
    """One walk through the ledger. It holds the write lock only to store what a page changed."""

    def __init__(self, database: Database) -> None:
        self.races = 0
        self._database = database
        self._last_number = 0
        self._careers: defaultdict[str, _Career] = defaultdict(_Career)

    def run(self) -> bool:
        """Return False if a merge changed the ledger on the way, so that it must begin again."""
        with self._database.writing() as db:
            merges = db.execute(_COUNT_OF_MERGES).fetchone()
        while True:
            page = self._database.read(
                _PAGE_OF_WHOLE_RACES, self._last_number, self._last_number, _ROWS_IN_A_PAGE
            )
            corrections = self._rate(page)
            with self._database.writing() as db:
                if db.execute(_COUNT_OF_MERGES).fetchone() != merges:
                    return False
                self._correct_ledger(db, corrections)
                if len(page) < _ROWS_IN_A_PAGE:
                    self._finish(db)
                    return True

    def _rate(self, rows: Iterable[Any]) -> list[tuple[int, int, int, str]]:
        """Rate these rows of the ledger. Return the figures of those that had other figures."""
        corrections = []
        for number, rows_of_race in groupby(rows, itemgetter(0)):
            race = list(rows_of_race)
            careers = [self._careers[player] for _, player, _, _, _ in race]
            places = [place for _, _, place, _, _ in race]
            skills = rate([career.skill for career in careers], places)
            for row, career, skill in zip(race, careers, skills, strict=True):
                _, player, place, stored_rating, stored_change = row
                rating = skill.rating
                change = rating - career.rating
                career.skill = skill
                career.rating = rating
                career.races += 1
                if place == 1:
                    career.wins += 1
                if rating != stored_rating or change != stored_change:
                    corrections.append((rating, change, number, player))
            self._last_number = number
            self.races += 1
        return corrections

    def _correct_ledger(self, db: Transaction, corrections: Sequence[Sequence[object]]) -> None:
        columns = ("rating", "change")
        self._database.update_rows(db, "ledger", columns, ("number", "player"), corrections)

    def _finish(self, db: Transaction) -> None:
        """Rate the races that were saved since the last page was read, and store each skill."""
        query = f"{_LEDGER_ROWS} ORDER BY number, player"
        newest = db.execute(query, (self._last_number,)).fetchall()
        self._correct_ledger(db, self._rate(newest))
        corrections = []
        for stored in db.execute("SELECT mu, sigma, races, wins, id FROM players").fetchall():
            player = stored[-1]
            career = self._careers[player]
            mu, sigma = career.skill if career.races else (None, None)
            right = (mu, sigma, career.races, career.wins, player)
            if stored != right:
                corrections.append(right)
        columns = ("mu", "sigma", "races", "wins")
        self._database.update_rows(db, "players", columns, ("id",), corrections)
        db.execute("DELETE FROM unrated_merges")
