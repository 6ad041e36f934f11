"""Racers whose client does not know the rules of a race. They sit it out, and are told why."""

from maze_server.game.audience import Audience
from maze_server.game.roster import Roster
from maze_server.game.seats import Seat
from maze_shared.options.race_options import RaceOptions

_UPGRADE = "You sit out races with gems, which this client does not know: upgrade Maze Race."


class SittingOut:
    def __init__(self, audience: Audience, roster: Roster) -> None:
        self._audience, self._roster = audience, roster

    def check(self, seat: Seat, options: RaceOptions, race: int, *, begun: bool) -> bool:
        """Whether a seat sits this race out. It is told once a race, and ahead of the first."""
        sits_out, was = not seat.can_race(options), seat.sits_out
        if sits_out != was:
            seat.sits_out = sits_out
            self._roster.changed(seat)
        if sits_out and seat.member and seat.told_race != race and (begun or not was):
            seat.told_race = race
            self._audience.forbid(seat.member, _UPGRADE)
        return sits_out
