"""The list of players that everyone is shown. Changes are gathered, and sent once a tick."""

from maze_server.game.audience import Audience
from maze_server.game.events import Member
from maze_server.game.seats import Seat, Seats
from maze_shared.protocol import messages as m


def _player(seat: Seat) -> m.Player:
    place = seat.entry.place if seat.entry else None
    racer = seat.entry.racer if seat.entry else None
    return m.Player(
        id=seat.id,
        name=seat.name,
        bot=seat.bot,
        ready=seat.ready or bool(seat.house or seat.ghost),
        connected=bool(seat.member or seat.house or seat.ghost),
        wins=seat.wins,
        place=place,
        time_ms=seat.entry.time_ms if seat.entry and (place or seat.ghost) else None,
        ghost=seat.ghost or None,
        player=seat.player,
        rating=seat.rating.rating if seat.rating else None,
        provisional=(seat.rating.provisional if seat.rating else bool(seat.player)) or None,
        host=seat.host or None,
        idle=seat.idle or None,
        sits_out=seat.sits_out or None,
        gems=racer.held.bit_count() if racer and racer.maze.gems else None,
    )


class Roster:
    def __init__(self, audience: Audience) -> None:
        self._audience = audience
        self._players: dict[int, m.Player] = {}  # as last announced
        self._changed: dict[int, Seat] = {}
        self._left: list[int] = []

    @property
    def has_changes(self) -> bool:
        return bool(self._changed or self._left)

    def changed(self, seat: Seat) -> None:
        self._changed[seat.id] = seat

    def count_gems(self, seats: Seats) -> None:
        for seat in seats:
            shown = self._players.get(seat.id)
            if seat.entry and (not shown or shown.gems != seat.entry.racer.held.bit_count()):
                self.changed(seat)

    def left(self, seat: Seat) -> None:
        self._changed.pop(seat.id, None)
        self._players.pop(seat.id, None)
        self._left.append(seat.id)

    def catch_up(self, member: Member) -> None:
        players = self._players | {id: _player(seat) for id, seat in self._changed.items()}
        self._audience.send(member, m.Players(list(players.values()), []))

    def announce(self) -> None:
        if self.has_changes:
            changed = {id: _player(seat) for id, seat in self._changed.items()}
            self._players |= changed
            self._audience.announce(m.Players(list(changed.values()), self._left))
            self._changed, self._left = {}, []
