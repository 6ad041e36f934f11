"""Reading ratings, the leaderboard, a player's page and the daily table."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import itemgetter

from maze_shared.names import name_key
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
from maze_shared.records.details import Attendance, Rating
from maze_shared.records.ratings import LOWEST_RATING, PROVISIONAL_RACES, Skill
from maze_shared.records.schema import PLAYERS

HIDDEN_NAME = "(name removed)"
_LEADERS, _HISTORY, _RECENT, _ATTEMPTS = 100, 200, 20, 1000


class Leaderboards:
    def __init__(self, database: Database) -> None:
        self._read = partial(database.read, since=PLAYERS)

    def rating(self, player: str) -> Rating | None:
        rows = self._read("SELECT mu, races FROM players WHERE id = ? AND races > 0", player)
        return next(
            (Rating(Skill(mu).rating, races < PROVISIONAL_RACES) for mu, races in rows), None
        )

    def name(self, player: str) -> str | None:
        """The name that a player last raced under, unless that has been removed."""
        rows = self._read("SELECT name FROM players WHERE id = ? AND name IS NOT NULL", player)
        return next((name for (name,) in rows if self._shown()(name) == name), None)

    def first_tries(self, attendance: Attendance) -> set[str]:
        """The players for whom this daily race is the one that counts."""
        began = {each.player: attendance.zero_ms + each.began_ms for each in attendance.players}
        query = "SELECT player, began_ms FROM daily WHERE date = ? AND began_ms >= ?"
        rows = self._read(query, attendance.daily, attendance.zero_ms)
        return {player for player, began_ms in rows if began.get(player) == began_ms}

    def best_times(self, course: str, players: Sequence[str]) -> dict[str, int]:
        """The best time on a course of each of these players who has finished it."""
        query = (
            "SELECT player, min(finishes.time_ms) FROM finishes JOIN player_races"
            f" USING (race, racer) WHERE course = ? AND player IN ({','.join('?' * len(players))})"
            " GROUP BY player"
        )
        return dict(self._read(query, course, *players)) if players else {}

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
        listed = "public_from <= ? AND EXISTS (SELECT 1 FROM replays WHERE replays.race = races.id)"
        query = (
            f"SELECT race, started, racers, place, time_ms, replay, {listed}"
            " FROM player_races JOIN races ON races.id = race WHERE player = ? {}"
            " ORDER BY race DESC LIMIT ?"
        )
        # Races in private rooms must not push those that have a replay off the page.
        latest = self._read(query.format(""), today, id, _RECENT)
        with_replay = self._read(query.format(f"AND {listed}"), today, id, today, _RECENT)
        recent = [
            RecentRace(
                started, racers, place, time_ms, changes.get(replay), replay if public else None
            )
            for _, started, racers, place, time_ms, replay, public in sorted(
                {*latest, *with_replay}, key=itemgetter(0), reverse=True
            )
        ]
        history = [RatingThen(row[0], max(row[1], LOWEST_RATING)) for row in reversed(rated)]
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
        return lambda name: HIDDEN_NAME if name_key(name) in hidden else name
