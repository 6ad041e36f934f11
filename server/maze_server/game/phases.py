"""A room's phases: from the lobby, through a countdown and a race, back to the lobby."""

from collections.abc import Callable

from maze_server.game.audience import Audience
from maze_server.game.events import Member, RaceEnded, Saved
from maze_server.game.live_race import LiveRace
from maze_server.game.match import Match
from maze_server.game.results import Results
from maze_server.game.roster import Roster
from maze_server.game.seats import Seat, Seats
from maze_server.game.sitting_out import SittingOut
from maze_shared.mazes.grid import Course
from maze_shared.names import clip
from maze_shared.options.race_options import RaceOptions
from maze_shared.protocol import messages as m
from maze_shared.protocol.limits import PHASE_REPEAT_MS


class Phases:
    def __init__(self, audience: Audience, seats: Seats, roster: Roster, now_ms: int) -> None:
        self.phase = "lobby"
        self.live: LiveRace | None = None  # the present race, or in the lobby the last one
        self.storing = False  # the race is over, and its results wait for the store
        self._audience, self._seats, self._roster = audience, seats, roster
        self.sitting_out = SittingOut(audience, roster)
        self.results = Results(audience, seats, roster)
        self._announced_ms = now_ms
        self._announced_ends_ms: int | None = None
        self._earlier_steps = 0

    @property
    def number(self) -> int:
        """Of the present race, or in the lobby of the last one."""
        return self.live.number if self.live else 0

    @property
    def steps(self) -> int:
        """How many steps all the room's races have applied."""
        return self._earlier_steps + (self.live.steps if self.live else 0)

    def start(
        self, course: Course, options: RaceOptions, match: Match | None, now_ms: int
    ) -> LiveRace:
        self._earlier_steps = self.steps
        zero_ms = now_ms + round(options.countdown * 1000)
        live = self.live = LiveRace(
            self.number + 1, course, options, match, zero_ms, self._audience
        )
        out = {
            s for s in self._seats if self.sitting_out.check(s, options, live.number, begun=True)
        }
        self._audience.divide({seat.member for seat in out if seat.member})
        live.feed.open()
        for seat in self._seats:
            if seat.entry and (seat.entry.place or seat.entry.racer.maze.gems):
                self._roster.changed(seat)
            seat.entry = None
            if seat not in out:
                live.enter(seat, now_ms)
        if ghost := course.ghost:
            seat = self._seats.add(f"{clip(ghost.name, 10)} ghost", bot=True, ghost=True)
            live.add_ghost(ghost, seat)
            self._roster.changed(seat)
        self._audience.log(f"race {live.number} starts with {len(live.race.entries)} racing")
        self._set_phase("countdown", now_ms)
        self.run(now_ms)
        return live

    def move(self, member: Member, seat: Seat, move: m.Move, now_ms: int) -> None:
        live = self.live
        racing = self.phase != "lobby" and not seat.sits_out
        if live and seat.entry and racing and move.race == live.number:
            if seat.idle and move.steps:
                seat.idle = False
                self._roster.changed(seat)
            live.move(member, seat.entry, move, now_ms)
        else:
            self._audience.send(member, m.Refused(move.race, move.seq, "not_racing"))

    def run(self, now_ms: int) -> None:
        """Apply the steps that are due."""
        if (live := self.live) and self.phase != "lobby":
            if self.phase == "countdown" and now_ms >= live.zero_ms:
                self._set_phase("racing", now_ms)
            live.run(now_ms)

    def tick(self, now_ms: int, may_think: Callable[[], bool]) -> None:
        """Tell everyone what has changed since the last tick."""
        if live := self.running:
            self._tick_race(live, now_ms, may_think)
        else:
            self._roster.announce()
        if now_ms - self._announced_ms >= PHASE_REPEAT_MS:
            self._set_phase(self.phase, now_ms)

    @property
    def running(self) -> LiveRace | None:
        """The race that has begun its countdown, and has not yet been handed to the store."""
        return self.live if self.phase != "lobby" and not self.storing else None

    def stop(self, now_ms: int) -> None:
        """End the running race now, with results."""
        self.run(now_ms)
        if live := self.running:
            live.rated &= live.over
            live.stop()
            self._tick_race(live, now_ms, lambda: False)

    def salvage(self) -> RaceEnded | None:
        """After a fault, the race that someone had won, with no more of the game's code run."""
        if not (live := self.running) or live.race.won_ms is None:
            return None
        live.rated = False
        live.stop()
        return live.conclude()

    def finish(self, now_ms: int, saved: Saved) -> None:
        """Announce the results of the race that was being stored, and return to the lobby."""
        assert self.live and self.storing
        self.storing = False
        self._clear_readiness()
        if ghost := self.live.ghost:
            self._seats.remove(ghost.seat)
            self._roster.left(ghost.seat)
        self.results.announce(self.live, saved)
        self._set_phase("lobby", now_ms)

    def catch_up(self, member: Member, seat: Seat | None, now_ms: int) -> None:
        """Show the race to someone who has just connected, and enter a late racer."""
        live, entry = self.live, seat.entry if seat else None
        if live and seat and self.phase != "lobby":
            self.sitting_out.check(seat, live.options, live.number, begun=True)
        if member in self._audience.sitting_out:
            self._audience.send(member, m.Phase("lobby", self.number, 0))
            return
        # In the lobby, only a racer who was in the last race is shown how it ended.
        if live and (self.phase != "lobby" or entry):
            live.feed.catch_up(member, entry)
            if seat and not entry and not live.over:
                live.enter(seat, now_ms)
            for message in filter(None, (live.win, live.results)):
                self._audience.send(member, message)
        self._audience.send(member, self._message(now_ms))

    def withdraw(self, seat: Seat) -> None:
        if self.live and seat.entry and not self.live.over:
            self.live.withdraw(seat.entry)

    def _tick_race(self, live: LiveRace, now_ms: int, may_think: Callable[[], bool]) -> None:
        live.end_if_nobody_is_trying(self._seats)
        live.release_backlogs()
        if ghost_seat := live.move_ghost():
            self._roster.changed(ghost_seat)
        winners = self.results.count_places(live)
        if live.over:
            self._clear_readiness()
            self.results.note_who_was_idle(live)
        if live.race.maze.gems:
            self._roster.count_gems(self._seats)
        self._roster.announce()
        live.feed.tick(urgent=winners)
        if winners:
            self.results.announce_win(live, winners)
        if live.over:
            live.feed.close()
            self.storing = True
            self._audience.emit(live.conclude())
            return
        if live.win and live.race.ends_ms != self._announced_ends_ms:
            self._set_phase(self.phase, now_ms)
        live.run_house(now_ms, may_think)

    def _clear_readiness(self) -> None:
        for seat in self._seats:
            if seat.ready:
                seat.ready = False
                self._roster.changed(seat)

    def _set_phase(self, phase: str, now_ms: int) -> None:
        self.phase = phase
        message = self._message(now_ms)
        self._announced_ms, self._announced_ends_ms = now_ms, message.ends_ms
        self._audience.send_to(self._audience.following, message)
        if sitting_out := self._audience.sitting_out:
            self._audience.send_to(list(sitting_out), m.Phase("lobby", self.number, 0))

    def _message(self, now_ms: int) -> m.Phase:
        live = self.live
        if not live or self.phase == "lobby":
            return m.Phase("lobby", self.number, 0)
        return m.Phase(self.phase, live.number, now_ms - live.zero_ms, live.race.ends_ms)
