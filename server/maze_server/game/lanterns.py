"""Lanterns: in a party, each finisher may show one other racer the way."""

from maze_server.game.audience import NotAllowed
from maze_shared.rules.entry import Entry
from maze_shared.rules.race import Race


class Lanterns:
    def __init__(self, race: Race, *, in_party: bool) -> None:
        self._race, self._in_party = race, in_party
        self._given: dict[int, Entry] = {}  # to whom, by the id of the giver

    def is_held_by(self, entry: Entry) -> bool:
        finished, over = entry.time_ms is not None, self._race.ended_ms is not None
        return self._in_party and finished and not (over or entry.house or entry.id in self._given)

    def give(self, giver: Entry | None, id: int) -> Entry:
        if not (giver and self.is_held_by(giver)):
            raise NotAllowed("In a party, each finisher has one lantern, until the race ends.")
        if not (other := self._race.entries.get(id)) or other.time_ms is not None or other.house:
            raise NotAllowed("A lantern is for someone who is still on the way.")
        self._given[giver.id] = other
        return other

    def guides(self) -> list[int]:
        """Those whose lantern led a racer home."""
        return [id for id, other in self._given.items() if other.time_ms is not None]
