"""Who may enter a room, and which seat a racer comes back to."""

from maze_server.game.events import Member
from maze_server.game.seats import Seat, Seats
from maze_shared.names import name_key
from maze_shared.protocol import messages as m
from maze_shared.protocol.codec import ProtocolError

KICKED_MS = 600_000


def seat_to_resume(seats: Seats, member: Member, hello: m.Hello) -> Seat | None:
    """The seat that a racer claims, or that its token names, or one of its own that is away."""
    own = seats.of_player(member.player)
    if hello.claim and own:
        return own[0]
    if not hello.token:
        away = [seat for seat in own if not seat.member]
        return min(away, key=lambda seat: seat.asked_name != member.name, default=None)
    if not (seat := seats.by_token(hello.token)):
        raise ProtocolError("That seat is no longer kept.", "bad_token")
    return seat


class Entrance:
    def __init__(self) -> None:
        self._kicked_until: dict[str, int] = {}  # by player, or by a space and a name

    def keep_out(self, player: str | None, name: str | None, now_ms: int) -> None:
        keys = filter(None, (player, name and f" {name_key(name)}"))
        still_out = {key: ms for key, ms in self._kicked_until.items() if ms > now_ms}
        self._kicked_until = still_out | dict.fromkeys(keys, now_ms + KICKED_MS)

    def keeps_out(self, player: str, now_ms: int) -> bool:
        return self._kicked_until.get(player, now_ms) > now_ms

    def check(self, member: Member, seats: Seats, now_ms: int, *, locked: bool) -> None:
        """Raise if someone who resumes no seat may not come in."""
        # With no secret to go by, the name that it would get here stands for it.
        key = member.player or (member.name and f" {name_key(seats.free_name(member.name))}")
        if not member.has_key and self.keeps_out(key, now_ms):
            raise ProtocolError("The host removed you from this room a short while ago.", "kicked")
        if member.watches:
            return
        if locked and not member.has_key and not seats.of_player(member.player):
            raise ProtocolError("The host has locked the room. You can still watch.", "full")
        if seats.full and not seats.longest_away():
            why = f"The room is full, with {seats.capacity} racing. You can still watch."
            raise ProtocolError(why, "full")
