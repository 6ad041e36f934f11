"""Reading ratings, the month's table, the daily table and a player's page."""

import json
from calendar import monthrange
from collections.abc import Callable, Mapping, Sequence
from datetime import date, timedelta
from functools import partial
from typing import Any, NamedTuple

from maze_shared.formatting import daily_line
from maze_shared.modes import MODES, USUAL_MODE
from maze_shared.names import name_key
from maze_shared.protocol.api import (
    Attempt,
    Champion,
    Daily,
    FoundPlayer,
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
from maze_shared.store.details import Day, Rating, WhoRaced
from maze_shared.store.ratings import LOWEST_RATING, PROVISIONAL_RACES, Skill
from maze_shared.store.removing import HIDDEN_NAME
from maze_shared.store.schema import DAILY_TRIES, PLAYERS, SEASONS
from maze_shared.store.seasons import month_of, places_by_points
from maze_shared.store.transaction import marks

_MOST_LEADERS = 100
_MOST_RATINGS = 200
_MOST_RECENT = 20
_MOST_ATTEMPTS = 1000
_MOST_FOUND = 20
_ONE_DAY = timedelta(days=1)

_REPLAY_IS_KEPT = "EXISTS (SELECT 1 FROM replays WHERE replays.race = races.id)"
_TRIES = (
    "SELECT player, t.replay, date, t.began_ms = daily.began_ms, daily.time_ms, t.shortest, steps,"
    f" {_REPLAY_IS_KEPT}, EXISTS (SELECT 1 FROM player_races p WHERE p.player = t.player"
    " AND p.race = races.id AND public_from IS NULL AND racers > 1)"
    " FROM daily JOIN daily_tries t USING (player, date)"
    " LEFT JOIN races ON races.replay = t.replay"
)


class _Try(NamedTuple):
    """A race at a daily maze, as `_TRIES` reads it."""

    player: str
    replay: str
    date: str
    is_first: bool
    first_time_ms: int | None
    shortest: int
    steps: int | None
    replay_is_kept: bool
    had_private_company: bool  # others raced it too, in a room that was not listed

    @property
    def share(self) -> str | None:
        if self.is_first and self.first_time_ms is not None and self.steps:
            return daily_line(
                self.date, self.first_time_ms, shortest=self.shortest, steps=self.steps
            )
        return None

    def replay_for(self, viewer: str, today: str) -> str | None:
        """Others get a first try's replay once its day is over, if it names nobody in private."""
        is_public = self.is_first and self.date < today and not self.had_private_company
        may_see = is_public or viewer == self.player
        return self.replay if self.replay_is_kept and may_see else None


class _PageRace(NamedTuple):
    """A player's part in a stored race."""

    id: int
    started: str
    racers: int
    place: int | None
    time_ms: int | None
    replay: str
    is_public: bool
    options: str  # JSON
    room: str
    in_match: bool

    @property
    def kind(self) -> str:
        options = json.loads(self.options)
        kind = _kind_of_race(options)
        if self.in_match:
            return f"{kind}, in a match"
        if self.room == MAIN_ROOM or options.get("daily"):
            return kind
        return f"{kind}, guest room"


class Leaderboards:
    """Every question about players. None of them writes to the store."""

    def __init__(self, database: Database) -> None:
        self._read = partial(database.read, since=PLAYERS)
        self._read_seasons = partial(database.read, since=SEASONS)
        self._read_tries = partial(database.read, since=DAILY_TRIES)

    def merged(self) -> dict[str, str]:
        """For each id that has been merged into another, the player that it leads to."""
        return dict(self._read_seasons("SELECT other, kept FROM merged_players"))

    def added_by(self, match: str) -> dict[str, int]:
        """What a match added to each player's month."""
        query = "SELECT player, added FROM match_places WHERE match_id = ?"
        return dict(self._read_seasons(query, match))

    def day_of(self, player: str, date: str) -> Day:
        """Whether a match and a try at the daily maze already count for a player on a date."""
        that_day = "WHERE player = asked.id AND date = ?"
        query = (
            f"SELECT EXISTS (SELECT 1 FROM match_places {that_day}),"
            f" EXISTS (SELECT 1 FROM daily {that_day})"
            " FROM (SELECT coalesce((SELECT kept FROM merged_players WHERE other = ?), ?) AS id)"
            " asked"
        )
        if not (rows := self._read_seasons(query, date, date, player, player)):
            return Day(has_match=False, has_daily_try=False)
        has_match, has_daily_try = rows[0]
        return Day(bool(has_match), bool(has_daily_try))

    def rating(self, player: str) -> Rating | None:
        rows = self._read("SELECT mu, races FROM players WHERE id = ? AND races > 0", player)
        if not rows:
            return None
        mu, races = rows[0]
        return Rating(Skill(mu).rating, races < PROVISIONAL_RACES)

    def name(self, player: str) -> str | None:
        """The name that a player last raced under, unless that has been removed or hidden."""
        rows = self._read("SELECT name FROM players WHERE id = ? AND name IS NOT NULL", player)
        if not rows:
            return None
        name: str = rows[0][0]
        return None if name_key(name) in self._hidden_names() else name

    def find(self, text: str) -> list[FoundPlayer]:
        """The players whose names hold this text, with those that match it whole first.

        It finds people who are on no table too, so it is for whoever runs the server.
        """
        wanted = name_key(text.strip())
        hidden = self._hidden_names()
        matches = []
        for id, name, bot in self._read("SELECT id, name, bot FROM players WHERE name IS NOT NULL"):
            key = name_key(name)
            if wanted and wanted in key and key not in hidden:
                matches.append(FoundPlayer(id, name, bool(bot), 0, None))
        matches.sort(key=lambda each: (name_key(each.name) != wanted, each.name, each.player))
        found = {each.player: each for each in matches[:_MOST_FOUND]}
        if not found:
            return []
        query = (
            "SELECT player, stored, started FROM"
            " (SELECT player, count(*) AS stored, max(race) AS latest FROM player_races"
            f" WHERE player IN ({marks(found)}) GROUP BY player) totals JOIN races ON id = latest"
        )
        for player, races, started in self._read(query, *found):
            found[player].races = races
            found[player].last_raced = started
        return list(found.values())

    def first_tries(self, who_raced: WhoRaced) -> set[str]:
        """The players for whom this daily race is the one that counts."""
        began = {each.player: who_raced.zero_ms + each.began_ms for each in who_raced.players}
        query = "SELECT player, began_ms FROM daily WHERE date = ? AND began_ms >= ?"
        rows = self._read(query, who_raced.daily, who_raced.zero_ms)
        return {player for player, began_ms in rows if began.get(player) == began_ms}

    def best_times(self, course: str, players: Sequence[str]) -> dict[str, int]:
        """The best time on a course of each of these players who has finished it."""
        if not players:
            return {}
        query = (
            "SELECT player, min(finishes.time_ms) FROM finishes JOIN player_races"
            f" USING (race, racer) WHERE course = ? AND player IN ({marks(players)})"
            " GROUP BY player"
        )
        return dict(self._read(query, course, *players))

    def rating_changes(self, replay: str) -> dict[str, Rating]:
        query = (
            "SELECT id, rating, races, change FROM ledger JOIN players ON id = player"
            " WHERE replay = ?"
        )
        return {
            id: Rating(rating, races < PROVISIONAL_RACES, change)
            for id, rating, races, change in self._read(query, replay)
        }

    def leaderboard(self, own: str = "") -> Leaderboard:
        """The player `own` comes after the leaders, if it is not one of them."""
        return Leaderboard(self._pool(own, bots=False), self._pool(own, bots=True))

    def _pool(self, own: str, *, bots: bool) -> list[Ranked]:
        rated = f"FROM players WHERE bot = {int(bots)} AND mu IS NOT NULL AND name IS NOT NULL"
        query = f"SELECT id, name, mu, races, wins {rated}"
        leaders = self._read(f"{query} ORDER BY mu DESC, id LIMIT ?", _MOST_LEADERS)
        placed = list(enumerate(leaders, 1))
        if _may_be_below(leaders, own):
            for row in self._read(f"{query} AND id = ?", own):
                _, _, mu, _, _ = row
                count = f"SELECT count(*) {rated} AND (mu > ? OR (mu = ? AND id < ?))"
                ((ahead,),) = self._read(count, mu, mu, own)
                placed.append((ahead + 1, row))
        shown = self._shown()
        return [
            Ranked(id, shown(name), Skill(mu).rating, races, wins, races < PROVISIONAL_RACES, place)
            for place, (id, name, mu, races, wins) in placed
        ]

    def season(self, month: str, today: str, own: str = "") -> Season:
        """The player `own` comes after the leaders, if it is not one of them."""
        read = self._read_seasons
        totals = "FROM season_totals t JOIN players ON id = player"
        query = f"SELECT player, name, points, days {totals} WHERE month = ?"
        best_first = "ORDER BY points DESC, days, name, player"
        rows = read(f"{query} {best_first} LIMIT ?", month, _MOST_LEADERS)
        places = places_by_points({id: points for id, _, points, _ in rows})
        if _may_be_below(rows, own):
            for row in read(f"{query} AND player = ?", month, own):
                _, _, points, _ = row
                count = "SELECT count(*) FROM season_totals WHERE month = ? AND points > ?"
                ((ahead,),) = read(count, month, points)
                places[own] = ahead + 1
                rows.append(row)
        shown = self._shown()
        table = [
            SeasonRow(id, shown(name), points, days, places[id]) for id, name, points, days in rows
        ]
        query = (
            f"SELECT t.month, player, name {totals} JOIN (SELECT month, max(points) AS most"
            " FROM season_totals WHERE month < ? GROUP BY month) best"
            " ON t.month = best.month AND points = most ORDER BY t.month DESC, name LIMIT ?"
        )
        winners = read(query, month_of(today), _MOST_LEADERS)
        champions = [Champion(won_in, id, shown(name)) for won_in, id, name in winners]
        return Season(month, _days_left(month, today), table, champions)

    def daily(self, day: str, today: str, viewer: str = "") -> Daily:
        """`viewer` is a player who has proved who it is, and so may see its own replay."""
        query = (
            "SELECT player, name, moves, time_ms FROM daily JOIN players ON id = player"
            " WHERE date = ? AND name IS NOT NULL"
            " ORDER BY time_ms IS NULL, time_ms, began_ms LIMIT ?"
        )
        shown = self._shown()
        attempts = {
            id: Attempt(id, shown(name), moves, time_ms)
            for id, name, moves, time_ms in self._read(query, day, _MOST_ATTEMPTS)
        }
        for first_try in self._tries("date = ? AND t.began_ms = daily.began_ms", day):
            if attempt := attempts.get(first_try.player):
                attempt.share = first_try.share
                attempt.replay = first_try.replay_for(viewer, today)
        return Daily(day, list(attempts.values()))

    def player(self, id: str, today: str, viewer: str = "") -> PlayerPage | None:
        """`viewer` is as in `daily`."""
        id = self.merged().get(id, id)
        query = "SELECT name, bot, mu, races, wins FROM players WHERE id = ? AND name IS NOT NULL"
        if not (rows := self._read(query, id)):
            return None
        name, bot, mu, races, wins = rows[0]
        query = (
            "SELECT started, rating, replay, change FROM ledger"
            " WHERE player = ? ORDER BY number DESC LIMIT ?"
        )
        history = []
        changes = {}
        for started, rating, replay, change in reversed(self._read(query, id, _MOST_RATINGS)):
            history.append(RatingThen(started, max(rating, LOWEST_RATING)))
            changes[replay] = change
        return PlayerPage(
            player=id,
            name=self._shown()(name),
            bot=bool(bot),
            rating=Skill(mu).rating if races else None,
            provisional=races < PROVISIONAL_RACES,
            races=races,
            wins=wins,
            history=history,
            recent=self._recent(id, today, viewer, changes),
            daily_streak=self._streak(id, today),
        )

    def _recent(
        self, player: str, today: str, viewer: str, changes: Mapping[str, int]
    ) -> list[RecentRace]:
        """`changes` has what each rated race did to the player's rating, by replay."""
        if not (races := self._latest_races(player, today)):
            return []
        replays = [race.replay for race in races]
        found = self._tries(f"player = ? AND t.replay IN ({marks(replays)})", player, *replays)
        tries = {each.replay: each for each in found}
        recent = []
        for race in races:
            row = RecentRace(race.started, race.racers, race.kind, race.place, race.time_ms)
            row.rating_change = changes.get(race.replay)
            if daily_try := tries.get(race.replay):
                row.practice = not daily_try.is_first
                row.share = daily_try.share
                row.replay = daily_try.replay_for(viewer, today)
            if race.is_public:
                row.replay = race.replay
            recent.append(row)
        return recent

    def _latest_races(self, player: str, today: str) -> list[_PageRace]:
        is_public = f"public_from <= ? AND {_REPLAY_IS_KEPT}"
        races = (
            f"SELECT race, started, racers, place, time_ms, replay, {is_public}, options, room,"
            " EXISTS (SELECT 1 FROM match_races m WHERE m.race = races.id)"
            " FROM player_races JOIN races ON races.id = race WHERE player = ?"
        )
        latest = "ORDER BY race DESC LIMIT ?"
        rows = self._read(f"{races} {latest}", today, player, _MOST_RECENT)
        # Races in private rooms must not push those that have a replay off the page.
        rows += self._read(f"{races} AND {is_public} {latest}", today, player, today, _MOST_RECENT)
        by_id = {race.id: race for race in map(_PageRace._make, rows)}
        return [by_id[id] for id in sorted(by_id, reverse=True)]

    def _tries(self, condition: str, *arguments: object) -> list[_Try]:
        return [_Try(*row) for row in self._read_tries(f"{_TRIES} WHERE {condition}", *arguments)]

    def _streak(self, player: str, today: str) -> int:
        """The days in a row on which it finished the daily maze. Today's can still be raced."""
        query = "SELECT date FROM daily WHERE player = ? AND time_ms IS NOT NULL"
        finished = {date.fromisoformat(day) for (day,) in self._read(query, player)}
        day = date.fromisoformat(today)
        if day not in finished:
            day -= _ONE_DAY
        streak = 0
        while day in finished:
            streak += 1
            day -= _ONE_DAY
        return streak

    def _hidden_names(self) -> set[str]:
        return {name for (name,) in self._read("SELECT name FROM hidden_names")}

    def _shown(self) -> Callable[[str], str]:
        """A function that gives what a page shows for a stored name."""
        hidden = self._hidden_names()
        return lambda name: HIDDEN_NAME if name_key(name) in hidden else name


def _may_be_below(leaders: list[Any], own: str) -> bool:
    """Whether a player may have a place below these rows, each of which starts with an id."""
    is_full = len(leaders) == _MOST_LEADERS
    return bool(own) and is_full and all(row[0] != own for row in leaders)


def _days_left(month: str, today: str) -> int:
    first = date.fromisoformat(f"{month}-01")
    _, days = monthrange(first.year, first.month)
    if month == month_of(today):
        return days - date.fromisoformat(today).day + 1
    return days if month > month_of(today) else 0


def _kind_of_race(options: dict[str, Any]) -> str:
    """What a player's page calls a race that was stored with these options."""
    if options.get("daily"):
        return "Daily maze"
    if options.get("ghost"):
        return "Ghost race"
    mode = MODES.get(options.get("mode", ""), USUAL_MODE)
    return mode.card(None, fog=bool(options.get("fog")), gems=bool(options.get("gems"))).name
