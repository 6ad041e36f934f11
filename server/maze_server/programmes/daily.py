"""The daily maze: one course a day for everyone, on which only a player's first try counts."""

from dataclasses import replace

from maze_server.people.audience import Audience
from maze_server.people.seats import Seat
from maze_server.programmes.plain import Describer, OwnLobby, Programme
from maze_server.race.extra import Extra
from maze_server.race.live_race import LiveRace
from maze_server.race.plan import Plan, Stakes
from maze_server.race.record import Saved, SavePlayers
from maze_shared.formatting import daily_line
from maze_shared.mazes.course import Course
from maze_shared.options.daily import date_of, seed_of
from maze_shared.options.race_options import RaceOptions
from maze_shared.protocol import messages as m
from maze_shared.rules.entry import Result, Role
from maze_shared.store.details import WhoRaced


class Daily(Programme):
    """Its course is made from the date."""

    @property
    def _date(self) -> str:
        """Today's, unless the next race is a retry of an earlier day's."""
        asked = self.room.settings.race.daily
        return asked if isinstance(asked, str) else date_of(self.room.setup.utc_ms())

    @property
    def stakes(self) -> Stakes:
        return super().stakes._replace(from_first_step=True)

    def card(self, options: RaceOptions, role: Role | None) -> m.Round:
        return m.Round("Daily maze", super().card(options, role).text)

    def is_ready(self, course: Course, now_ms: int) -> bool:
        if course.seed != seed_of(self._date):
            self.room.settings.discard_course()  # it was made before midnight
            return False
        return super().is_ready(course, now_ms)

    def describe(self, lobby: m.Lobby, now_ms: int) -> None:
        super().describe(lobby, now_ms)
        lobby.next += f". Only your first try on {self._date} counts."

    def describer(self) -> Describer:
        date = self._date

        def describe(seat: Seat, own: OwnLobby, is_awaited: bool) -> OwnLobby:
            if seat.bot or (seat.counted_player and seat.facts.date != date):
                return own
            if not seat.counted_player:
                note = "This is practice: a guest, or a second seat, enters no daily table."
            elif seat.facts.has_daily_try:
                note = "This is practice: you have had your try for the day."
            else:
                note = "This is your one try for the day. It counts from your first step."
            return own._replace(note=note)

        return describe

    def plan(self, course: Course, now_ms: int) -> Plan:
        plan = super().plan(course, now_ms)
        plan.options = replace(plan.options, daily=self._date)
        return plan

    def started(self, live: LiveRace) -> None:
        live.extras.append(_Tries(live, self.room.audience, str(live.plan.options.daily)))
        super().started(live)


class _Tries(Extra):
    """Each try is stored at its first step, so that no later one can pass for the first."""

    def __init__(self, live: LiveRace, audience: Audience, date: str) -> None:
        self._live = live
        self._audience = audience
        self._date = date
        self._stored: set[int] = set()  # by entry id

    def tick(self) -> None:
        race = self._live.race
        if not race.has_milestone:
            return
        begun = [entry for entry in race.everyone() if entry.seq and entry.id not in self._stored]
        self._stored.update(entry.id for entry in begun)
        who_raced = self._live.who_raced(begun)
        if who_raced.players:
            self._audience.emit(SavePlayers(who_raced))

    def add_to_record(self, who_raced: WhoRaced) -> WhoRaced:
        return who_raced._replace(daily=self._date)

    def add_to_results(self, results: m.Results) -> None:
        results.daily = self._date

    def add_to_summary(self, summary: m.Summary, result: Result, saved: Saved) -> None:
        entry = result.entry
        player = self._live.lineup.player(entry)
        if entry.bot or not (player and entry.seq):
            return
        if saved.first_tries is None:
            summary.lines.append("The daily table will have your first try once it is saved.")
        elif player not in saved.first_tries:
            summary.lines.append("This was practice: only your first try counts.")
        elif entry.time_ms is None:
            summary.lines.append("That was your try for the day. Any more are practice.")
        else:
            summary.share = daily_line(
                self._date, entry.time_ms, shortest=result.route_steps, steps=entry.seq
            )
