"""Reading ratings, the leaderboard, a player's page and the daily table."""

from collections.abc import Callable
from functools import partial

from maze_shared.protocol.api import (
    Attempt,
    Daily,
    Leaderboard,
    PlayerPage,
    Ranked,
    RatingThen,
    RecentRace,
)
from maze_shared.records.database import Database
from maze_shared.records.details import Rating
from maze_shared.records.ratings import PROVISIONAL_RACES, Skill
from maze_shared.records.schema import PLAYERS

HIDDEN_NAME = "(name removed)"
_LEADERS, _HISTORY, _RECENT, _ATTEMPTS = 100, 200, 20, 1000


class Boards:
    def __init__(self, database: Database) -> None:
        self._read = partial(database.read, since=PLAYERS)

    def rating(self, player: str) -> Rating | None:
        rows = self._read("SELECT mu, races FROM players WHERE id = ? AND races > 0", player)
        return next(
            (Rating(Skill(mu).rating, races < PROVISIONAL_RACES) for mu, races in rows), None
        )

    def rating_changes(self, replay: str) -> dict[str, Rating]:
        query = (
            "SELECT id, rating, races, change FROM ledger JOIN"
            " players ON id = player WHERE replay = ?"
        )
        rows = self._read(query, replay)
        return {
            id: Rating(rating, races < PROVISIONAL_RACES, change)
            for id, rating, races, change in rows
        }

    def leaderboard(self) -> Leaderboard:
        query = (
            "SELECT id, name, mu, races, wins FROM players WHERE bot = ? AND mu IS NOT NULL"
            " AND name IS NOT NULL ORDER BY mu DESC, id LIMIT ?"
        )
        shown = self._shown()
        people, bots = (
            [
                Ranked(id, shown(name), Skill(mu).rating, races, wins, races < PROVISIONAL_RACES)
                for id, name, mu, races, wins in self._read(query, bot, _LEADERS)
            ]
            for bot in (0, 1)
        )
        return Leaderboard(people, bots)

    def player(self, id: str, today: str) -> PlayerPage | None:
        query = "SELECT name, bot, mu, races, wins FROM players WHERE id = ? AND name IS NOT NULL"
        if not (rows := self._read(query, id)):
            return None
        ((name, bot, mu, races, wins),) = rows
        query = (
            "SELECT started, rating, replay, change FROM ledger"
            " WHERE player = ? ORDER BY number DESC LIMIT ?"
        )
        rated = self._read(query, id, _HISTORY)
        changes = {replay: change for _, _, replay, change in rated}
        query = (
            "SELECT started, racers, place, time_ms, replay,"
            " public_from <= ? AND EXISTS (SELECT 1 FROM replays WHERE replays.race = races.id)"
            " FROM player_races JOIN races ON races.id = race"
            " WHERE player = ? ORDER BY race DESC LIMIT ?"
        )
        recent = [
            RecentRace(
                started, racers, place, time_ms, changes.get(replay), replay if public else None
            )
            for started, racers, place, time_ms, replay, public in self._read(
                query, today, id, _RECENT
            )
        ]
        history = [RatingThen(started, rating) for started, rating, _, _ in reversed(rated)]
        rating, provisional = Skill(mu).rating if races else None, races < PROVISIONAL_RACES
        return PlayerPage(
            id, self._shown()(name), bool(bot), rating, provisional, races, wins, history, recent
        )

    def daily(self, date: str) -> Daily:
        query = (
            "SELECT player, name, moves, time_ms FROM daily JOIN players ON id = player"
            " WHERE date = ? AND name IS NOT NULL ORDER BY"
            " time_ms IS NULL, time_ms, began_ms LIMIT ?"
        )
        shown, rows = self._shown(), self._read(query, date, _ATTEMPTS)
        return Daily(
            date, [Attempt(id, shown(name), moves, time_ms) for id, name, moves, time_ms in rows]
        )

    def _shown(self) -> Callable[[str], str]:
        hidden = {name for (name,) in self._read("SELECT name FROM hidden_names")}
        return lambda name: HIDDEN_NAME if name.casefold() in hidden else name
