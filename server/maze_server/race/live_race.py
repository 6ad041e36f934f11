"""One race as a room runs it, from its countdown to its end."""

from collections import deque
from collections.abc import Callable

from maze_server.people.audience import Audience, Event, Member
from maze_server.people.seats import Seat, Seats
from maze_server.race.extra import Extra
from maze_server.race.feed import RaceFeed
from maze_server.race.house_bots import HouseRacer, run_house
from maze_server.race.plan import Plan
from maze_server.race.record import Lineup
from maze_shared.formatting import race_time
from maze_shared.protocol import messages as m
from maze_shared.protocol.codec import ProtocolError
from maze_shared.protocol.limits import MAX_RECORDED_STEPS, MAX_WAITING_STEPS
from maze_shared.rules.entry import LEVEL, Entry
from maze_shared.rules.race import Race
from maze_shared.store.details import WhoRaced

_STEPS_AT_A_TIME = 256  # a few milliseconds at worst, after which other rooms get a turn
# In a room that cannot keep up, a racer with this many steps waiting is read no further for now.
_MAX_BACKLOG = 32 * 1024
_IDLE_WARNING_MS = 10_000  # an end that a step would put off is announced this long before
_CROWD = 32  # in fog, this many racers are answered together
_CROWD_ANSWERED_MS = 25
_NAMES_LOGGED = 5


class Backlog(Event):
    """Stop reading a member's messages while its backlog of steps is full, or read them again."""

    member: Member
    full: bool


class LiveRace:
    """It joins a race's rules to a room: seats become entries, and moves become steps.

    Times that come in are the room's. Whatever a programme adds is in `extras`.
    """

    def __init__(self, plan: Plan, seats: Seats, audience: Audience, now_ms: int) -> None:
        self.plan = plan
        self.race = Race(plan.course.maze, plan.rules, MAX_RECORDED_STEPS)
        self.feed = RaceFeed(audience, self.race, plan, seats.member_in)
        self.lineup = Lineup()
        self.extras: list[Extra] = []
        self.house_bots: deque[HouseRacer] = deque()
        self.clock_ms = 0  # the latest that the race has been run to
        self.ends_ms = self.race.mode.ends_ms  # as the racers are to be told
        self.win: m.Win | None = None  # once it has been announced
        # In fog a racer waits to see what a step reveals. Otherwise the next tick will do.
        self.answers_each_step = False
        self._audience = audience
        self._backlogged: dict[Member, Entry] = {}
        self._places_shown = 0
        for seat in seats:
            self._enter(seat, now_ms, hunts=seat is plan.hunter)
        if plan.hunter and plan.hunter not in seats:
            self._enter(plan.hunter, now_ms, hunts=True)
            del self.lineup.seats[plan.hunter.id]
        self.feed.open()

    @property
    def over(self) -> bool:
        return self.race.ended_ms is not None

    @property
    def is_void(self) -> bool:
        stepped = (entry.seq and not entry.house for entry in self.race.everyone())
        return self.plan.stakes.from_first_step and not any(stepped)

    def catch_up(self, member: Member, seat: Seat | None, now_ms: int) -> None:
        """Show the race to someone who has just connected, and enter a late racer."""
        entry = self.race.entries.get(seat.id) if seat else None
        if entry or not seat or self.over:
            self.feed.catch_up(member, entry)
        elif self.plan.closed_words:
            return
        else:
            entry = self._enter(seat, now_ms)
            self.feed.show_latecomer(member, entry)
        for extra in self.extras:
            extra.catch_up(member, entry)
        if self.win:
            self._audience.send(member, self.win)

    def resume(self, seat: Seat) -> None:
        if (entry := self.race.entries.get(seat.id)) and not self.over:
            entry.forget_waiting()
            self.race.set_away(entry, False)
            entry.name = seat.name
            entry.looks = seat.colour, seat.character

    def mark_away(self, seat: Seat) -> None:
        if entry := self.race.entries.get(seat.id):
            self.race.set_away(entry, True)

    def withdraw(self, seat: Seat) -> None:
        entry = self.race.entries.get(seat.id)
        if not entry or self.over:
            return
        if self.race.withdraw(entry):
            seat.has_raced = True
        else:
            del self.lineup.seats[entry.id]
        self.feed.withdrawn(entry)
        self._note_crowd()
        if words := self.race.mode.leaving_words(entry):
            self._audience.announce(m.Notice(words))

    def move(self, member: Member, entry: Entry, move: m.Move, now_ms: int) -> None:
        """Queue steps with their arrival. That fixes their times, so they can wait for a tick."""
        race = self.race
        if len(entry.waiting) + len(move.steps) > MAX_WAITING_STEPS and not race.behind:
            self.run(now_ms)  # it may have finished, and then its steps are dropped
        if entry.stopped or race.ended_ms is not None:
            return
        next_seq = entry.seq + len(entry.waiting) + 1
        if move.seq > next_seq:
            raise ProtocolError(f"a gap in `seq`: the next step is number {next_seq}")
        steps = move.steps[next_seq - move.seq :]
        clock_ms = now_ms - self.plan.zero_ms
        if clock_ms < self.clock_ms:  # it is early, or a join has run the race while it waited
            if self.clock_ms > 0:
                member.late_ms = max(member.late_ms, self.clock_ms - clock_ms)
            clock_ms = self.clock_ms
        arrival = clock_ms * race.rules.speed
        if len(entry.waiting) + len(steps) > MAX_WAITING_STEPS:
            self._check_backlog(member, entry, len(steps), arrival)
        race.submit(entry, steps, arrival)
        if self.answers_each_step and entry.fog and not race.behind:
            self.run(now_ms)

    def run(self, now_ms: int) -> None:
        """Apply the steps that are due. If there are many, `race.behind` asks for another call."""
        clock_ms = now_ms - self.plan.zero_ms
        if clock_ms > self.clock_ms:
            self.clock_ms = clock_ms
        if steps := self.race.advance(clock_ms, _STEPS_AT_A_TIME):
            self.feed.stepped(steps)

    def stop(self) -> None:
        """End the race where it has got to."""
        if not self.over:
            self.race.end(self.clock_ms)

    def prepare_tick(self) -> bool:
        """Do all that comes before a tick is sent. Return whether a `players` row has changed."""
        race = self.race
        if race.mode.won_ms is not None:
            self._end_if_nobody_is_trying()
        if self._backlogged:
            self._read_again_from_those_who_caught_up()
        for extra in self.extras:
            extra.tick()
        changed = race.has_milestone or len(race.placed) > self._places_shown
        race.has_milestone = False
        self._places_shown = len(race.placed)
        return changed or bool(race.mode.news) or race.ended_ms is not None

    def send_tick(self, now_ms: int, may_think: Callable[[], bool]) -> None:
        """The rows that have moved, the win if it is new, and at the end every last row."""
        race = self.race
        if race.placed and not self.win and race.mode.won_ms is not None:
            self.feed.tick(urgent=race.winners())
            self._announce_win(race.mode.won_ms)
        else:
            self.feed.tick()
        if race.ended_ms is not None:
            self.feed.close(lift_fog=not self.is_void)
        elif self.house_bots and not race.behind:
            run_house(self.house_bots, now_ms - self.plan.zero_ms, may_think)

    def next_reveal_ms(self) -> int | None:
        """When steps must next be applied, if fog makes racers wait for what those show."""
        if not self.race.rules.fog or self.over:
            return None
        if not self.answers_each_step:
            ran_ms = self.plan.zero_ms + self.clock_ms
            return (ran_ms // _CROWD_ANSWERED_MS + 1) * _CROWD_ANSWERED_MS
        due_ms = self.race.next_step_ms
        return None if due_ms is None else self.plan.zero_ms + due_ms

    def who_raced(self, entries: list[Entry]) -> WhoRaced:
        """What the store is to know of these entries' players."""
        stakes = self.plan.stakes
        rated = stakes.rated and self.race.mode.won_ms is not None
        players = self.lineup.player_results(entries, rated=rated)
        who_raced = WhoRaced(players, listed=stakes.listed, zero_ms=self.plan.zero_utc_ms)
        for extra in self.extras:
            who_raced = extra.add_to_record(who_raced)
        return who_raced

    def _enter(self, seat: Seat, now_ms: int, *, hunts: bool = False) -> Entry:
        plan = self.plan
        entry = self.race.enter(
            seat.id,
            seat.name,
            bot=seat.bot,
            now_ms=now_ms - plan.zero_ms,
            role=plan.rules.mode.hunter if hunts else None,
            head_start=plan.head_start(seat) if plan.head_start else LEVEL,
            team=seat.team,
            for_fun=plan.only_server_run_count and not seat.is_run_by_server,
        )
        entry.house = seat.house is not None
        entry.looks = seat.colour, seat.character
        self.race.set_away(entry, not (seat.member or seat.is_run_by_server))
        self.lineup.seats[entry.id] = seat
        self._note_crowd()
        if seat.member:
            seat.member.late_ms = 0
        if seat.house:
            self.house_bots.append(HouseRacer(seat.house, entry, self.race))
        return entry

    def _note_crowd(self) -> None:
        """A crowd's steps cost less together, so they wait if nobody could outrun their sight."""
        rules = self.race.rules
        sees_ahead = (rules.fog - 1) * 1000 >= rules.speed * _CROWD_ANSWERED_MS
        can_wait = sees_ahead and len(self.race.entries) >= _CROWD
        self.answers_each_step = rules.fog > 0 and not can_wait

    def _announce_win(self, time_ms: int) -> None:
        winners = self.race.winners()
        names = [entry.name for entry in winners]
        self.win = m.Win(self.plan.number, [entry.id for entry in winners], time_ms)
        self.win.text = self.race.mode.who_won(winners)
        for extra in self.extras:
            extra.add_to_win(self.win)
        self._audience.announce(self.win)
        logged = ", ".join(names[:_NAMES_LOGGED])
        if len(names) > _NAMES_LOGGED:
            logged += " and more"
        verb = "wins" if len(names) == 1 else "win"
        self._audience.log(f"{logged} {verb} race {self.plan.number} in {race_time(time_ms)} s")

    def _end_if_nobody_is_trying(self) -> None:
        if self.race.behind or self.over:
            return
        mode = self.race.mode
        whole_grace = "grace" in self.plan.options.given
        idle_ms = mode.idle_ends_ms(self.race.everyone(), whole_grace=whole_grace)
        self.ends_ms = idle_ms if idle_ms - self.clock_ms <= _IDLE_WARNING_MS else mode.ends_ms
        if idle_ms <= self.clock_ms and idle_ms < mode.ends_ms:
            self.stop()

    def _check_backlog(self, member: Member, entry: Entry, more: int, now: int) -> None:
        """Only steps sent ahead of the pace are a flood, not those that the server is late with."""
        excused = member.late_ms * self.race.rules.speed // 1000
        if entry.pace.steps_after(now) + more > MAX_WAITING_STEPS + excused:
            raise ProtocolError(f"more than {MAX_WAITING_STEPS} steps are waiting", "flood")
        if len(entry.waiting) + more > _MAX_BACKLOG and member not in self._backlogged:
            self._backlogged[member] = entry
            self._audience.emit(Backlog(member, True))

    def _read_again_from_those_who_caught_up(self) -> None:
        for member, entry in list(self._backlogged.items()):
            if self.over or len(entry.waiting) < _MAX_BACKLOG // 2:
                del self._backlogged[member]
                self._audience.emit(Backlog(member, False))
