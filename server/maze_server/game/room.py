"""A room. It takes messages and times, hands them to its parts, and returns their events."""

import hashlib
from collections.abc import Callable

from maze_server.game.audience import Audience
from maze_server.game.chat import Chat
from maze_server.game.events import CourseWanted, Deserted, Event, Member, Saved
from maze_server.game.host_commands import HostCommands
from maze_server.game.host_role import HostRole
from maze_server.game.lobby import Lobby
from maze_server.game.phases import Phases
from maze_server.game.race_feed import FOG_NOTICE
from maze_server.game.roster import Roster
from maze_server.game.seating import Seating
from maze_server.game.seats import Seat, Seats
from maze_server.game.settings import Settings
from maze_shared.mazes.grid import Course
from maze_shared.names import NAME_COLUMNS, plain
from maze_shared.options.race_options import RaceOptions
from maze_shared.options.room_options import RoomOptions
from maze_shared.protocol import messages as m
from maze_shared.protocol.codec import ProtocolError
from maze_shared.protocol.limits import TICK_MS, VERSION
from maze_shared.protocol.links import MAIN_ROOM, room_link
from maze_shared.records.details import Rating

FEATURES = [
    "fog",
    "lobby",
    "replays",
    "rooms",
    "json",
    "ping",
    "chat",
    "configure",
    "match",
    "gems",
    "players",
    "daily",
    "ghost",
]
DESERTED_MS = 60_000
_ABILITIES = {"gems", "host"}
_IDLE_TICK_MS = 1000
_SLOWEST_TICK_MS = 4 * TICK_MS  # of a room that is behind with its steps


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
        room_options: RoomOptions | None = None,
        solo: bool = False,
        today: Callable[[], str] = str,
    ) -> None:
        self.code = code
        guests_room, room_options = code != MAIN_ROOM, room_options or RoomOptions()
        self.seats = seats = Seats(max_players, new_token)
        self._audience = audience = Audience(seats)
        self._roster = Roster(audience)
        self.phases = phases = Phases(audience, seats, self._roster, now_ms)
        self.settings = settings = Settings(audience, options, room_options, limited=not solo)
        self._host_role = HostRole(
            audience, seats, self._roster, settings, now_ms, guests_room=guests_room
        )
        self.lobby = Lobby(
            audience,
            seats,
            phases,
            settings,
            min_players,
            lambda: "m" + hashlib.sha256(new_token().encode()).hexdigest()[:9],
            main_room=not guests_room,
            rates=not guests_room and not solo,
            today=today,
        )
        self._seating = Seating(audience, seats, self._roster, phases, settings, self._host_role)
        self._host_commands = HostCommands(
            audience, seats, self._seating, self.lobby, phases, settings
        )
        self._chat = Chat(audience, settings, phases)
        self._ticked_ms = now_ms - TICK_MS
        self._occupied_ms = now_ms
        settings.course = course
        if not course:
            audience.emit(CourseWanted(options))
        self._seating.seat_house_bots()

    @property
    def speed(self) -> int:
        """The fastest pace that a racer may be sending steps for."""
        live = self.phases.running
        return max(self.settings.race.speed, live.options.speed if live else 0)

    @property
    def phase(self) -> str:
        return self.phases.phase

    @property
    def moves_wait_for_tick(self) -> bool:
        """Whether a move need not be received before the next `advance`, which is then near."""
        live = self.phases.running
        return live is not None and not live.options.fog

    def join(
        self, member: Member, hello: m.Hello, now_ms: int, host_key: str | None = None
    ) -> list[Event]:
        """Let in a member whose secrets are right. `host_key` is for the room's maker."""
        self.phases.run(now_ms)
        member.can = frozenset(hello.can or ()) & _ABILITIES
        member.name = plain(hello.name or "", NAME_COLUMNS) or "Watcher"
        try:
            self._seating.check_welcome(member, hello, now_ms)
            seat = self._seating.seat(member, hello, now_ms) if hello.role == "racer" else None
        except ProtocolError as error:
            self._audience.dismiss(member, error.code, str(error))
        else:
            self._audience.log(f"{seat.name} is in" if seat else "a watcher is in")
            self._host_role.joined(member)
            self._greet(member, seat, host_key, now_ms)
            self.lobby.stale = True
        return self._audience.take_events()

    def receive(self, member: Member, message: m.Message, now_ms: int) -> list[Event]:
        seat = self.seats.of(member)
        try:
            if seat and isinstance(message, m.Move):
                self.phases.move(member, seat, message, now_ms)
            elif seat and isinstance(message, m.Ready):
                seat.ready, seat.idle = message.ready, False
                self._roster.changed(seat)
            elif isinstance(message, m.Say):
                self._chat.say(member, seat, message.text, now_ms)
            elif isinstance(message, m.Move | m.Ready):
                self._audience.forbid(member, "A watcher cannot race.")
            elif isinstance(message, m.Hello):
                raise ProtocolError("`hello` is sent only once")
            else:
                self._host_commands.receive(member, message, now_ms)
        except ProtocolError as error:
            self._audience.dismiss(member, error.code, f"Cut off: {error}.")
            return self.drop(member, now_ms, for_good=True)
        return self._audience.take_events()

    def drop(self, member: Member, now_ms: int, *, for_good: bool) -> list[Event]:
        """A connection has gone. Unless it is for good, its seat is held."""
        self.phases.run(now_ms)
        self._audience.remove(member)
        self._host_role.dropped(member, now_ms)
        self._occupied_ms = now_ms
        self.lobby.stale = True
        if (seat := self.seats.of(member)) and for_good:
            self._seating.vacate(seat, "left")
        elif seat:
            self._seating.hold(seat, now_ms)
        return self._audience.take_events()

    def change_tried(self, outcome: tuple[Course, RaceOptions] | str, now_ms: int) -> list[Event]:
        """Hand over the course for a change of settings, or why none can be made."""
        self.settings.change_tried(outcome)
        self.lobby.stale = True
        self.lobby.announce_changes(now_ms)
        return self._audience.take_events()

    def offer(self, course: Course, options: RaceOptions) -> list[Event]:
        """Hand over the next race's course. It is dropped if the options have since changed."""
        self.settings.offer(course, options)
        self.lobby.stale = True
        return self._audience.take_events()

    def rated(self, player: str, rating: Rating) -> list[Event]:
        self.phases.results.note_rating(player, rating)
        return self._audience.take_events()

    def close(self, now_ms: int) -> list[Event]:
        """The room is about to go. A daily race, or one that is won, ends now to be stored."""
        self.phases.run(now_ms)
        if (live := self.phases.running) and (live.race.won_ms is not None or live.daily):
            self.phases.stop(now_ms)
        return self._audience.take_events()

    def recorded(self, now_ms: int, saved: Saved) -> list[Event]:
        """The race that ended has been stored, or could not be: announce its results."""
        self.phases.finish(now_ms, saved)
        self.lobby.reopen(now_ms)
        return self._audience.take_events()

    @property
    def wake_ms(self) -> int:
        """When `advance` is next needed."""
        # Ticks fall on the same multiples in every room, so that one wake-up serves them all.
        tick_ms = (self._ticked_ms // TICK_MS + 1) * TICK_MS
        live, phase = self.phases.live, self.phases.phase
        if live and phase == "countdown":
            return min(tick_ms, live.zero_ms)
        if live and phase == "racing":
            if live.race.behind:
                return self._ticked_ms
            return min(tick_ms, live.next_reveal_ms() or tick_ms)
        if self.lobby.stale or self._roster.has_changes:
            return tick_ms
        idle_ms = self._ticked_ms + _IDLE_TICK_MS
        return max(tick_ms, min(idle_ms, self.lobby.starts_ms or idle_ms))

    def advance(self, now_ms: int, may_think: Callable[[], bool] = lambda: True) -> list[Event]:
        """Bring the room up to this time. House bots think only while `may_think` allows."""
        self.phases.run(now_ms)
        live = self.phases.live
        catching_up = live and live.race.behind and now_ms < self._ticked_ms + _SLOWEST_TICK_MS
        if now_ms // TICK_MS > self._ticked_ms // TICK_MS and not catching_up:
            self._ticked_ms = now_ms
            self._tick(now_ms, may_think)
        return self._audience.take_events()

    def _tick(self, now_ms: int, may_think: Callable[[], bool]) -> None:
        self._seating.tick(now_ms)
        self._host_role.tick(now_ms)
        if self.phases.phase == "lobby":
            self._seating.seat_house_bots()
            self.lobby.tick(now_ms)
        self.phases.tick(now_ms, may_think)
        if self._audience.everyone:
            self._occupied_ms = now_ms
        elif now_ms - self._occupied_ms >= DESERTED_MS and not self.phases.storing:
            self._occupied_ms = now_ms
            self._audience.emit(Deserted())

    def _greet(self, member: Member, seat: Seat | None, host_key: str | None, now_ms: int) -> None:
        """Send the present state, the same way for a join, a late join and a resume."""
        welcome = m.Welcome(VERSION, FEATURES, self.code, self.phases.number)
        welcome.host_key, welcome.host = host_key, member.host or None
        welcome.link = member.page_url and room_link(member.page_url, self.code)
        if seat:
            welcome.id, welcome.name, welcome.token = seat.id, seat.name, seat.token
            welcome.seq = seat.entry.seq if seat.entry else 0
            welcome.trail = seat.entry.racer.trail.decode() if seat.entry else ""
        if seat and seat.entry and (racer := seat.entry.racer).maze.gems:
            welcome.gems = [
                index for index in range(len(racer.maze.gems)) if racer.held >> index & 1
            ]
        self._audience.send(member, welcome)
        latest = self.phases.live
        self._audience.add(
            member, sits_out=bool(seat and latest and not seat.can_race(latest.options))
        )
        self._roster.catch_up(member)
        self._audience.send(member, self.lobby.message(now_ms))
        live = self.phases.running
        if (live.options if live else self.settings.race).fog and not seat and not member.host:
            self._audience.send(member, FOG_NOTICE)
        self.phases.catch_up(member, seat, now_ms)
