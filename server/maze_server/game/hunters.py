"""Who is the Minotaur."""

from collections.abc import Collection

from maze_server.game.match import Match
from maze_server.game.seats import Seat, Seats
from maze_shared.options.values import HouseBot

_LEAST_PEOPLE = 3  # for one of them to hunt
_HOUSE_HUNTER = HouseBot("astar", 4)


class Hunters:
    def __init__(self, seats: Seats) -> None:
        self._seats = seats
        self._hunted_in: dict[int, int] = {}  # the number of that race, by seat id

    def pick(self, match: Match | None, idle: Collection[int], number: int) -> Seat:
        """The match's leader, or else whoever hunted longest ago. A house bot has no real seat."""
        seats = self._seats
        people = [seat for seat in seats.connected() if not seat.bot]
        if len(people) < _LEAST_PEOPLE:
            seat = Seat(seats.new_id(), "Minotaur", True, _HOUSE_HUNTER, is_extra=True)
            seat.name = seats.free_name(seat.asked_name)
            return seat
        self._hunted_in = {id: race for id, race in self._hunted_in.items() if seats.by_id(id)}

        def claim(seat: Seat) -> tuple[int, ...]:
            points = (match and match.points(seat)) or 0
            return seat.id in idle, -points, self._hunted_in.get(seat.id, 0), seat.id

        hunter = min(people, key=claim)
        self._hunted_in[hunter.id] = number
        return hunter
