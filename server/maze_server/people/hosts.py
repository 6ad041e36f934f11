"""Who is host, and who takes over when nobody is."""

from collections.abc import Iterable, Set

from msgspec import Struct

from maze_server.people.audience import Member
from maze_server.people.seats import Seat

NO_HOST_MS = 60_000


class KeptHosts(Struct):
    """Who hosts a room, as that outlasts the server."""

    seat_ids: list[int]
    maker: str | None
    maker_watched: bool


class Hosts:
    """A room can have several hosts: its maker, whoever gives its key, and an heir."""

    def __init__(self, now_ms: int) -> None:
        self._seat_ids: set[int] = set()
        self.connected: list[Member] = []
        self._seen_ms = now_ms
        self._vacant = False  # the last host gave up its seat
        self.maker: str | None = None  # the player who made the room
        self._maker_watched = False

    def is_host(self, member: Member) -> bool:
        return member in self.connected

    def has_seat(self, seat: Seat) -> bool:
        return seat.id in self._seat_ids

    def made_by(self, member: Member) -> None:
        self.maker = member.player
        self._maker_watched = member.watches

    def is_maker(self, member: Member) -> bool:
        """A maker who raced needs the key to be host as a watcher, who sees through fog."""
        is_same = self.maker is not None and member.player == self.maker
        return is_same and (self._maker_watched or not member.watches)

    def joined(self, member: Member, seat: Seat | None) -> None:
        if member.has_key or (seat and self.has_seat(seat)):
            self._appoint(member, seat)

    def dropped(self, member: Member, now_ms: int) -> None:
        if member in self.connected:
            self.connected.remove(member)
            self._seen_ms = now_ms

    def seat_given_up(self, seat: Seat) -> None:
        if self.has_seat(seat):
            self._seat_ids.remove(seat.id)
            self._vacant = not (self._seat_ids or self.connected)

    def stop_the_clock(self, now_ms: int) -> None:
        """Do not count the time until now as time with no host."""
        self._seen_ms = now_ms

    def is_long_gone(self, now_ms: int) -> bool:
        return not self.connected and now_ms - self._seen_ms >= NO_HOST_MS

    def needs_heir(self, now_ms: int) -> bool:
        return self._vacant or self.is_long_gone(now_ms)

    def pass_on(self, in_line: Iterable[Seat]) -> Seat | None:
        """Make the first person among these seats host, and return that seat."""
        heir = next((seat for seat in in_line if not seat.bot), None)
        if heir and heir.member:
            self._appoint(heir.member, heir)
        return heir

    def keep(self) -> KeptHosts:
        return KeptHosts(sorted(self._seat_ids), self.maker, self._maker_watched)

    def restore(self, kept: KeptHosts, seated: Set[int]) -> None:
        self._seat_ids = {id for id in kept.seat_ids if id in seated}
        self.maker = kept.maker
        self._maker_watched = kept.maker_watched

    def _appoint(self, member: Member, seat: Seat | None) -> None:
        self.connected.append(member)
        self._vacant = False
        if seat:
            self._seat_ids.add(seat.id)
