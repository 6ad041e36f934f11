"""Taking, resuming, holding and giving up a seat."""

from collections.abc import Iterable

from maze_server.game.audience import Audience
from maze_server.game.events import Member
from maze_server.game.phases import Phases
from maze_server.game.roster import Roster
from maze_server.game.seats import Seat, Seats
from maze_shared.options.race_options import HouseBot
from maze_shared.protocol import messages as m
from maze_shared.protocol.codec import ProtocolError


class Seating:
    def __init__(self, audience: Audience, seats: Seats, roster: Roster, phases: Phases) -> None:
        self._audience, self._seats, self._roster, self._phases = audience, seats, roster, phases

    def seat_house_bots(self, bots: Iterable[HouseBot]) -> None:
        for bot in bots:
            self._roster.changed(self._seats.add(bot.strategy, bot=True, house=bot))

    def seat(self, member: Member, hello: m.Hello) -> Seat:
        """A new seat, or the one that the token names. Raises if there is none to be had."""
        seat = self._resume(hello.token) if hello.token else self._new_seat(hello)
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
        return seats.add(hello.name, bot=bool(hello.bot))

    def _resume(self, token: str) -> Seat:
        if not (seat := self._seats.by_token(token)):
            raise ProtocolError("That seat is no longer held.", "bad_token")
        if seat.member:
            why = "Your seat was resumed from another connection."
            self._audience.dismiss(seat.member, "replaced", why)
        if seat.entry:
            seat.entry.forget_waiting()
        return seat
