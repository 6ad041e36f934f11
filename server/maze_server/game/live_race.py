"""One race as a room runs it: from its countdown to its results."""

from collections import deque
from collections.abc import Callable

from msgspec.structs import replace

from maze_server.game import results
from maze_server.game.audience import Audience
from maze_server.game.events import Backlog, DailyBegun, Member, RaceEnded, Saved, Terms
from maze_server.game.ghost import GhostRacer
from maze_server.game.house_bots import HouseRacer, run_house
from maze_server.game.lanterns import Lanterns
from maze_server.game.outcome import Showing, showings, standings
from maze_server.game.race_feed import RaceFeed, only_the_class_races
from maze_server.game.register import Register
from maze_server.game.seats import Seat, Seats
from maze_server.game.trails import trails
from maze_shared.options.daily import date_of
from maze_shared.protocol import messages as m
from maze_shared.protocol.codec import ProtocolError
from maze_shared.protocol.limits import MAX_RECORDED_STEPS, MAX_WAITING_STEPS
from maze_shared.rules.entry import Entry, Role
from maze_shared.rules.head_starts import start_with
from maze_shared.rules.race import Race
from maze_shared.store.details import Attendance, MatchEnd, MatchRace

_STEPS_AT_A_TIME = 256  # a few milliseconds at worst, after which other rooms get a turn
# In a room that cannot keep up, a racer with this many steps waiting is read no further for now.
_MAX_BACKLOG = 32 * 1024
_IDLE_WARNING_MS = 10_000  # an end that a step would put off is announced this long before
_CROWD, _CROWD_ANSWERED_MS = 32, 25  # in fog, this many racers are answered together, this often


class LiveRace:
    def __init__(self, terms: Terms, seats: Seats, audience: Audience, now_ms: int) -> None:
        self.terms = terms
        self.race = Race(terms.course.maze, terms.rules, MAX_RECORDED_STEPS)
        self.register = Register()
        self._is_a_show = is_a_show = bool(terms.options.fog) and only_the_class_races(seats)
        self.feed = RaceFeed(audience, self.race, terms, seats.member_in, is_a_show)
        self.lanterns = Lanterns(self.race, in_party=terms.party)
        self.showings: list[Showing] = []  # once it has ended
        self.points: dict[int, int] = {}  # that each entry then gained in the match
        self.ghost: GhostRacer | None = None
        self.steps = 0
        self._rows_changed = False  # whether a step has changed anything in a `players` row
        self.ends_ms = self.race.mode.ends_ms  # as the racers are to be told
        self._audience, self._member_in = audience, seats.member_in
        self._win: m.Win | None = None  # once it has been announced
        self._results: m.Results | None = None
        self._summaries: dict[int, m.Summary] = {}
        self._match_share: str | None = None
        self._scores: dict[int | None, m.Score] = {}  # in the match, by seat id
        self._house: deque[HouseRacer] = deque()
        self._backlogged: dict[Member, Entry] = {}
        self._set_off: list[Entry] = []  # since the last tick
        self._places_counted = 0
        self._clock_ms = 0  # the latest that the race has been run to
        for seat in (*seats, *([terms.hunter] if terms.hunter and terms.hunter.is_extra else [])):
            self._enter(seat, now_ms)
        self.feed.open()
        if terms.course.ghost:
            self.ghost = GhostRacer(seats.new_id(), terms.course.ghost, self.race.maze)
            self.feed.entered(self.ghost.entry)

    @property
    def over(self) -> bool:
        return self.race.ended_ms is not None

    @property
    def date(self) -> str:
        return date_of(self.terms.zero_utc_ms)

    @property
    def has_house_bots(self) -> bool:
        return bool(self._house)

    @property
    def is_void(self) -> bool:
        """A daily race in which no person stepped costs no attempt, so it gives nothing away."""
        stepped = (entry.seq and not entry.house for entry in self.race.everyone())
        return self.terms.daily is not None and not any(stepped)

    @property
    def answers_each_step(self) -> bool:
        """In fog a racer waits to see what a step reveals. Otherwise the next tick will do.

        A crowd's steps cost far less together, so they wait a little if nobody could run out of
        known tiles in that time.
        """
        rules = self.race.rules
        sees_ahead = (rules.fog - 1) * 1000 >= rules.speed * _CROWD_ANSWERED_MS
        return rules.fog > 0 and not (sees_ahead and len(self.race.entries) >= _CROWD)

    def is_closed_to(self, seat: Seat) -> bool:
        """Nobody joins a race late whose fog any watcher could see through."""
        return self._is_a_show and not self.over and seat.id not in self.race.entries

    def catch_up(self, member: Member, seat: Seat | None, now_ms: int) -> None:
        """Show the race to someone who has just connected, and enter a late racer."""
        entry = self.race.entries.get(seat.id) if seat else None
        late = self._enter(seat, now_ms) if seat and not entry and not self.over else None
        self.feed.catch_up(member, entry or late)
        if late:
            self.feed.entered(late)
        own = self._summary_for(member, seat.id) if seat else None
        for message in filter(None, (self._win, own, self._results)):
            self._audience.send(member, message)

    def resume(self, seat: Seat) -> None:
        if (entry := self.race.entries.get(seat.id)) and not self.over:
            entry.forget_waiting()
            self.race.set_away(entry, False)
            entry.name, entry.looks = seat.name, (seat.colour, seat.character)
            self.register.add(seat, late=False)

    def mark_away(self, seat: Seat) -> None:
        if entry := self.race.entries.get(seat.id):
            self.race.set_away(entry, True)

    def withdraw(self, seat: Seat) -> None:
        if (entry := self.race.entries.get(seat.id)) and not self.over:
            self.race.withdraw(entry)
            self.feed.withdrawn(entry)
            if not (entry.seq or self.race.left[-1:] == [entry]):
                self.register.forget(entry.id)
            if entry.minotaur:
                self._audience.announce(m.Notice("The Minotaur has left, so the gems are safe."))

    def give_lantern(self, seat: Seat | None, id: int) -> None:
        giver = self.race.entries.get(seat.id) if seat else None
        other = self.lanterns.give(giver, id)
        assert giver
        self.feed.hint(giver, other)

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
        clock_ms = now_ms - self.terms.zero_ms
        if clock_ms < self._clock_ms:  # it is early, or a join has run the race while it waited
            if self._clock_ms > 0:
                member.late_ms = max(member.late_ms, self._clock_ms - clock_ms)
            clock_ms = self._clock_ms
        arrival = clock_ms * race.rules.speed
        if len(entry.waiting) + len(steps) > MAX_WAITING_STEPS:
            self._check_backlog(member, entry, len(steps), arrival)
        race.submit(entry, steps, arrival)
        if (
            race.rules.fog
            and self.answers_each_step
            and not race.behind
            and race.mode.is_in_fog(entry)
        ):
            self.run(now_ms)

    def run(self, now_ms: int) -> None:
        """Apply the steps that are due. If there are many, `race.behind` asks for another call."""
        if (clock_ms := now_ms - self.terms.zero_ms) > self._clock_ms:
            self._clock_ms = clock_ms
        steps, gems = self.race.advance(clock_ms, _STEPS_AT_A_TIME), self.race.maze.gems
        self.steps += len(steps)
        for step in steps:
            self.feed.stepped(step)
            if step.seq == 1:
                self._set_off.append(step.entry)
            if step.seq == 1 or step.tile in gems:
                self._rows_changed = True

    def stop(self) -> None:
        """End the race where it has got to."""
        if not self.over:
            self.race.end(self._clock_ms)

    def tick(self) -> list[Entry]:
        """Do all that comes before a tick is sent. Return the newly placed, if it has been won."""
        self._end_if_nobody_is_trying()
        for member, entry in list(self._backlogged.items()):
            if self.over or len(entry.waiting) < _MAX_BACKLOG // 2:
                del self._backlogged[member]
                self._audience.emit(Backlog(member, False))
        if self.ghost and (stepped := self.ghost.advance(self._clock_ms)):
            self.feed.stepped(stepped)
            self._rows_changed |= stepped.entry.time_ms is not None or bool(self.race.maze.gems)
        if self._set_off and self.terms.daily:
            self._audience.emit(DailyBegun(self._attendance(self._set_off)))
        self._set_off = []
        placed = self.race.placed[self._places_counted :]
        self._places_counted += len(placed)
        self._rows_changed |= bool(placed or self.race.mode.news)
        for entry in placed if self.terms.party and not self.over else ():
            self.feed.lift_fog_for(entry)
        if self.over:
            self.showings = showings(self.race, self.terms.course)
        return placed if self.race.mode.won_ms is not None else []

    def take_rows_changed(self) -> bool:
        changed, self._rows_changed = self._rows_changed, False
        return changed

    def send_tick(self) -> None:
        """The rows that have moved, the win if it is new, and at the end every last row."""
        just_won = not self._win and bool(self.race.placed) and self.race.mode.won_ms is not None
        self.feed.tick(urgent=self.race.winners() if just_won else ())
        if just_won:
            self._win = results.win_message(self.race, self.terms)
            self._audience.announce(self._win)
            self._audience.log(results.win_for_the_log(self.race, self._win))
        if self.over:
            self.feed.close(lift_fog=not self.is_void)

    def run_house(self, now_ms: int, may_think: Callable[[], bool]) -> None:
        if self._house and not self.race.behind:
            run_house(self._house, now_ms - self.terms.zero_ms, may_think)

    def ended(self, match: MatchRace | None, match_end: MatchEnd | None = None) -> RaceEnded:
        attendance = self._attendance(self.race.everyone())._replace(match_end=match_end)
        # A race that everyone left is not stored, but their attempts at the daily course are.
        something = bool(
            self.race.entries or match_end or (attendance.daily and attendance.players)
        )
        worth_saving = something and not self.is_void
        return RaceEnded(self.race, self.terms, match, attendance, worth_saving, self._standings())

    def salvage(self) -> RaceEnded:
        """After a fault, end the race with as little more of the game's code as will store it."""
        self.stop()
        try:
            return self.ended(None)
        except Exception:  # the fault may be in there, and has been logged already
            return RaceEnded(self.race, self.terms, None, Attendance())

    def announce_results(self, saved: Saved, match: m.MatchTable | None) -> None:
        race, terms = self.race, self.terms
        self._results = results.results_message(
            race, terms, self._standings(), self.register, saved
        )
        if self.is_void:
            self._results.seed = None
        else:
            best_first = (showing.entry for showing in self.showings)
            self._results.trails = trails(race, best_first, len(self._audience.everyone)) or None
        self._summaries = {
            showing.entry.id: results.summary(showing, race, terms, self.register, saved)
            for showing in self.showings
            if showing.entry.left_ms is None
        }
        self.announce_match(match)

    def announce_match(self, match: m.MatchTable | None) -> None:
        """Send each racer's summary, and the results with this table to all who saw the race."""
        assert self._results
        self._results = results.with_match(self._results, match, self._win)
        self._match_share = results.match_to_share(match, self.date)
        self._scores = {row.id: row for row in match.table} if match else {}
        for id in self._summaries:
            if (member := self._member_in(id)) and (own := self._summary_for(member, id)):
                self._audience.send(member, own)
        self._audience.send_to(self.feed.viewers(), self._results)

    def next_reveal_ms(self) -> int | None:
        """When steps must next be applied, if fog makes racers wait for what those show."""
        if not self.race.rules.fog or self.over:
            return None
        if not self.answers_each_step:
            ran_ms = self.terms.zero_ms + self._clock_ms
            return (ran_ms // _CROWD_ANSWERED_MS + 1) * _CROWD_ANSWERED_MS
        return None if (due := self.race.next_step_ms) is None else self.terms.zero_ms + due

    def _summary_for(self, member: Member, id: int) -> m.Summary | None:
        if not (own := self._summaries.get(id)):
            return None
        if score := self._scores.get(id):
            own = results.in_match(own, score, self.race.entries[id].place)
        share = own.share or self._match_share
        share = share and f"{share} {member.server_url}".rstrip()
        return replace(own, share=share) if own.lines or share or own.text else None

    def _enter(self, seat: Seat, now_ms: int) -> Entry:
        clock_ms, role = now_ms - self.terms.zero_ms, self._role_of(seat)
        entry = self.race.enter(seat.id, seat.name, bot=seat.bot, now_ms=clock_ms, role=role)
        entry.house, entry.looks = seat.house is not None, (seat.colour, seat.character)
        self.race.set_away(entry, not (seat.member or seat.is_run_by_server))
        self.register.add(seat, late=clock_ms > 0)
        if seat.member:
            seat.member.late_ms = 0
        if seat.house:
            self._house.append(HouseRacer(seat.house, entry, self.race))
        if seat.of_class:
            steps = (bot.steps for bot in self.terms.class_bots if bot.player == seat.player)
            self.race.submit(entry, next(steps), 0)
        return entry

    def _role_of(self, seat: Seat) -> Role:
        terms, given = self.terms, self.terms.head_starts
        if terms.options.has_goal:
            return Role(start_with(terms.course, given.share(seat)) if given else None)
        return Role(None, given.worth(seat) if given else 1, seat is terms.hunter)

    def _standings(self) -> list[m.Standing]:
        rows = standings(self.race, self.terms.course, self.showings)
        for row in rows:
            row.points = self.points.get(row.id)
        return rows

    def _attendance(self, entries: list[Entry]) -> Attendance:
        terms, won = self.terms, self.race.mode.won_ms is not None
        players = self.register.results(entries, rated=terms.rated and won)
        return Attendance(players, terms.daily, terms.listed, terms.zero_utc_ms)

    def _end_if_nobody_is_trying(self) -> None:
        race, mode = self.race, self.race.mode
        if mode.won_ms is None or race.behind or self.over:
            return
        whole_grace = "grace" in self.terms.options.given
        idle_ms = mode.idle_ends_ms(race.everyone(), whole_grace=whole_grace)
        self.ends_ms = idle_ms if idle_ms - self._clock_ms <= _IDLE_WARNING_MS else mode.ends_ms
        if idle_ms <= self._clock_ms and idle_ms < mode.ends_ms:
            self.stop()

    def _check_backlog(self, member: Member, entry: Entry, more: int, now: int) -> None:
        """Only steps sent ahead of the pace are a flood, not those that the server is late with."""
        excused = member.late_ms * self.race.rules.speed // 1000
        if entry.pace_ahead.steps_after(now) + more > MAX_WAITING_STEPS + excused:
            raise ProtocolError(f"more than {MAX_WAITING_STEPS} steps are waiting", "flood")
        if len(entry.waiting) + more > _MAX_BACKLOG and member not in self._backlogged:
            self._backlogged[member] = entry
            self._audience.emit(Backlog(member, True))
