"""One race as a room runs it: from its countdown to its results."""

from collections import deque
from collections.abc import Callable

from maze_server.game.audience import Audience
from maze_server.game.end_rule import still_waits
from maze_server.game.entrants import Entrants
from maze_server.game.events import Backlog, Member, RaceEnded
from maze_server.game.ghost import GhostRacer
from maze_server.game.house_bots import HouseRacer, run_house
from maze_server.game.match import Match
from maze_server.game.race_feed import RaceFeed
from maze_server.game.seats import Seat, Seats
from maze_shared.mazes.grid import Course, Ghost
from maze_shared.options.race_options import RaceOptions
from maze_shared.protocol import messages as m
from maze_shared.protocol.codec import ProtocolError
from maze_shared.protocol.limits import MAX_RECORDED_STEPS, MAX_WAITING_STEPS
from maze_shared.records.details import Attendance
from maze_shared.rules.pace import LAG_MADE_GOOD_MS
from maze_shared.rules.race import Entry, Race, Stepped

_STEPS_AT_A_TIME = 256  # a few milliseconds at worst, after which other rooms get a turn
# In a room that cannot keep up, a racer with this many steps waiting is read no further for now.
_MAX_BACKLOG = 32 * 1024


class LiveRace:
    def __init__(
        self,
        number: int,
        course: Course,
        options: RaceOptions,
        match: Match | None,
        zero_ms: int,
        audience: Audience,
    ) -> None:
        self.number = number
        self.course, self.options, self.match = course, options, match
        self.entrants = Entrants()
        self.ghost: GhostRacer | None = None
        self.rated = self.listed = False
        self.daily: str | None = None  # its date
        self.zero_ms = zero_ms  # the room's time when the race clock reads 0
        self.race = Race(course.maze, options.rules, MAX_RECORDED_STEPS)
        self.feed = RaceFeed(audience, self.race, number)
        self.win: m.Win | None = None  # once it has been announced
        self.results: m.Results | None = None
        self.steps = 0
        self._house: deque[HouseRacer] = deque()
        self._audience = audience
        self._backlogged: dict[Member, Entry] = {}
        self._placed: list[Entry] = []
        self._clock_ms = 0  # the latest that the race has been run to

    @property
    def over(self) -> bool:
        return self.race.ended_ms is not None

    def enter(self, seat: Seat, now_ms: int) -> None:
        clock_ms = now_ms - self.zero_ms
        seat.entry = self.race.enter(seat.id, seat.name, bot=seat.bot, now_ms=clock_ms)
        self.entrants.add(seat, late=clock_ms > 0)
        self.feed.entered(seat.entry)
        if seat.house:
            seat.entry.house = True
            self._house.append(HouseRacer(seat.house, seat.entry, self.race))

    def add_ghost(self, ghost: Ghost, seat: Seat) -> None:
        self.ghost = GhostRacer(ghost, seat, self.race)
        self.feed.entered(self.ghost.entry)

    def move_ghost(self) -> Seat | None:
        """Return its seat if it has just finished."""
        if self.ghost and (stepped := self.ghost.advance(self._clock_ms)):
            self.feed.stepped(stepped)
            return None if stepped.entry.time_ms is None else self.ghost.seat
        return None

    def withdraw(self, entry: Entry) -> None:
        self.race.withdraw(entry)
        self.feed.withdrawn(entry)
        if not entry.seq:
            self.entrants.forget(entry.id)

    def move(self, member: Member, entry: Entry, move: m.Move, now_ms: int) -> None:
        """Queue steps with their arrival. That fixes their times, so they can wait for a tick."""
        race = self.race
        if len(entry.waiting) + len(move.steps) > MAX_WAITING_STEPS and not race.behind:
            self.run(now_ms)  # it may have finished, and then its steps are dropped
        if entry.time_ms is not None or race.ended_ms is not None:
            return
        received = entry.seq + len(entry.waiting)
        if move.seq > received + 1:
            raise ProtocolError(f"a gap in `seq`: the next step is number {received + 1}")
        steps = move.steps[received + 1 - move.seq :]
        clock_ms = now_ms - self.zero_ms
        if clock_ms < self._clock_ms:  # it is early, or a join has run the race while it waited
            if self._clock_ms > 0 and self._clock_ms - clock_ms > LAG_MADE_GOOD_MS:
                member.held_back = True
            clock_ms = self._clock_ms
        arrival = clock_ms * race.rules.speed
        if len(entry.waiting) + len(steps) > MAX_WAITING_STEPS:
            self._check_backlog(member, entry, len(steps), arrival)
        race.submit(entry, steps, arrival)
        if race.rules.fog and not race.behind:
            self.run(now_ms)  # the racer is waiting to see what this step reveals

    def run(self, now_ms: int) -> None:
        """Apply the steps that are due. If there are many, `race.behind` asks for another call."""
        if (clock_ms := now_ms - self.zero_ms) > self._clock_ms:
            self._clock_ms = clock_ms
        for event in self.race.advance(clock_ms, _STEPS_AT_A_TIME):
            if isinstance(event, Stepped):
                self.steps += 1
                self.feed.stepped(event)
            else:
                self._placed.append(event.entry)

    def stop(self) -> None:
        """End the race where it has got to."""
        if not self.over:
            self._placed += (placed.entry for placed in self.race.end(self._clock_ms))

    def end_if_nobody_is_trying(self, seats: Seats) -> None:
        race, whole_grace = self.race, "grace" in self.options.given
        if race.won_ms is None or race.behind:
            return
        if not still_waits(race, seats, self._clock_ms, whole_grace=whole_grace):
            self.stop()

    def conclude(self) -> RaceEnded:
        """Score the race that has ended, and return all that is to be stored."""
        race = self.race
        match = self.match.score(race, self.entrants.identities) if self.match else None
        people = [entry.name for entry in race.entries.values() if not entry.house]
        person = people[0] if len(people) == 1 else None
        players = self.entrants.participants(race, rated=self.rated and race.won_ms is not None)
        attendance = Attendance(players, self.daily, self.listed)
        return RaceEnded(race, self.course, self.zero_ms, self.options, match, person, attendance)

    def run_house(self, now_ms: int, may_think: Callable[[], bool]) -> None:
        if self._house and not self.race.behind:
            run_house(self._house, now_ms - self.zero_ms, may_think)

    def release_backlogs(self) -> None:
        for member, entry in list(self._backlogged.items()):
            if self.over or len(entry.waiting) < _MAX_BACKLOG // 2:
                del self._backlogged[member]
                self._audience.emit(Backlog(member, False))

    def _check_backlog(self, member: Member, entry: Entry, more: int, now: int) -> None:
        """Only steps sent ahead of the pace are a flood, not those that the room is late with."""
        if entry.pace_ahead.steps_after(now) + more > MAX_WAITING_STEPS and not member.held_back:
            raise ProtocolError(f"more than {MAX_WAITING_STEPS} steps are waiting", "flood")
        if len(entry.waiting) + more > _MAX_BACKLOG and member not in self._backlogged:
            self._backlogged[member] = entry
            self._audience.emit(Backlog(member, True))

    def newly_placed(self) -> list[Entry]:
        placed, self._placed = self._placed, []
        return placed

    def next_reveal_ms(self) -> int | None:
        """When a waiting step is next due, if fog makes its racer wait for what it shows."""
        if not self.race.rules.fog or self.over or (due := self.race.next_step_ms) is None:
            return None
        return self.zero_ms + due
