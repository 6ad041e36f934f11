"""A room. It takes messages and times, hands them to its parts, and returns their events."""

import hashlib
from collections.abc import Callable, Sequence

from maze_server.game.audience import Audience, NotAllowed
from maze_server.game.events import ClassBot, Deserted, Event, Member, Saved
from maze_server.game.greeting import introduce, notice_for, welcome_for
from maze_server.game.lobby import LobbyNews
from maze_server.game.next_race import NextRace
from maze_server.game.people import People
from maze_server.game.race_feed import FOG_NOTICE
from maze_server.game.races import Races, RoomPhase
from maze_server.game.requests import Requests
from maze_server.game.room_settings import RoomSettings
from maze_server.game.roster import Roster
from maze_server.game.seats import Seat, Seats, identity_of
from maze_server.game.setup import Setup
from maze_shared.errors import CommandError
from maze_shared.mazes.course import Course
from maze_shared.options.race_options import RaceOptions
from maze_shared.protocol import messages as m
from maze_shared.protocol.codec import ProtocolError
from maze_shared.protocol.limits import TICK_MS
from maze_shared.store.details import Rating

DESERTED_MS = 15 * 60_000  # a guest's room closes when it has been empty this long
MATCH_ABANDONED_MS = 60_000  # and the server's own room drops its match
_IDLE_TICK_MS = 1000
_SLOWEST_TICK_MS = 4 * TICK_MS  # of a room that is behind with its steps


class Room:
    def __init__(self, setup: Setup, course: Course | None, now_ms: int) -> None:
        self.setup = setup
        self._audience = audience = Audience()
        self.seats = seats = Seats(setup.max_players, setup.new_token)
        self.settings = RoomSettings(audience, setup, course)
        self.races = Races(seats, audience, setup.min_players, self._new_match_id, now_ms)
        self._people = People(seats, audience, self._seat_given_up, now_ms)
        self._next = upcoming = NextRace(setup, seats, audience, self.settings, self.races)
        self._roster = Roster(seats, self._people.hosts, self.races, upcoming)
        self._lobby = LobbyNews(seats, self._people.hosts, self.races, self.settings, upcoming)
        self._requests = Requests(
            seats, audience, self._people, self.settings, self.races, upcoming
        )
        self._changed = True  # since the last tick, by anything but a step
        self._ticked_ms = now_ms - TICK_MS
        self._occupied_ms = now_ms
        self.races.begin_match(self.settings.room)
        upcoming.follow_party(now_ms)
        self._people.seat_house_bots(setup.race.bots)
        self._roster.changes()

    @property
    def speed(self) -> int:
        """The fastest pace that a racer may be sending steps for."""
        live = self.races.running
        return max(self.settings.race.speed, live.terms.options.speed if live else 0)

    @property
    def moves_can_wait(self) -> bool:
        """Whether a move need not be received before the next `advance`, which is then near."""
        live = self.races.running
        return live is not None and not live.answers_each_step

    @property
    def empty_since_ms(self) -> int | None:
        busy = self._audience.everyone or self.races.phase is RoomPhase.SAVING
        return None if busy else self._occupied_ms

    @property
    def host_seat(self) -> Seat | None:
        return next(filter(self._people.hosts.has_seat, self.seats), None)

    def knows(self, player: str) -> bool:
        """Whether a player has a seat here or a place in the match, or made the room."""
        match = self.races.match
        in_match = match is not None and identity_of(player) in match.totals
        return in_match or bool(self.seats.of_player(player)) or self._people.hosts.maker == player

    def join(
        self, member: Member, hello: m.Hello, now_ms: int, *, maker: bool = False
    ) -> list[Event]:
        """Let in a member whose password and key are right."""
        self.races.run(now_ms)
        introduce(member, hello)
        if maker:
            self._people.hosts.made_by(member)
        maker = maker or self._people.hosts.is_maker(member)
        member.has_key |= maker
        locked, former_id = self.settings.room.locked, self.races.former_id(member.player)
        try:
            seat = self._people.admit(member, hello, now_ms, locked=locked, former_id=former_id)
        except ProtocolError as error:
            self._people.dismiss(member, error.code, str(error), now_ms)
        else:
            self._greet(member, hello, seat, now_ms, maker=maker)
        return self._events()

    def receive(self, member: Member, message: m.FromClient, now_ms: int) -> list[Event]:
        seat = self.seats.of(member)
        try:
            if seat and isinstance(message, m.Move):
                self.races.move(member, seat, message, now_ms)
                return self._audience.take_events()
            self._requests.obey(member, message, now_ms)
            if isinstance(message, m.Configure | m.Choose):
                self._follow_settings(now_ms)
            elif isinstance(message, m.Stop):
                self._send_tick(now_ms, lambda: False)
        except NotAllowed as why:
            request = m.type_name(type(message))
            self._audience.send(member, m.Error("not_allowed", str(why), request=request))
        except ProtocolError as error:
            self._people.dismiss(member, error.code, f"Cut off: {error}.", now_ms)
            return self.drop(member, now_ms, for_good=True)
        return self._events()

    def drop(self, member: Member, now_ms: int, *, for_good: bool) -> list[Event]:
        """A connection has gone. Unless it is for good, its seat waits for it."""
        self.races.run(now_ms)
        self._occupied_ms = now_ms
        if (seat := self._people.drop(member, now_ms, for_good=for_good)) and self.races.running:
            self.races.running.mark_away(seat)
        return self._events()

    def course_made(
        self, options: RaceOptions, made: Course | CommandError, now_ms: int
    ) -> list[Event]:
        """The course that was wanted for these options, or why there can be none."""
        self.settings.course_made(options, made)
        self._follow_settings(now_ms)
        return self._events()

    def class_ran(self, bots: Sequence[ClassBot], now_ms: int) -> list[Event]:
        self._next.class_bots.answered(bots, now_ms)
        return self._events()

    def player_found(self, player: str, name: str | None, rating: Rating | None) -> list[Event]:
        if name:
            self.seats.note_stored_name(player, name)
        if rating:
            self.seats.note_rating(player, rating)
        return self._events()

    def race_saved(self, saved: Saved, now_ms: int) -> list[Event]:
        """The race that ended has been stored, or could not be: announce its results."""
        self.settings.race_saved()
        self.races.saved(saved, self.settings.room, now_ms)
        self._next.follow_party(now_ms)
        self._publish(now_ms)
        return self._events()

    def match_saved(self, id: str, saved: Saved) -> list[Event]:
        self.races.match_saved(id, saved)
        return self._events()

    def drain(self) -> list[Event]:
        """Start no more races."""
        self.races.start_rule.drain()
        return self._events()

    def close(self, now_ms: int) -> list[Event]:
        """The room is about to go. A daily race, or one that is won, ends now to be stored."""
        self.races.run(now_ms)
        if (live := self.races.running) and (live.race.mode.won_ms is not None or live.terms.daily):
            self.races.stop(now_ms)
            self._send_tick(now_ms, lambda: False)
        return self._events()

    @property
    def wake_ms(self) -> int:
        """When `advance` is next needed."""
        # Ticks fall on the same multiples in every room, so that one wake-up serves them all.
        tick_ms = (self._ticked_ms // TICK_MS + 1) * TICK_MS
        if live := self.races.running:
            if self.races.phase is RoomPhase.COUNTDOWN:
                return min(tick_ms, live.terms.zero_ms)
            if live.race.behind:
                return self._ticked_ms
            return min(tick_ms, live.next_reveal_ms() or tick_ms)
        if self._changed:
            return tick_ms
        idle_ms = self._ticked_ms + _IDLE_TICK_MS
        return max(tick_ms, min(idle_ms, self.races.start_rule.starts_ms or idle_ms))

    def advance(self, now_ms: int, may_think: Callable[[], bool] = lambda: True) -> list[Event]:
        """Bring the room up to this time. House bots think only while `may_think` allows."""
        self.races.run(now_ms)
        live = self.races.running
        catching_up = live and live.race.behind and now_ms < self._ticked_ms + _SLOWEST_TICK_MS
        if now_ms // TICK_MS > self._ticked_ms // TICK_MS and not catching_up:
            self._ticked_ms = now_ms
            self._tick(now_ms, may_think)
        return self._audience.take_events()

    def _events(self) -> list[Event]:
        """For every call but a move or a tick, since any of them may change what people see."""
        self._changed = True
        return self._audience.take_events()

    def _follow_settings(self, now_ms: int) -> None:
        self.races.follow(self.settings.room, now_ms)
        if self.races.phase is RoomPhase.LOBBY:
            self._next.follow_party(now_ms)
        self._tell_lobby(self._audience.everyone, now_ms)

    def _seat_given_up(self, seat: Seat) -> None:
        self.races.seat_given_up(seat)
        self._changed = True

    def _tick(self, now_ms: int, may_think: Callable[[], bool]) -> None:
        self._people.give_up_lapsed_seats(now_ms)
        self._look_after_host_role(now_ms)
        if self._audience.everyone:
            self._occupied_ms = now_ms
        elif self.empty_since_ms is not None:
            self._age(now_ms - self._occupied_ms)
        in_lobby = self.races.phase is RoomPhase.LOBBY
        self._next.ask_the_class(now_ms, in_lobby=in_lobby)
        if in_lobby:
            self._changed = True  # a lobby ticks only once a second unless something has happened
            self._next.follow_party(now_ms)
            self._seat_bots(now_ms)
            self._people.promote_twins()
            if course := self._next.course_if_due(now_ms):
                self._start(course, now_ms)
        self._send_tick(now_ms, may_think)

    def _send_tick(self, now_ms: int, may_think: Callable[[], bool]) -> None:
        if self.races.prepare_tick() or self._changed:
            self._publish(now_ms)
        self.races.send_tick(now_ms, may_think)

    def _age(self, empty_ms: int) -> None:
        match = self.races.match
        if not self.setup.is_main:
            if empty_ms >= DESERTED_MS:
                self._audience.emit(Deserted())
        elif empty_ms >= MATCH_ABANDONED_MS and match and match.counted:
            self.races.begin_match(self.settings.room)

    def _find_party_host(self) -> None:
        self._next.party.find_host(wanted=self.setup.is_main and self.settings.room.party)

    def _look_after_host_role(self, now_ms: int) -> None:
        self._find_party_host()
        hosts, guests_room = self._people.hosts, not self.setup.is_main
        if guests_room and not self._audience.everyone:
            hosts.stop_the_clock(now_ms)  # the room is as its maker left it until someone comes
        if hosts.is_long_gone(now_ms) and (lapsed := self.settings.drop_lock_and_hold()):
            self._audience.announce(m.Notice(f"The host has been gone for a minute, so {lapsed}."))
            self._changed = True
        if guests_room and hosts.needs_heir(now_ms):
            idle = self.races.start_rule.idle
            heir = hosts.pass_on(sorted(self.seats.connected(), key=lambda s: (s.id in idle, s.id)))
            if heir and heir.member:
                self._audience.send(
                    heir.member, m.Notice("The host has gone. You are now the host.")
                )
                self._audience.log(f"{heir.name} is now the host")
                self._changed = True

    def _start(self, course: Course, now_ms: int) -> None:
        match = self.races.match
        if match and match.is_party and not match.counted:
            self._next.party.begin(has_bots=bool(self.settings.race.bots))
            self._seat_bots(now_ms)
        terms = self._next.terms(course, now_ms)
        self.settings.race_started()
        self.races.start(terms, now_ms)

    def _seat_bots(self, now_ms: int) -> None:
        self._people.seat_house_bots(self.settings.race.bots or self._next.party.bots)
        for seat in self._people.seat_class(self._next.class_bots.bots, now_ms):
            self.races.start_rule.set_ready(seat.id, True, "always", in_lobby=True)

    def _publish(self, now_ms: int) -> None:
        """Send whatever differs from what people were last told."""
        self._changed = False
        if players := self._roster.changes():
            self._audience.announce(players)
        self._lobby.keep_only(self._audience.everyone)
        self._tell_lobby(self._audience.everyone, now_ms)
        people = self._people
        for host, watchers in people.watchers.news_for(people.hosts.connected, self.seats):
            self._audience.send(host, watchers)

    def _tell_lobby(self, members: tuple[Member, ...], now_ms: int) -> None:
        for news in self._lobby.for_members(members, now_ms):
            self._audience.emit(news)

    def _greet(
        self, member: Member, hello: m.Hello, seat: Seat | None, now_ms: int, *, maker: bool
    ) -> None:
        """Send the present state, the same way for a join, a late join and a resume."""
        live, send = self.races.running, self._audience.send
        if live and seat:
            live.resume(seat)
        if seat and self.races.match:
            self.races.match.admit(seat)
        self._find_party_host()
        welcome = welcome_for(member, self.setup, self.seats, self.races)
        welcome.host = (
            self._people.hosts.is_host(member) or (seat and seat is self._next.party.host) or None
        )
        welcome.host_key = self.setup.host_key if maker else None
        send(member, welcome)
        send(member, self._roster.for_newcomer(seat))
        self._tell_lobby((member,), now_ms)
        if notice := notice_for(
            member, hello, self.setup, self.seats, daily=bool(self._next.daily_date)
        ):
            send(member, notice)
        fog = (live.terms.options if live else self.settings.race).fog
        shown_something = member.has_key or self.setup.has_class or self.settings.room.party
        if fog and member.watches and not shown_something:
            send(member, FOG_NOTICE)
        self.races.catch_up(member, seat, now_ms)

    def _new_match_id(self) -> str:
        return "m" + hashlib.sha256(self.setup.new_token().encode()).hexdigest()[:9]
