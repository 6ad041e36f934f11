"""A room: its seats and its phases. It takes messages and times, and returns events."""

from collections.abc import Callable

from maze_server.audience import FOG_NOTICE, Audience
from maze_server.events import Deserted, Dismiss, Event, Member, Note, RaceEnded, WantCourse
from maze_server.heat import Heat
from maze_server.lobby import Lobby
from maze_server.seats import Seat, Seats
from maze_shared.mazes.grid import Course
from maze_shared.options import RaceOptions
from maze_shared.protocol import messages as m
from maze_shared.protocol.codec import ProtocolError
from maze_shared.protocol.limits import PHASE_REPEAT_MS, TICK_MS, VERSION
from maze_shared.rules.race import Entry

FEATURES = ["fog", "lobby", "replays", "rooms"]
DESERTED_MS = 60_000
_IDLE_TICK_MS = 1000


class Room:
    def __init__(
        self,
        code: str,
        options: RaceOptions,
        course: Course | None,
        now_ms: int,
        *,
        new_token: Callable[[], str],
        min_players: int = 1,
        max_players: int = 200,
    ) -> None:
        self.code = code
        self.options = options
        self.phase = "lobby"
        self.draining = False  # if so, no new race starts
        self._outbox: list[Event] = []
        self.seats = Seats(max_players, new_token)
        self._audience = Audience(self.seats, self._outbox)
        self._lobby = Lobby(min_players)
        self._next_course: Course | None = course
        self._heat: Heat | None = None  # the present race, or in the lobby the last one
        self._storing = False
        self._starts_ms: int | None = None
        self._ticked_ms = now_ms - TICK_MS
        self._prompted = False  # something has happened that the lobby should look at
        self._phase_sent = (now_ms, 0)  # when, and with which `ends_ms`
        self._occupied_ms = now_ms
        self._earlier_steps = 0
        if not course:
            self._outbox.append(WantCourse())
        for bot in options.bots:
            self._audience.seat_changed(self.seats.add(bot.strategy, bot=True, house=bot))

    def join(
        self, member: Member, hello: m.Hello, now_ms: int, host_key: str | None = None
    ) -> list[Event]:
        """Let in a member whose secrets are right. `host_key` is for the room's maker."""
        self._run(now_ms)
        seat = None
        if hello.role == "racer":
            try:
                seat = self._resume(hello.token) if hello.token else self._seat(hello)
            except ProtocolError as error:
                self._outbox.append(Dismiss(member, error.code, str(error)))
                return self._events()
            self.seats.occupy(seat, member)
            self._audience.seat_changed(seat)
        self._outbox.append(Note(f"{seat.name} is in" if seat else "a watcher is in"))
        self._greet(member, seat, host_key, now_ms)
        self._prompted = True
        return self._events()

    def receive(self, member: Member, message: m.Message, now_ms: int) -> list[Event]:
        seat = self.seats.of(member)
        try:
            if seat and isinstance(message, m.Move):
                self._move(member, seat, message, now_ms)
            elif seat and isinstance(message, m.Ready):
                seat.ready = message.ready
                self._audience.seat_changed(seat)
            elif member.host and isinstance(message, m.Start):
                self._call_race(member)
            elif member.host and isinstance(message, m.Kick):
                self._kick(member, message.id, now_ms)
            elif isinstance(message, m.Hello):
                raise ProtocolError("`hello` is sent only once")
            elif isinstance(message, m.Move | m.Ready):
                self._forbid(member, "A watcher cannot race.")
            else:
                self._forbid(member, "Only the host can do that.")
        except ProtocolError as error:
            self._outbox.append(Dismiss(member, error.code, f"Cut off: {error}."))
            return self.drop(member, now_ms, for_good=True)
        return self._events()

    def drop(self, member: Member, now_ms: int, *, for_good: bool) -> list[Event]:
        """A connection has gone. Unless it is for good, its seat is held."""
        self._run(now_ms)
        self._audience.remove(member)
        self._occupied_ms = now_ms
        self._prompted = True
        if (seat := self.seats.of(member)) and for_good:
            self._vacate(seat, "left")
        elif seat:
            self.seats.hold(seat, now_ms)
            self._audience.seat_changed(seat)
            self._outbox.append(Note(f"{seat.name} is away"))
        return self._events()

    def offer(self, course: Course) -> list[Event]:
        """Hand over the next race's course."""
        self._next_course = course
        self._prompted = True
        return self._events()

    def recorded(self, now_ms: int, replay: str | None, best: m.Best | None = None) -> list[Event]:
        """The race that ended has been stored, or could not be: announce its results."""
        heat = self._heat
        assert heat and self._storing
        course = heat.course
        heat.results = m.Results(
            heat.number, heat.race.standings(), course.shortest, course.seed, replay, best
        )
        self._storing = False
        self._clear_readiness()
        self._audience.announce(heat.results)
        self._lobby.reopen(now_ms)
        self._prompted = True
        self._set_phase("lobby", now_ms)
        return self._events()

    @property
    def steps(self) -> int:
        """How many steps this room has applied in all."""
        return self._earlier_steps + (self._heat.steps if self._heat else 0)

    @property
    def wake_ms(self) -> int:
        """When `advance` is next needed."""
        # Ticks fall on the same multiples in every room, so that one wake-up serves them all.
        tick_ms = (self._ticked_ms // TICK_MS + 1) * TICK_MS
        heat = self._heat
        if heat and self.phase == "countdown":
            return min(tick_ms, heat.zero_ms)
        if heat and self.phase == "racing":
            return min(tick_ms, heat.next_reveal_ms() or tick_ms)
        if self._prompted or self._audience.has_news:
            return tick_ms
        idle_ms = self._ticked_ms + _IDLE_TICK_MS
        return max(tick_ms, min(idle_ms, self._starts_ms or idle_ms))

    def advance(self, now_ms: int, may_think: Callable[[], bool] = lambda: True) -> list[Event]:
        """Bring the room up to this time. House bots think only while `may_think` allows."""
        self._run(now_ms)
        if now_ms // TICK_MS > self._ticked_ms // TICK_MS:
            self._ticked_ms = now_ms
            self._tick(now_ms, may_think)
        return self._events()

    def _events(self) -> list[Event]:
        events = self._outbox.copy()
        self._outbox.clear()
        return events

    def _seat(self, hello: m.Hello) -> Seat:
        if self.seats.full:
            if not (absent := self.seats.longest_away()):
                raise ProtocolError(
                    f"The room is full, with {self.seats.capacity} racing. You can still watch.",
                    "full",
                )
            self._vacate(absent, "lost the seat to a newcomer")
        return self.seats.add(hello.name, bot=bool(hello.bot))

    def _resume(self, token: str) -> Seat:
        if not (seat := self.seats.by_token(token)):
            raise ProtocolError("That seat is no longer held.", "bad_token")
        if seat.member:
            self._dismiss(seat.member, "replaced", "Your seat was resumed from another connection.")
        if seat.entry:
            seat.entry.waiting.clear()
        return seat

    def _greet(self, member: Member, seat: Seat | None, host_key: str | None, now_ms: int) -> None:
        """Send the present state, the same way for a join, a late join and a resume."""
        heat, entry = self._heat, seat.entry if seat else None
        welcome = m.Welcome(VERSION, FEATURES, self.code, heat.number if heat else 0)
        welcome.host_key, welcome.host = host_key, member.host or None
        if seat:
            welcome.id, welcome.name, welcome.token = seat.id, seat.name, seat.token
            welcome.seq = entry.seq if entry else 0
            welcome.trail = entry.racer.trail.decode() if entry else ""
        self._audience.send(member, welcome)
        self._audience.add(member)
        self._audience.send(member, self._lobby_message(now_ms))
        if self.options.fog and not seat and not member.host:
            self._audience.send(member, FOG_NOTICE)
        # In the lobby, only a racer who was in the last race is shown how it ended.
        if heat and (self.phase != "lobby" or entry):
            heat.coverage.catch_up(member, entry)
            if seat and not entry and not heat.over:
                heat.enter(seat, now_ms)
            for message in filter(None, (heat.win, heat.results)):
                self._audience.send(member, message)
        self._audience.send(member, self._phase_message(now_ms))

    def _move(self, member: Member, seat: Seat, move: m.Move, now_ms: int) -> None:
        heat = self._heat
        if heat and seat.entry and self.phase != "lobby" and move.race == heat.number:
            heat.move(seat.entry, move, now_ms)
        else:
            self._audience.send(member, m.Refused(move.race, move.seq, "not_racing"))

    def _call_race(self, host: Member) -> None:
        if self.phase != "lobby":
            self._forbid(host, "A race is already on.")
        elif self.draining:
            self._forbid(host, "The server is shutting down, and starts no more races.")
        elif not self._can_race():
            self._forbid(host, "There is nobody to race yet.")
        else:
            self._lobby.called = self._prompted = True

    def _kick(self, host: Member, id: int, now_ms: int) -> None:
        self._run(now_ms)
        if not (seat := self.seats.by_id(id)):
            self._forbid(host, "No racer has that id.")
            return
        if seat.member:
            self._dismiss(seat.member, "kicked", "The host removed you from the room.")
        self._vacate(seat, "was kicked")

    def _forbid(self, member: Member, why: str) -> None:
        self._audience.send(member, m.Error("not_allowed", why))

    def _dismiss(self, member: Member, code: str, why: str) -> None:
        self._audience.remove(member)
        self._outbox.append(Dismiss(member, code, why))

    def _vacate(self, seat: Seat, how: str) -> None:
        self.seats.remove(seat)
        self._audience.seat_left(seat)
        if self._heat and seat.entry and not self._heat.over:
            self._heat.withdraw(seat.entry)
        self._outbox.append(Note(f"{seat.name} {how}"))

    def _run(self, now_ms: int) -> None:
        if (heat := self._heat) and self.phase != "lobby":
            if self.phase == "countdown" and now_ms >= heat.zero_ms:
                self._set_phase("racing", now_ms)
            heat.run(now_ms)

    def _tick(self, now_ms: int, may_think: Callable[[], bool]) -> None:
        for seat in self.seats.expired(now_ms):
            self._vacate(seat, "did not come back")
        if self.phase == "lobby":
            self._tick_lobby(now_ms)
        if self._heat and self.phase != "lobby" and not self._storing:
            self._tick_race(self._heat, now_ms, may_think)
        else:
            self._audience.announce_players()
        if now_ms - self._phase_sent[0] >= PHASE_REPEAT_MS:
            self._set_phase(self.phase, now_ms)
        if self._audience.everyone:
            self._occupied_ms = now_ms
        elif now_ms - self._occupied_ms >= DESERTED_MS and not self._storing:
            self._occupied_ms = now_ms
            self._outbox.append(Deserted())

    def _can_race(self) -> bool:
        return bool(self._audience.everyone) and any(s.member or s.house for s in self.seats)

    def _tick_lobby(self, now_ms: int) -> None:
        self._prompted = False
        ready = [seat.ready for seat in self.seats.connected()]
        starts_ms = self._lobby.starts_at(now_ms, ready, self._can_race() and not self.draining)
        if starts_ms is not None and starts_ms <= now_ms:
            self._starts_ms = None
            if self._next_course:
                self._start(self._next_course, now_ms)
        elif starts_ms != self._starts_ms:
            self._starts_ms = starts_ms
            self._audience.announce(self._lobby_message(now_ms))

    def _start(self, course: Course, now_ms: int) -> None:
        number = self._heat.number + 1 if self._heat else 1
        self._earlier_steps = self.steps
        zero_ms = now_ms + round(self.options.countdown * 1000)
        heat = self._heat = Heat(number, course, self.options.rules, zero_ms, self._audience)
        self._next_course = None
        heat.coverage.open()
        for seat in self.seats:
            if seat.entry and seat.entry.place:
                self._audience.seat_changed(seat)
            heat.enter(seat, now_ms)
        racers = len(heat.race.entries)
        self._outbox += WantCourse(), Note(f"race {number} starts with {racers} racing")
        self._set_phase("countdown", now_ms)
        self._run(now_ms)

    def _tick_race(self, heat: Heat, now_ms: int, may_think: Callable[[], bool]) -> None:
        placed = heat.newly_placed()
        for entry in placed:
            if seat := self.seats.by_id(entry.id):
                seat.wins += entry.place == 1
                self._audience.seat_changed(seat)
        if heat.over:
            self._clear_readiness()
        self._audience.announce_players()
        winners = heat.race.winners() if placed and not heat.win else []
        heat.coverage.tick(urgent=winners)
        if winners:
            self._announce_win(heat, winners)
        if heat.over:
            heat.coverage.close()
            self._storing = True
            self._outbox.append(RaceEnded(heat.race, heat.course, heat.zero_ms))
            return
        if heat.win and heat.race.ends_ms != self._phase_sent[1]:
            self._set_phase(self.phase, now_ms)
        heat.run_house(now_ms, may_think)

    def _announce_win(self, heat: Heat, winners: list[Entry]) -> None:
        time_ms = heat.race.won_ms or 0
        heat.win = m.Win(heat.number, [entry.id for entry in winners], time_ms)
        self._audience.announce(heat.win)
        names = ", ".join(entry.name for entry in winners[:5]) + " and more" * (len(winners) > 5)
        verb = "wins" if len(winners) == 1 else "win"
        self._outbox.append(Note(f"{names} {verb} race {heat.number} in {time_ms / 1000:.3f} s"))

    def _clear_readiness(self) -> None:
        for seat in self.seats:
            if seat.ready:
                seat.ready = False
                self._audience.seat_changed(seat)

    def _set_phase(self, phase: str, now_ms: int) -> None:
        self.phase = phase
        message = self._phase_message(now_ms)
        self._phase_sent = now_ms, message.ends_ms or 0
        self._audience.announce(message)

    def _phase_message(self, now_ms: int) -> m.Phase:
        heat = self._heat
        if not heat or self.phase == "lobby":
            return m.Phase("lobby", heat.number if heat else 0, 0)
        return m.Phase(self.phase, heat.number, now_ms - heat.zero_ms, heat.race.ends_ms)

    def _lobby_message(self, now_ms: int) -> m.Lobby:
        wait_ms = None if self._starts_ms is None else max(self._starts_ms - now_ms, 0)
        return m.Lobby(self._lobby.min_players, wait_ms)
