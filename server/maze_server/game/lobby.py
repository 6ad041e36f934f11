"""Between races: it says what the next one is and waits for, and starts it when it is time."""

from collections.abc import Callable
from functools import partial

from maze_server.game.audience import Audience
from maze_server.game.entrants import has_rivals, may_be_rated
from maze_server.game.match import Match
from maze_server.game.phases import Phases
from maze_server.game.seats import Seats
from maze_server.game.settings import Settings
from maze_server.game.start_rule import Readiness, StartRule
from maze_shared.options import daily
from maze_shared.protocol import messages as m

_LEADERS_SHOWN = 10  # of a match's table. The results have all of it


class Lobby:
    def __init__(
        self,
        audience: Audience,
        seats: Seats,
        phases: Phases,
        settings: Settings,
        min_players: int,
        new_match_id: Callable[[], str],
        *,
        main_room: bool,
        rates: bool,
        today: Callable[[], str],
    ) -> None:
        self.draining = False  # if so, no new race starts
        self.stale = False  # something has happened that may change the start
        self.starts_ms: int | None = None
        self._audience, self._seats, self._phases = audience, seats, phases
        self._settings = settings
        self._rule = StartRule(min_players)
        self._new_match_id = new_match_id
        self._server_hold = main_room and settings.room.hold
        self._main_room, self._rates, self._today = main_room, rates, today
        self._match: Match | None = None
        self._announced = self._news()

    @property
    def can_race(self) -> bool:
        options = self._settings.race
        racers = (seat for seat in self._seats if seat.can_race(options))
        return bool(self._audience.everyone) and any(seat.member or seat.house for seat in racers)

    def call_race(self) -> None:
        self._rule.called = self.stale = True

    def reopen(self, now_ms: int) -> None:
        self._rule.reopen(now_ms)
        self.stale = True

    def tick(self, now_ms: int) -> None:
        self.stale = False
        sits_out = partial(
            self._phases.sitting_out.check,
            options=self._settings.race,
            race=self._phases.number + 1,
            begun=False,
        )
        here = [seat for seat in self._seats.connected() if not sits_out(seat)]
        racers = Readiness(len(here), sum(not s.idle for s in here), sum(s.ready for s in here))
        can_race, hold = self.can_race and not self.draining, self._settings.room.hold
        starts_ms = self._rule.starts_at(now_ms, racers, can_race=can_race, hold=hold)
        due = starts_ms is not None and starts_ms <= now_ms
        if due:
            self.starts_ms = None
            self._announced = (None, *self._announced[1:])  # the countdown says so itself
        else:
            self.starts_ms = starts_ms
        self.announce_changes(now_ms)
        if due:
            self._start(now_ms)

    def _start(self, now_ms: int) -> None:
        settings = self._settings
        date = self._today() if settings.race.daily else None
        course = settings.take_course()
        if not course or (date and course.seed != daily.seed_of(date)):
            return  # yesterday's is dropped, and today's is on its way
        live = self._phases.start(course, settings.race, self._next_match(), now_ms)
        live.rated = self._rates and may_be_rated(settings.race)
        live.listed, live.daily = self._main_room or settings.room.listed, date

    @property
    def _rated(self) -> bool:
        options = self._settings.race
        racers = (seat for seat in self._seats.connected() if seat.can_race(options))
        return self._rates and may_be_rated(options) and has_rivals(racers)

    def announce_changes(self, now_ms: int) -> None:
        if (news := self._news()) != self._announced:
            self._announced = news
            self._audience.announce(self.message(now_ms))

    def message(self, now_ms: int) -> m.Lobby:
        wait_ms = None if self.starts_ms is None else max(self.starts_ms - now_ms, 0)
        settings = self._settings
        lobby = m.Lobby(self._rule.min_players, wait_ms, settings.public)
        lobby.fixed_seed = settings.race.seed is not None or None
        lobby.rated = self._rated
        lobby.server_hold = (self._server_hold and settings.room.hold) or None
        if match := self._next_match():
            lobby.match = m.Match(
                match.counted + 1, match.races, match.table(self._seats, _LEADERS_SHOWN)
            )
        return lobby

    def _news(self) -> tuple[object, ...]:
        match, settings = self._next_match(), self._settings
        return (
            self.starts_ms,
            settings.race,
            settings.room,
            match,
            match and match.counted,
            self._rated,
        )

    def _next_match(self) -> Match | None:
        """The match that the next race belongs to."""
        races = self._settings.room.match
        if not races:
            self._match = None
        elif not self._match or self._match.over or self._match.races != races:
            self._match = Match(self._new_match_id(), races)
        return self._match
