"""A room. It takes messages and times, hands them to its parts, and returns their events."""

from collections.abc import Callable
from typing import Any

from maze_server.people.audience import Audience, Event, Member, NotAllowed
from maze_server.people.entrance import Entrance
from maze_server.people.seats import PlayerFacts, Seat, Seats
from maze_server.people.start_rule import StartRule
from maze_server.programmes.plain import RoomParts, RunScripts
from maze_server.race.record import Saved
from maze_server.room.greeting import introduce, notices_for, welcome_for
from maze_server.room.kept import KeptRoom
from maze_server.room.lobby import LobbyNews
from maze_server.room.races import Races, RoomPhase
from maze_server.room.requests import Requests
from maze_server.room.roster import Roster
from maze_server.settings.room_settings import RoomSettings
from maze_server.settings.setup import Setup
from maze_shared.errors import CommandError
from maze_shared.mazes.course import Course
from maze_shared.options.race_options import RaceOptions
from maze_shared.protocol import messages as m
from maze_shared.protocol.codec import ProtocolError
from maze_shared.protocol.limits import KEPT_MS, TICK_MS

_LOOK_ROUND_MS = 1000  # how often a room in which nothing has changed looks at its clocks
_SLOWEST_TICK_MS = 4 * TICK_MS  # of a room that is behind with its steps


class MayHaveChanged(Event):
    """`Room.keep` may now give something else. It comes at least once a second."""


class Deserted(Event):
    """Close this guest's room, which has been empty for long enough."""


def _always() -> bool:
    return True


def _never() -> bool:
    return False


class Room:
    """Each method that the world calls returns the events that it led to."""

    def __init__(
        self,
        setup: Setup,
        course: Course | None,
        now_ms: int,
        kept: KeptRoom | None = None,
        run_scripts: RunScripts | None = None,
    ) -> None:
        audience = Audience()
        start_rule = StartRule(setup.min_players)
        self.setup = setup
        self.seats = Seats(setup.max_players, setup.new_token)
        self.settings = RoomSettings(audience, setup, course, kept.settings if kept else None)
        self._audience = audience
        self._entrance = Entrance(self.seats, audience, start_rule, now_ms)
        self._parts = RoomParts(
            setup, audience, self.seats, self._entrance, start_rule, self.settings, run_scripts
        )
        self.races = Races(self._parts, now_ms)
        self._entrance.races = self.races
        self._roster = Roster(self._parts, self.races)
        self._lobby = LobbyNews(self._parts, self.races)
        self._requests = Requests(self._parts, self.races)
        self._reopened = kept is not None
        self._changed = True  # since the last tick, by anything but a step
        self._ticked_ms = now_ms - TICK_MS
        self._looked_round_ms = now_ms
        self._occupied_ms = now_ms
        if kept:
            self.races.restore(kept.races, self._entrance.restore(kept.people, now_ms))
        self.races.follow(now_ms)
        self._roster.changes()

    def keep(self, now_ms: int) -> KeptRoom:
        """It shares parts with the room, so encode it at once. A race under way is not in it."""
        return KeptRoom(self.settings.keep(), self._entrance.keep(now_ms), self.races.keep())

    @property
    def speed(self) -> int:
        """The fastest pace that a racer may be sending steps for."""
        live = self.races.running
        return max(self.settings.race.speed, live.plan.rules.speed if live else 0)

    @property
    def empty_since_ms(self) -> int | None:
        busy = self._audience.everyone or self.races.phase is RoomPhase.SAVING
        return None if busy else self._occupied_ms

    @property
    def host_seat(self) -> Seat | None:
        return next(filter(self._entrance.hosts.has_seat, self.seats), None)

    def knows(self, player: str) -> bool:
        """Whether a player has a seat here or a place in the match, or made the room."""
        if self.seats.of_player(player) or self._entrance.hosts.maker == player:
            return True
        return any(map(self.races.is_member, self.seats.ever_of_player(player)))

    def join(
        self, member: Member, hello: m.Hello, now_ms: int, *, maker: bool = False
    ) -> list[Event]:
        """Let in a member whose password and key are right."""
        hosts = self._entrance.hosts
        self.races.run(now_ms)
        introduce(member, hello)
        if maker:
            hosts.made_by(member)
        maker = maker or hosts.is_maker(member)
        member.has_key |= maker
        try:
            seat = self._entrance.admit(member, hello, now_ms, locked=self.settings.room.locked)
        except ProtocolError as error:
            self._entrance.dismiss(member, error.code, str(error), now_ms)
        else:
            self._greet(member, hello, seat, now_ms, maker=maker)
        return self._after_a_change()

    def receive(self, member: Member, message: m.FromClient, now_ms: int) -> list[Event]:
        try:
            if isinstance(message, m.Move):  # nearly all that a room receives
                live = self.races.latest
                seat = self.seats.by_member.get(member)
                entry = live.race.entries.get(seat.id) if live and seat else None
                is_on = self.races.phase is not RoomPhase.LOBBY
                if live and entry and is_on and message.race == live.plan.number:
                    live.move(member, entry, message, now_ms)
                else:
                    self._requests.obey(member, message, now_ms)
                return self._audience.take_events() if self._audience.events else []
            self._requests.obey(member, message, now_ms)
            if isinstance(message, m.Configure | m.Choose | m.NewMatch):
                self._follow_at_once(now_ms)
            elif isinstance(message, m.Stop):
                self._send_tick(now_ms, _never)
        except NotAllowed as why:
            request = m.type_name(type(message))
            self._audience.send(member, m.Error("not_allowed", str(why), request=request))
        except ProtocolError as error:
            self._entrance.dismiss(member, error.code, f"Cut off: {error}.", now_ms)
            return self.drop(member, now_ms, for_good=True)
        return self._after_a_change()

    def drop(self, member: Member, now_ms: int, *, for_good: bool) -> list[Event]:
        """A connection has gone. Unless it is for good, its seat waits for it."""
        self.races.run(now_ms)
        self.races.drop_match_if_abandoned(now_ms)  # so that its clock starts now
        self._occupied_ms = now_ms
        seat = self._entrance.drop(member, now_ms, for_good=for_good)
        if seat and self.races.running:
            self.races.running.mark_away(seat)
        return self._after_a_change()

    def course_made(
        self, options: RaceOptions, made: Course | CommandError, now_ms: int
    ) -> list[Event]:
        """The course that was wanted for these options, or why there can be none."""
        self.settings.course_made(options, made)
        self._follow_at_once(now_ms)
        return self._after_a_change()

    def player_found(self, player: str, facts: PlayerFacts) -> list[Event]:
        self.seats.note_facts(player, facts)
        return self._after_a_change()

    def race_saved(self, saved: Saved, now_ms: int) -> list[Event]:
        """The race that ended has been stored, or could not be: announce its results."""
        self.races.saved(saved, now_ms)
        self._publish(now_ms)
        return self._after_a_change()

    def call(self, done: Callable[[Any, int], None], result: Any, now_ms: int) -> list[Event]:
        """Hand a part of the room the result of some work that it asked for."""
        done(result, now_ms)
        return self._after_a_change()

    def drain(self) -> list[Event]:
        """Start no more races."""
        self._parts.start_rule.drain()
        return self._after_a_change()

    def close(self, now_ms: int) -> list[Event]:
        """The room is about to go. A race that already counts ends now, to be stored."""
        self.races.run(now_ms)
        live = self.races.running
        if live and (live.race.mode.won_ms is not None or live.plan.stakes.from_first_step):
            self.races.stop(now_ms)
            self._send_tick(now_ms, _never)
        return self._after_a_change()

    @property
    def wake_ms(self) -> int:
        """When `advance` is next needed."""
        # Ticks fall on the same multiples in every room, so that one wake-up serves them all.
        tick_ms = (self._ticked_ms // TICK_MS + 1) * TICK_MS
        if live := self.races.running:
            if self.races.phase is RoomPhase.COUNTDOWN:
                return min(tick_ms, live.plan.zero_ms)
            if live.race.behind:
                return self._ticked_ms
            if live.race.rules.fog:
                return min(tick_ms, live.next_reveal_ms() or tick_ms)
            return tick_ms
        if self._changed:
            return tick_ms
        idle_ms = self._ticked_ms + _LOOK_ROUND_MS
        return max(tick_ms, min(idle_ms, self._parts.start_rule.starts_ms or idle_ms))

    def advance(self, now_ms: int, may_think: Callable[[], bool] = _always) -> list[Event]:
        """Bring the room up to this time. House bots think only while `may_think` allows."""
        self.races.run(now_ms)
        live = self.races.running
        catching_up = live and live.race.behind and now_ms < self._ticked_ms + _SLOWEST_TICK_MS
        if now_ms // TICK_MS > self._ticked_ms // TICK_MS and not catching_up:
            self._ticked_ms = now_ms
            if self._changed or not live or now_ms - self._looked_round_ms >= _LOOK_ROUND_MS:
                self._look_round(now_ms)
            self._send_tick(now_ms, may_think)
        return self._audience.take_events()

    def _after_a_change(self) -> list[Event]:
        """For every call but a move or a tick, since any of them may change what people see."""
        self._changed = True
        return self._audience.take_events()

    def _follow_at_once(self, now_ms: int) -> None:
        self.races.follow(now_ms)
        self._lobby.tell(self._audience.everyone, now_ms)

    def _look_round(self, now_ms: int) -> None:
        """Do whatever time or a change has made due."""
        self._looked_round_ms = now_ms
        seated = len(self.seats)
        self._entrance.give_up_lapsed_seats(now_ms)
        self._look_after_host_role(now_ms)
        self.races.drop_match_if_abandoned(now_ms)
        self.races.follow(now_ms)
        self._changed |= self.races.in_lobby or len(self.seats) != seated
        self._audience.emit(MayHaveChanged())
        if self._audience.everyone:
            self._occupied_ms = now_ms
        empty_since_ms = None if self.setup.is_main else self.empty_since_ms
        if empty_since_ms is not None and now_ms - empty_since_ms >= KEPT_MS:
            self._audience.emit(Deserted())
        if self.races.in_lobby:
            self.races.start_if_due(now_ms)

    def _send_tick(self, now_ms: int, may_think: Callable[[], bool]) -> None:
        if self.races.prepare_tick() or self._changed:
            self._publish(now_ms)
        self.races.send_tick(now_ms, may_think)

    def _look_after_host_role(self, now_ms: int) -> None:
        hosts = self._entrance.hosts
        is_a_guests = not self.setup.is_main
        if is_a_guests and not self.seats.by_member:
            hosts.stop_the_clock(now_ms)  # the room is as its maker left it until a racer comes
        if hosts.is_long_gone(now_ms) and (lapsed := self.settings.drop_lock_and_hold()):
            self._audience.announce(m.Notice(f"The host has been gone for a minute, so {lapsed}."))
            self._changed = True
        if is_a_guests and hosts.needs_heir(now_ms):
            idle = self._parts.start_rule.idle
            here = (seat for seat in self.seats if seat.member)
            heir = hosts.pass_on(sorted(here, key=lambda seat: seat.id in idle))
            if heir and heir.member:
                notice = m.Notice("The host has gone. You are now the host.")
                self._audience.send(heir.member, notice)
                self._audience.log(f"{heir.name} is now the host")
                self._changed = True

    def _publish(self, now_ms: int) -> None:
        """Send whatever differs from what people were last told."""
        self._changed = False
        if players := self._roster.changes():
            self._audience.announce(players)
        self._lobby.keep_only(self._audience.everyone)
        self._lobby.tell(self._audience.everyone, now_ms)
        hosts = self._entrance.hosts.connected
        for host, watchers in self._entrance.watchers.news_for(hosts, self.seats):
            self._audience.send(host, watchers)

    def _greet(
        self, member: Member, hello: m.Hello, seat: Seat | None, now_ms: int, *, maker: bool
    ) -> None:
        """Send the present state, the same way for a join, a late join and a resume."""
        if seat:
            self._parts.start_rule.note_return(seat.id)
            if self.races.running:
                self.races.running.resume(seat)
        self.races.programme.joined()
        welcome = welcome_for(member, self._parts, self.races)
        welcome.host_key = self.setup.host_key if maker else None
        self._audience.send(member, welcome)
        self._audience.send(member, self._roster.for_newcomer(seat))
        self._lobby.tell((member,), now_ms)
        for notice in notices_for(member, hello, self._parts, self.races, reopened=self._reopened):
            self._audience.send(member, notice)
        self.races.catch_up(member, seat, now_ms)
