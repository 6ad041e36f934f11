"""A party: which round is next, who picks the finale, and who may start rounds with no key."""

from maze_server.game.audience import NotAllowed
from maze_server.game.match import Match
from maze_server.game.seats import Seat, Seats
from maze_shared.options.party import FINALES, ROUNDS, PartyRound
from maze_shared.options.values import HouseBot

CHOOSING_MS = 10_000
_COMPANY = (HouseBot("floodfill", 3), HouseBot("dfs", 6))  # for someone who starts a party alone


class Party:
    def __init__(self, seats: Seats) -> None:
        self.round: PartyRound | None = None  # the next, if the room has a party
        self.chooser: Seat | None = None  # while the finale is still to be picked
        self.chosen_by_ms = 0
        self.host: Seat | None = None  # in the server's own room
        self.bots: tuple[HouseBot, ...] = ()
        self._seats = seats
        self._finale: PartyRound | None = None

    def follow(self, match: Match | None, now_ms: int) -> None:
        """Work out the next round. Call it between races."""
        if not (match and match.is_party):
            self.round = self.chooser = self._finale = None
            self.bots = ()
        elif not match.is_at_finale:
            self.round, self.chooser, self._finale = ROUNDS[match.counted], None, None
        else:
            if not self._finale:
                self._finale, self.chosen_by_ms = FINALES[0], now_ms + CHOOSING_MS
                here = (seat for _, _, seat in reversed(match.placings(self._seats)) if seat)
                self.chooser = next((seat for seat in here if seat.member and not seat.bot), None)
            if now_ms >= self.chosen_by_ms:
                self.chooser = None
            self.round = self._finale

    def choose(self, seat: Seat | None, n: int) -> None:
        if not self.chooser:
            raise NotAllowed("There is no finale to pick just now.")
        if seat is not self.chooser:
            raise NotAllowed("Last place picks the finale.")
        if n not in range(len(FINALES)):
            raise NotAllowed(f"A finale's number is from 0 to {len(FINALES) - 1}.")
        self._finale, self.chooser = FINALES[n], None

    def begin(self, *, has_bots: bool) -> None:
        """The first round is about to start."""
        self.bots = _COMPANY if len(self._seats.connected()) == 1 and not has_bots else ()

    def find_host(self, *, wanted: bool) -> None:
        """The first person in is host until they give up their seat."""
        if not wanted:
            self.host = None
        elif not self.host or self._seats.by_id(self.host.id) is not self.host:
            self.host = next((seat for seat in self._seats if seat.member and not seat.bot), None)
