"""The ticks of racers in fog, which hold only the racers that they can see."""

from collections.abc import Mapping, Set

from maze_server.people.audience import Event, Member, Send
from maze_shared.mazes.grid import Grid
from maze_shared.protocol import messages as m
from maze_shared.rules.entry import Entry
from maze_shared.rules.sight import MAX_PEERS_IN_SIGHT, nearest_racers

_NOBODY: frozenset[int] = frozenset()


def row_of(entry: Entry, width: int) -> m.Row:
    tile = entry.racer.tile
    return m.Row(entry.id, tile % width, tile // width, entry.seq)


class Sightings:
    """It remembers whom each racer was last shown, and sends what differs."""

    def __init__(self, grid: Grid, radius: int, entries: Mapping[int, Entry]) -> None:
        """`entries` is kept up to date by its owner."""
        self._grid = grid
        self._radius = radius
        self._entries = entries
        self._shown: dict[int, frozenset[int]] = {}

    def forget(self, id: int) -> None:
        self._shown.pop(id, None)

    def ticks(self, viewers: Mapping[int, Member], moved: Set[int]) -> list[Event]:
        """`moved` has the racers who have stepped or left since the last ticks.

        Racers who see the same peers, and saw the same ones before, share one message.
        """
        rows = {id: row_of(entry, self._grid.width) for id, entry in self._entries.items()}
        tiles = {id: entry.racer.tile for id, entry in self._entries.items()}
        nearest = nearest_racers(self._grid, tiles, self._radius)
        views = {tile: frozenset(ids) for tile, ids in nearest.items()}
        alike: dict[tuple[frozenset[int], frozenset[int]], list[Member]] = {}
        for id, member in viewers.items():
            view = views[tiles[id]]
            if id not in view:  # its own tile has more racers than it can be shown
                view = frozenset((id, *nearest[tiles[id]][:MAX_PEERS_IN_SIGHT]))
            alike.setdefault((self._shown.get(id, _NOBODY), view), []).append(member)
            self._shown[id] = view
        sends: list[Event] = []
        for (shown, view), members in alike.items():
            changed = view - (shown - moved)
            hidden = shown - view
            if changed or hidden:
                tick = m.Tick([rows[id] for id in changed], list(hidden) if hidden else None)
                sends.append(Send(members, tick))
        return sends
