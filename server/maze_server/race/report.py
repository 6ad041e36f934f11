"""A race that has ended, in messages and words: its results, and each racer's own summary."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from itertools import accumulate

from msgspec.structs import replace

from maze_server.people.audience import Audience, Member
from maze_server.people.seats import Seats
from maze_server.race.live_race import LiveRace
from maze_server.race.record import RaceEnded, Saved
from maze_shared.formatting import (
    count,
    ordinal,
    race_time,
    teams_win,
    time_against,
    who_wins,
)
from maze_shared.options.daily import date_of
from maze_shared.protocol import messages as m
from maze_shared.rules.entry import Entry, Result
from maze_shared.rules.pace import GAP, to_ms
from maze_shared.store.details import MatchEnd, MatchRace, Rating

_NAMES_SHARED = 8
_TRAIL_PARTS = 24  # of the race. Within each, a screen shows a racer at an even pace
_MOST_TRAILS = 40
_MOST_TRAIL_STEPS = 40_000  # in one message
_MOST_TRAIL_STEPS_SENT = 4_000_000  # to all the viewers together


class Report:
    """It is made when a race ends, and announced once the store has answered."""

    def __init__(self, live: LiveRace, seats: Seats, audience: Audience) -> None:
        self.results = live.race.results(live.plan.course)  # best first
        self.date = date_of(live.plan.zero_utc_ms)
        self.points: Mapping[int, int] = {}  # that each entry gained in the match
        self.teams: list[m.TeamScore] | None = None
        self._live = live
        self._seats = seats
        self._audience = audience
        self._stayed = {each.entry.id: each for each in self.results if each.entry.left_ms is None}
        self._saved = Saved()
        self._message: m.Results | None = None
        self._scores: dict[int | None, m.Score] = {}  # in the match, by seat id

    def for_the_store(self, match: MatchRace | None, match_end: MatchEnd | None) -> RaceEnded:
        live = self._live
        who_raced = live.who_raced(live.race.everyone())._replace(match_end=match_end)
        # A race that everyone left is not stored, but what it settled for its players is.
        settles_something = match_end or (live.plan.stakes.from_first_step and who_raced.players)
        worth_saving = bool(live.race.entries or settles_something) and not live.is_void
        return RaceEnded(live.race, live.plan, who_raced, self._standings(), match, worth_saving)

    def announce(self, saved: Saved, match: m.MatchTable | None) -> None:
        live = self._live
        course = live.plan.course
        self._saved = saved
        results = m.Results(live.plan.number, self._standings(), course.shortest)
        results.replay = saved.replay
        results.best = saved.best
        results.previous_best_ms = saved.previous_best_ms
        if not live.is_void:
            results.seed = course.seed
            results.trails = self._trails() or None
        for row in results.standings:
            if moved := self._new_rating(live.race.entries[row.id]):
                row.rating = moved.rating
                row.rating_change = moved.change
        for extra in live.extras:
            extra.add_to_results(results)
        self._message = results
        self.announce_match(match)

    def announce_match(self, match: m.MatchTable | None) -> None:
        """Send each racer's summary, and the results with this table to all who saw the race."""
        self._use_table(match)
        for id in self._stayed:
            if member := self._seats.member_in(id):
                self._send_summary(member, id)
        assert self._message
        self._audience.send_to(self._live.feed.viewers(), self._message)

    def drop_match(self) -> None:
        """Its match has been started over, so its points say nothing."""
        self.teams = None
        self._use_table(None)

    def _use_table(self, match: m.MatchTable | None) -> None:
        """For whoever is shown the results from now on."""
        if self._message:
            self._scores = {row.id: row for row in match.table} if match else {}
            text = self._headline(match)
            self._message = replace(self._message, match=match, teams=self.teams, text=text)

    def catch_up(self, member: Member, id: int | None) -> None:
        if self._message:
            if id is not None and id in self._stayed:
                self._send_summary(member, id)
            self._audience.send(member, self._message)

    def _standings(self) -> list[m.Standing]:
        """A replay's standings, with how far each racer got, and in that order."""
        race = self._live.race
        rows = {row.id: row for row in race.standings()}
        for id, result in self._stayed.items():
            rows[id].points = self.points.get(id)
            if not race.mode.ranks_by_score:
                rows[id].progress = result.progress
        return [rows[id] for id in self._stayed]

    def _headline(self, match: m.MatchTable | None) -> str:
        race = self._live.race
        win = self._live.win
        if match and _is_over(match) and self.teams:
            return f"{teams_win([row.name for row in self.teams if row.place == 1])} the match"
        if match and _is_over(match):
            return f"{who_wins([row.name for row in match.table if row.place == 1])} the match"
        if not win:
            return race.mode.nobody_won
        if win.ghost_won and self._message and self._message.ghost:
            return f"{win.text} in {race_time(self._message.ghost.time_ms)} s"
        return f"{win.text} {race.mode.winning_words(race.winners()[0])}"

    def _send_summary(self, member: Member, id: int) -> None:
        result = self._stayed[id]
        score = self._scores.get(id)
        summary = m.Summary(self._live.plan.number, [], text=self._verdict(result, score))
        if score:
            summary.lines += _month_lines(score.season_points)
        summary.lines += self._rating_lines(result.entry)
        for extra in self._live.extras:
            extra.add_to_summary(summary, result, self._saved)
        summary.lines += self._time_lines(result)
        if share := summary.share or self._match_to_share():
            summary.share = f"{share} {member.server_url}".rstrip()
        if summary.lines or summary.share or summary.text:
            self._audience.send(member, summary)

    def _verdict(self, result: Result, score: m.Score | None) -> str:
        entry = result.entry
        if not (entry.seq or entry.score):
            return ""
        if not entry.seq and self._scores:
            return "You took no step, so you gain no points"
        place = ordinal(entry.place) if entry.place else ""
        if place and score and score.place != entry.place:
            place += f" this race, and {ordinal(score.place)} overall"
        return self._live.race.mode.verdict(result, place)

    def _match_to_share(self) -> str | None:
        """The end of a match, as a line for a chat."""
        match = self._message.match if self._message else None
        if not (match and _is_over(match) and len(match.table) > 1):
            return None
        rows = []
        for team in self.teams or ():
            rows.append(f"{ordinal(team.place)} {team.name}, {count(team.points, 'point')}")
        for row in () if self.teams else match.table[:_NAMES_SHARED]:
            month = f" (+{row.season_points} this month)" if row.season_points else ""
            rows.append(f"{ordinal(row.place)} {row.name}, {count(row.points, 'point')}{month}")
        return f"Maze Race {self.date}: {'; '.join(rows)}."

    def _new_rating(self, entry: Entry) -> Rating | None:
        lineup = self._live.lineup
        if lineup.why_unrated(entry):
            return None
        return self._saved.ratings.get(lineup.player(entry) or "")

    def _rating_lines(self, entry: Entry) -> Iterator[str]:
        if moved := self._new_rating(entry):
            so_far = " so far" if moved.provisional else ""
            yield f"Your rating{so_far} is {moved.rating} ({moved.change:+})"
        elif self._live.plan.stakes.promised_rating:
            yield self._why_no_rating(entry)

    def _why_no_rating(self, entry: Entry) -> str:
        race = self._live.race
        lineup = self._live.lineup
        if race.mode.won_ms is None:
            return "Not rated: nobody finished."
        if why := lineup.why_unrated(entry):
            return f"Not rated: {why}."
        others = (each.entry for each in self.results if each.entry is not entry)
        if all(lineup.why_unrated(other) for other in others if other.bot == entry.bot):
            return f"Not rated: no other {'bot' if entry.bot else 'player'} raced from the start."
        return "Your rating will change once the server has saved this race."

    def _time_lines(self, result: Result) -> Iterator[str]:
        plan = self._live.plan
        time_ms = result.entry.time_ms
        if time_ms is None or plan.rules.mode.ranks_by_score:
            return
        behind_ms = time_ms - to_ms(result.route_steps * GAP, plan.rules.speed)
        yield self._live.race.mode.time_words(behind_ms)
        player = self._live.lineup.player(result.entry) or ""
        best_ms = self._saved.previous_best_ms or self._saved.previous_bests.get(player)
        ghost = plan.course.ghost  # it has a line of its own
        if best_ms and not (ghost and ghost.time_ms == best_ms):
            yield time_against(time_ms - best_ms, "your best", "A new best,")

    def _trails(self) -> list[m.TrailShown]:
        """Everyone's, for the show after a race, or those of as many leaders as fit."""
        viewers = max(len(self._audience.everyone), 1)
        room = min(_MOST_TRAIL_STEPS, _MOST_TRAIL_STEPS_SENT // viewers)
        chosen: list[Entry] = []
        for result in self.results:
            steps = len(result.entry.steps)
            if 0 < steps <= room and len(chosen) < _MOST_TRAILS:
                chosen.append(result.entry)
                room -= steps + 2 * _TRAIL_PARTS
        last = max((entry.stepped_at for entry in chosen), default=0)
        part_ends = [last * part / _TRAIL_PARTS for part in range(1, _TRAIL_PARTS + 1)]
        trails = []
        for entry in chosen:
            times = list(accumulate(entry.waits))
            start = m.Spot(*entry.racer.maze.point(entry.start.tile))
            counts = [bisect_right(times, end) for end in part_ends]
            trails.append(m.TrailShown(entry.id, start, entry.steps.decode(), counts))
        return trails


def _is_over(match: m.MatchTable) -> bool:
    return match.race >= match.of and bool(match.table)


def _month_lines(added: int | None) -> list[str]:
    if added == 0:
        return ["No points for the month: a day's first match counts, on your best 12 days."]
    return [f"+{added} in this month's table"] if added else []
