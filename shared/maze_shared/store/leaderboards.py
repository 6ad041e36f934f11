"""Reading ratings, the leaderboard, the month's table, a player's page and the daily table."""

import json
from calendar import monthrange
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from functools import partial
from operator import itemgetter
from typing import Any

from maze_shared.names import name_key
from maze_shared.protocol.api import (
    Attempt,
    Champion,
    Daily,
    Leaderboard,
    PlayerPage,
    Ranked,
    RatingThen,
    RecentRace,
    Season,
    SeasonRow,
)
from maze_shared.protocol.links import MAIN_ROOM
from maze_shared.store.database import Database
from maze_shared.store.details import Attendance, Rating
from maze_shared.store.ratings import LOWEST_RATING, PROVISIONAL_RACES, Skill
from maze_shared.store.schema import PLAYERS, SEASONS
from maze_shared.store.seasons import places_by_points

HIDDEN_NAME = "(name removed)"
_LEADERS, _HISTORY, _RECENT, _ATTEMPTS = 100, 200, 20, 1000
_KINDS = {"daily": "Daily maze", "ghost": "Ghost race", "gems": "Gem hunt", "fog": "Fog race"}


class Leaderboards:
    def __init__(self, database: Database) -> None:
        self._read = partial(database.read, since=PLAYERS)
        self._read_seasons = partial(database.read, since=SEASONS)

    def merged(self) -> dict[str, str]:
        """The player that each id leads to which has been merged into another."""
        return dict(self._read_seasons("SELECT other, kept FROM merged_players"))

    def added_by(self, match: str) -> dict[str, int]:
        """What a match added to each player's month."""
        query = "SELECT player, added FROM match_places WHERE match_id = ?"
        return dict(self._read_seasons(query, match))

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

    def leaderboard(self, own: str = "") -> Leaderboard:
        """The player `own` comes after the leaders, if it is not one of them."""
        shown, pools = self._shown(), []
        rated = "FROM players WHERE bot = ? AND mu IS NOT NULL AND name IS NOT NULL"
        query = f"SELECT id, name, mu, races, wins {rated}"
        for bot in (0, 1):
            rows = self._read(f"{query} ORDER BY mu DESC, id LIMIT ?", bot, _LEADERS)
            placed = list(enumerate(rows, 1))
            for row in self._read(f"{query} AND id = ?", bot, own) if _lacks(rows, own) else ():
                ahead = f"SELECT count(*) {rated} AND (mu > ? OR (mu = ? AND id < ?))"
                placed.append((1 + self._read(ahead, bot, row[2], row[2], own)[0][0], row))
            pools.append(
                [
                    Ranked(id, shown(name), Skill(mu).rating, n, wins, n < PROVISIONAL_RACES, place)
                    for place, (id, name, mu, n, wins) in placed
                ]
            )
        return Leaderboard(*pools)

    def season(self, month: str, today: str, own: str = "") -> Season:
        """The player `own` comes after the leaders, if it is not one of them."""
        read, shown = self._read_seasons, self._shown()
        totals = "FROM season_totals t JOIN players ON id = player"
        query = f"SELECT player, name, points, days {totals} WHERE month = ?"
        rows = read(f"{query} ORDER BY points DESC, days, name, player LIMIT ?", month, _LEADERS)
        places = places_by_points({id: points for id, _, points, _ in rows})
        for row in read(f"{query} AND player = ?", month, own) if _lacks(rows, own) else ():
            ahead = "SELECT count(*) FROM season_totals WHERE month = ? AND points > ?"
            places[own] = 1 + read(ahead, month, row[2])[0][0]
            rows.append(row)
        table = [SeasonRow(id, shown(name), n, days, places[id]) for id, name, n, days in rows]
        query = (
            f"SELECT t.month, player, name {totals} JOIN (SELECT month, max(points) AS most"
            " FROM season_totals WHERE month < ? GROUP BY month) best"
            " ON t.month = best.month AND points = most ORDER BY t.month DESC, name LIMIT ?"
        )
        won = [Champion(of, id, shown(name)) for of, id, name in read(query, today[:7], _LEADERS)]
        return Season(month, _days_left(month, today), table, won)

    def player(self, id: str, today: str) -> PlayerPage | None:
        id = self.merged().get(id, id)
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
            f"SELECT race, started, racers, place, time_ms, replay, {listed}, options, room,"
            " (SELECT 1 FROM match_races m WHERE m.race = races.id)"
            " FROM player_races JOIN races ON races.id = race WHERE player = ? {}"
            " ORDER BY race DESC LIMIT ?"
        )
        # Races in private rooms must not push those that have a replay off the page.
        latest = self._read(query.format(""), today, id, _RECENT)
        with_replay = self._read(query.format(f"AND {listed}"), today, id, today, _RECENT)
        rows = sorted({*latest, *with_replay}, key=itemgetter(0), reverse=True)
        recent = [
            RecentRace(
                *(started, racers, _kind(*facts), place, time_ms),
                *(changes.get(replay), replay if public else None),
            )
            for _, started, racers, place, time_ms, replay, public, *facts in rows
        ]
        history = [RatingThen(row[0], max(row[1], LOWEST_RATING)) for row in reversed(rated)]
        rating, provisional = Skill(mu).rating if races else None, races < PROVISIONAL_RACES
        name, streak = self._shown()(name), self._streak(id, today)
        return PlayerPage(
            id, name, bool(bot), rating, provisional, races, wins, history, recent, streak
        )

    def daily(self, day: str) -> Daily:
        query = (
            "SELECT player, name, moves, time_ms FROM daily JOIN players ON id = player"
            " WHERE date = ? AND name IS NOT NULL ORDER BY"
            " time_ms IS NULL, time_ms, began_ms LIMIT ?"
        )
        shown, rows = self._shown(), self._read(query, day, _ATTEMPTS)
        return Daily(
            day, [Attempt(id, shown(name), moves, time_ms) for id, name, moves, time_ms in rows]
        )

    def _streak(self, player: str, today: str) -> int:
        """The days in a row on which it finished the daily maze. Today's can still be raced."""
        query = "SELECT date FROM daily WHERE player = ? AND time_ms IS NOT NULL"
        days = {date.fromisoformat(day) for (day,) in self._read(query, player)}
        last = date.fromisoformat(today)
        last, streak = last if last in days else last - timedelta(days=1), 0
        while last - timedelta(days=streak) in days:
            streak += 1
        return streak

    def _shown(self) -> Callable[[str], str]:
        hidden = {name for (name,) in self._read("SELECT name FROM hidden_names")}
        return lambda name: HIDDEN_NAME if name_key(name) in hidden else name


def _lacks(leaders: list[Any], own: str) -> bool:
    return bool(own) and len(leaders) == _LEADERS and all(row[0] != own for row in leaders)


def _days_left(month: str, today: str) -> int:
    days = monthrange(int(month[:4]), int(month[5:]))[1]
    if month == today[:7]:
        return days - int(today[8:]) + 1
    return days if month > today[:7] else 0


def _kind(stored_options: str, room: str, in_match: int | None) -> str:
    options = json.loads(stored_options)
    kind = {"rush": "Gem rush", "minotaur": "Minotaur"}.get(options.get("mode"))
    kind = kind or next((words for name, words in _KINDS.items() if options.get(name)), "Race")
    if in_match:
        return f"{kind}, in a match"
    return kind if room == MAIN_ROOM or options.get("daily") else f"{kind}, guest room"
