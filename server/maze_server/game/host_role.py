"""Who is host, and what happens when nobody is."""

from maze_server.game.audience import Audience
from maze_server.game.events import Member
from maze_server.game.roster import Roster
from maze_server.game.seats import Seat, Seats
from maze_server.game.settings import Settings

NO_HOST_MS = 60_000


class HostRole:
    def __init__(
        self,
        audience: Audience,
        seats: Seats,
        roster: Roster,
        settings: Settings,
        now_ms: int,
        *,
        guests_room: bool,
    ) -> None:
        self._audience, self._seats, self._roster = audience, seats, roster
        self._settings = settings
        self._guests_room = guests_room
        self._seen_ms = now_ms
        self._connected: set[Member] = set()
        self._vacant = False  # the role goes to the first who can take it

    def joined(self, member: Member) -> None:
        if member.host:
            self._connected.add(member)
            self._vacant = False

    def dropped(self, member: Member, now_ms: int) -> None:
        if member in self._connected:
            self._connected.remove(member)
            self._seen_ms = now_ms

    def seat_given_up(self, seat: Seat) -> None:
        if seat.host and not any(other.host for other in self._seats):
            self._vacant = True

    def tick(self, now_ms: int) -> None:
        if self._connected:
            self._seen_ms = now_ms
        elif now_ms - self._seen_ms >= NO_HOST_MS:
            self._vacant = True
            self._lapse()
        if self._vacant and self._guests_room:
            self._pass_on()

    def _lapse(self) -> None:
        settings = self._settings
        servers_hold = settings.opened_room.hold and not self._guests_room
        if settings.room.locked or (settings.room.hold and not servers_hold):
            settings.change_room({"locked": False, "hold": settings.room.hold and servers_hold})

    def _pass_on(self) -> None:
        able = [s for s in self._seats.connected() if s.member and "host" in s.member.can]
        people = [seat for seat in able if not seat.bot]
        heir = min(people, key=lambda seat: (seat.idle, seat.id), default=None)
        if heir and heir.member:
            heir.host = heir.member.host = True
            self.joined(heir.member)
            self._roster.changed(heir)
            self._audience.log(f"{heir.name} is now the host")
