"""Taking, resuming, holding and giving up a seat."""

from maze_server.game.audience import Audience
from maze_server.game.events import Member, RatingWanted
from maze_server.game.host_role import HostRole
from maze_server.game.phases import Phases
from maze_server.game.roster import Roster
from maze_server.game.seats import Seat, Seats, player_id
from maze_server.game.settings import Settings
from maze_shared.names import clean_name
from maze_shared.options.values import HouseBot
from maze_shared.protocol import messages as m
from maze_shared.protocol.codec import ProtocolError

KICKED_MS = 600_000


class Seating:
    def __init__(
        self,
        audience: Audience,
        seats: Seats,
        roster: Roster,
        phases: Phases,
        settings: Settings,
        host_role: HostRole,
    ) -> None:
        self._audience, self._seats, self._roster, self._phases = audience, seats, roster, phases
        self._settings, self._host_role = settings, host_role
        self._house_bots: tuple[HouseBot, ...] = ()
        self._kicked_until: dict[str, int] = {}  # by name

    def seat_house_bots(self) -> None:
        """Between races, bring the house bots into line with the settings."""
        if self._house_bots == self._settings.race.bots:
            return
        self._house_bots = self._settings.race.bots
        for seat in [seat for seat in self._seats if seat.house]:
            self._seats.remove(seat)
            self._roster.left(seat)
        for bot in self._house_bots:
            self._roster.changed(self._seats.add(bot.strategy, bot=True, house=bot))

    def check_welcome(self, member: Member, hello: m.Hello, now_ms: int) -> None:
        """Raise if the host has shut this newcomer out."""
        if member.host or hello.token:
            return
        named = hello.name or hello.role == "racer"
        if named and self._kicked_until.get(clean_name(hello.name).casefold(), now_ms) > now_ms:
            raise ProtocolError("The host removed you from this room a short while ago.", "kicked")
        if hello.role == "racer" and self._settings.room.locked:
            raise ProtocolError("The host has locked the room. You can still watch.", "full")

    def kick(self, seat: Seat, now_ms: int) -> None:
        if member := seat.member:
            self._audience.dismiss(member, "kicked", "The host removed you from the room.")
            self._host_role.dropped(member, now_ms)
        if live := self._phases.running:
            live.entrants.kicked.add(seat.id)
        self.vacate(seat, "was kicked")
        kicked = {name: ms for name, ms in self._kicked_until.items() if ms > now_ms}
        names = () if seat.house else (seat.name.casefold(), seat.asked_name.casefold())
        self._kicked_until = kicked | dict.fromkeys(names, now_ms + KICKED_MS)

    def seat(self, member: Member, hello: m.Hello, now_ms: int) -> Seat:
        """A new seat, or the one that the token names. Raises if there is none to be had."""
        seat = self._resume(hello.token, now_ms) if hello.token else self._new_seat(hello)
        self._seats.occupy(seat, member)
        self._roster.changed(seat)
        return seat

    def hold(self, seat: Seat, now_ms: int) -> None:
        self._seats.hold(seat, now_ms)
        self._roster.changed(seat)
        self._audience.log(f"{seat.name} is away")

    def vacate(self, seat: Seat, how: str) -> None:
        self._seats.remove(seat)
        self._roster.left(seat)
        self._phases.withdraw(seat)
        self._host_role.seat_given_up(seat)
        self._audience.log(f"{seat.name} {how}")

    def tick(self, now_ms: int) -> None:
        for seat in self._seats.expired(now_ms):
            self.vacate(seat, "did not come back")

    def _new_seat(self, hello: m.Hello) -> Seat:
        seats = self._seats
        if seats.full:
            if not (absent := seats.longest_away()):
                raise ProtocolError(
                    f"The room is full, with {seats.capacity} racing. You can still watch.", "full"
                )
            self.vacate(absent, "lost the seat to a newcomer")
        seat = seats.add(hello.name, bot=bool(hello.bot))
        if player := player_id(hello):
            if first := seats.by_player(player):
                self._roster.changed(first)
            seats.identify(seat, player)
            self._audience.emit(RatingWanted(player))
        return seat

    def _resume(self, token: str, now_ms: int) -> Seat:
        if not (seat := self._seats.by_token(token)):
            raise ProtocolError("That seat is no longer held.", "bad_token")
        if seat.member:
            why = "Your seat was resumed from another connection."
            self._audience.dismiss(seat.member, "replaced", why)
            self._host_role.dropped(seat.member, now_ms)
        if seat.entry:
            seat.entry.forget_waiting()
        return seat
