"""The comings and goings of a room: entering, dropping out, leaving and being kicked."""

from collections.abc import Callable, Sequence

from maze_server.game.audience import Audience, NotAllowed
from maze_server.game.entrance import Entrance, seat_to_resume
from maze_server.game.events import ClassBot, Dismiss, Member, PlayerWanted
from maze_server.game.host_role import HostRole
from maze_server.game.seats import Seat, Seats, identity_of
from maze_server.game.watchers import WatcherList, name_of
from maze_shared.options.values import HouseBot
from maze_shared.protocol import messages as m


class People:
    def __init__(
        self, seats: Seats, audience: Audience, given_up: Callable[[Seat], None], now_ms: int
    ) -> None:
        """`given_up` is called with each seat that is removed."""
        self.hosts, self.watchers = HostRole(now_ms), WatcherList()
        self._seats, self._audience, self._given_up = seats, audience, given_up
        self._entrance = Entrance()

    def admit(
        self, member: Member, hello: m.Hello, now_ms: int, *, locked: bool, former_id: int | None
    ) -> Seat | None:
        """Let a member in, or raise. A watcher gets no seat."""
        seats = self._seats
        seat = None if member.watches else seat_to_resume(seats, member, hello)
        if seat:
            self._resume(seat, member, hello.token, now_ms)
        else:
            self._entrance.check(member, seats, now_ms, locked=locked)
            if member.watches:
                self.watchers.add(member, locked=locked)
            else:
                seat = self._new_seat(member, former_id, bot=bool(hello.bot))
        self.hosts.joined(member, seat)
        self._audience.add(member)
        self._audience.log(f"{seat.name} is in" if seat else "a watcher is in")
        return seat

    def drop(self, member: Member, now_ms: int, *, for_good: bool) -> Seat | None:
        """A connection has gone. Return its seat, if that is kept for it."""
        self._forget(member, now_ms)
        if not (seat := self._seats.of(member)):
            return None
        if for_good:
            self._vacate(seat, "left")
            return None
        self._seats.mark_away(seat, now_ms)
        self._audience.log(f"{seat.name} is away")
        return seat

    def dismiss(self, member: Member, code: str, why: str, now_ms: int) -> None:
        self._forget(member, now_ms)
        self._audience.emit(Dismiss(member, code, why))

    def kick(self, id: int, now_ms: int) -> set[str]:
        """Remove a racer or a watcher, with the rest of its player. Return their identities."""
        if seat := self._seats.by_id(id):
            target, player = seat.member, seat.player
            name = None if seat.house or seat.made_up_name else seat.name
        elif target := self.watchers.by_id(id):
            player, name = target.player, target.name and name_of(target, self._seats)
        else:
            raise NotAllowed("Nobody here has that id.")
        if any(host.player == player for host in self.hosts.connected if host is not target):
            player = None  # a host is closing a second tab of its own
        self._entrance.keep_out(player, name, now_ms)
        for member in self._audience.everyone:
            if member is target or (player and member.player == player):
                self.dismiss(member, "kicked", "The host removed you from the room.", now_ms)
        seats = dict.fromkeys(filter(None, (seat, *self._seats.of_player(player))))
        for each in seats:
            self._vacate(each, "was kicked")
        return {each.identity for each in seats} | ({identity_of(player)} if player else set())

    def give_up_lapsed_seats(self, now_ms: int) -> None:
        for seat in self._seats.expired(now_ms):
            self._vacate(seat, "did not come back")

    def promote_twins(self) -> None:
        for seat in self._seats.promote_twins():
            if seat.member:
                self._audience.send(
                    seat.member, m.Notice("Your first seat has gone: this one counts.")
                )

    def seat_house_bots(self, bots: Sequence[HouseBot]) -> None:
        missing = list(bots)
        for seat in [seat for seat in self._seats if seat.house]:
            if seat.house and seat.house in missing:
                missing.remove(seat.house)
            else:
                self._vacate(seat, "left")
        for bot in missing:
            self._seats.add_house_bot(bot)

    def seat_class(self, bots: Sequence[ClassBot], now_ms: int) -> list[Seat]:
        """Return the seats that are new."""
        names = {b.player: b.name for b in bots if not self._entrance.keeps_out(b.player, now_ms)}
        for player, seat in list(self._seats.of_class.items()):
            if names.pop(player, None) is None:
                self._vacate(seat, "left")
        for player in names:
            self._audience.emit(PlayerWanted(player))
        return [self._seats.add_class_bot(player, name) for player, name in names.items()]

    def _new_seat(self, member: Member, id: int | None, *, bot: bool) -> Seat:
        if self._seats.full and (absent := self._seats.longest_away()):
            self._vacate(absent, "lost the seat to a newcomer")
        if member.player:
            self._audience.emit(PlayerWanted(member.player))
        return self._seats.add(member, id, bot=bot)

    def _resume(self, seat: Seat, member: Member, token: str | None, now_ms: int) -> None:
        by_token = self._seats.by_token(token) if token else None
        for each in dict.fromkeys(filter(None, (seat, by_token))):
            if each.member:
                why = "Your seat was taken over from another tab or device."
                self.dismiss(each.member, "replaced", why, now_ms)
        if by_token and by_token is not seat:  # a second seat has claimed the first
            self._vacate(by_token, "left")
        member.player = seat.player
        self._seats.occupy(seat, member, new_token=by_token is not seat)

    def _vacate(self, seat: Seat, how: str) -> None:
        self._seats.remove(seat)
        self.hosts.seat_given_up(seat)
        self._given_up(seat)
        self._audience.log(f"{seat.name} {how}")

    def _forget(self, member: Member, now_ms: int) -> None:
        self._audience.remove(member)
        self.hosts.dropped(member, now_ms)
        self.watchers.remove(member)
