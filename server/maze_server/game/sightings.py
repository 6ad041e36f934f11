"""The ticks of racers in fog, which hold only the racers that they can see."""

from collections.abc import Mapping, Set

from maze_server.game.events import Member, Send
from maze_shared.mazes.grid import Grid
from maze_shared.protocol import messages as m
from maze_shared.rules.sight import MAX_PEERS_IN_SIGHT, in_sight

_NOBODY: frozenset[int] = frozenset()


class Sightings:
    def __init__(self, grid: Grid, radius: int, rows: Mapping[int, m.Row]) -> None:
        """`rows` is kept up to date by its owner."""
        self._grid, self._radius, self._rows = grid, radius, rows
        self._shown: dict[int, frozenset[int]] = {}  # the racers that each was last shown

    def forget(self, id: int) -> None:
        self._shown.pop(id, None)

    def ticks(self, viewers: Mapping[int, Member], moved: Set[int]) -> list[Send]:
        """`moved` has the rows that are new since the last ticks.

        Racers who see the same peers, and saw the same ones before, share one message.
        """
        rows, width = self._rows, self._grid.width
        tiles = {id: row.y * width + row.x for id, row in rows.items()}
        nearest = in_sight(self._grid, tiles, self._radius)
        views = {tile: frozenset(ids) for tile, ids in nearest.items()}
        alike: dict[tuple[frozenset[int], frozenset[int]], list[Member]] = {}
        for id, member in viewers.items():
            if id not in (view := views[tiles[id]]):  # its own tile has more than it can be shown
                view = frozenset((id, *nearest[tiles[id]][:MAX_PEERS_IN_SIGHT]))
            alike.setdefault((self._shown.get(id, _NOBODY), view), []).append(member)
            self._shown[id] = view
        sends = []
        for (shown, view), members in alike.items():
            changed, hidden = view - (shown - moved), shown - view
            if changed or hidden:
                tick = m.Tick([rows[id] for id in changed], list(hidden) if hidden else None)
                sends.append(Send(members, tick))
        return sends
