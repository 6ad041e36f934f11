"""Between races: it says what the next one waits for, and starts it when the start rule allows."""

from maze_server.game.audience import Audience
from maze_server.game.events import CourseWanted
from maze_server.game.phases import Phases
from maze_server.game.seats import Seats
from maze_server.game.start_rule import StartRule
from maze_shared.mazes.grid import Course
from maze_shared.options.race_options import RaceOptions
from maze_shared.protocol import messages as m


class Lobby:
    def __init__(
        self,
        audience: Audience,
        seats: Seats,
        phases: Phases,
        options: RaceOptions,
        min_players: int,
    ) -> None:
        self.draining = False  # if so, no new race starts
        self.stale = False  # something has happened that may change the start
        self.starts_ms: int | None = None
        self._audience, self._seats, self._phases = audience, seats, phases
        self._options = options
        self._rule = StartRule(min_players)
        self._next_course: Course | None = None

    @property
    def can_race(self) -> bool:
        return bool(self._audience.everyone) and any(s.member or s.house for s in self._seats)

    def offer(self, course: Course) -> None:
        self._next_course = course
        self.stale = True

    def call_race(self) -> None:
        self._rule.called = self.stale = True

    def reopen(self, now_ms: int) -> None:
        self._rule.reopen(now_ms)
        self.stale = True

    def tick(self, now_ms: int) -> None:
        self.stale = False
        ready = [seat.ready for seat in self._seats.connected()]
        starts_ms = self._rule.starts_at(now_ms, ready, self.can_race and not self.draining)
        if starts_ms is not None and starts_ms <= now_ms:
            self.starts_ms = None
            if course := self._next_course:
                self._next_course = None
                self._audience.emit(CourseWanted())
                self._phases.start(course, self._options, now_ms)
        elif starts_ms != self.starts_ms:
            self.starts_ms = starts_ms
            self._audience.announce(self.message(now_ms))

    def message(self, now_ms: int) -> m.Lobby:
        wait_ms = None if self.starts_ms is None else max(self.starts_ms - now_ms, 0)
        return m.Lobby(self._rule.min_players, wait_ms)
