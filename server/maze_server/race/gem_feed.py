"""What each member is shown of a mode's shared gems."""

from collections.abc import Iterable, Sequence

from maze_server.people.audience import Audience, Member
from maze_shared.mazes.grid import Grid
from maze_shared.protocol import messages as m
from maze_shared.rules.entry import Entry
from maze_shared.rules.gem_sight import GemSight
from maze_shared.rules.mode import Gem, News, Taken


class GemFeed:
    """A gem that goes says where a rival is, so a racer in fog is told only of what it sees."""

    def __init__(self, audience: Audience, grid: Grid) -> None:
        self._audience = audience
        self._grid = grid
        self._out: dict[int, Gem] = {}  # as far as the news has been told, by tile
        self._sights: dict[int, GemSight] = {}  # by entry id

    def forget(self, entry: Entry) -> None:
        self._sights.pop(entry.id, None)

    def show_all(self, member: Member) -> None:
        self._send([member], self._out.values())

    def show_known(self, member: Member, entry: Entry) -> None:
        """To a racer in fog who has just connected."""
        sight = self._sight_of(entry)
        sight.look(entry.racer.tile, self._out)
        self._send([member], sight.known.values())

    def tell_all(self, members: Sequence[Member], news: Sequence[News]) -> None:
        """Call it once with each piece of news, before `tell_in_fog`."""
        added = []
        taken = []
        for each in news:
            if isinstance(each, Gem):
                self._out[each.tile] = each
                added.append(each)
            elif isinstance(each, Taken):
                del self._out[each.gem.tile]
                taken.append(each)
        self._send(members, added, taken)

    def tell_in_fog(self, member: Member, entry: Entry, news: Sequence[News]) -> None:
        found, lost = self._sight_of(entry).look(entry.racer.tile, self._out)
        own = [each for each in news if isinstance(each, Taken) and entry.id in each.ids]
        for taken in own:
            if taken.gem in lost:
                lost.remove(taken.gem)
            else:  # it was seen and taken within one tick
                found.append(taken.gem)
        self._send([member], found, own, lost)

    def _sight_of(self, entry: Entry) -> GemSight:
        if entry.id not in self._sights:
            self._sights[entry.id] = GemSight(entry)
        return self._sights[entry.id]

    def _send(
        self,
        members: Sequence[Member],
        added: Iterable[Gem],
        taken: Iterable[Taken] = (),
        hidden: Iterable[Gem] = (),
    ) -> None:
        gems = m.Gems(
            [m.GemAdded(gem.number, *self._grid.point(gem.tile), gem.live_ms) for gem in added],
            [m.GemTaken(each.gem.number, each.ids, each.at_ms) for each in taken],
            sorted(gem.number for gem in hidden) or None,
        )
        if gems.added or gems.taken or gems.hidden:
            self._audience.send_to(members, gems)
