"""What a client knows of a mode's gems and catches."""

from typing import NamedTuple

from maze_shared.mazes.grid import NOWHERE, Maze
from maze_shared.mazes.limits import MAX_GEMS
from maze_shared.protocol import messages as m
from maze_shared.protocol.codec import ProtocolError

_CONFIRMED_WITHIN_MS = 1000


class GemOut(NamedTuple):
    """A shared gem that lies in the maze."""

    tile: int
    live_ms: int
    hidden_until_ms: int | None = None


class GemsOut:
    """The shared gems and the catches of one race."""

    def __init__(self, maze: Maze) -> None:
        self._maze = maze
        self.out: dict[int, GemOut] = {}  # by number
        self.taken_ms: dict[int, int] = {}  # when each racer last took one
        self.catches: dict[int, m.Caught] = {}  # each racer's latest

    @property
    def tiles(self) -> list[int]:
        return [gem.tile for gem in self.out.values()]

    def reach(self, tile: int, clock_ms: int) -> None:
        """This racer stands here, so a live gem here is its own or has already gone."""
        for number, gem in self.out.items():
            if gem.tile == tile and gem.live_ms <= clock_ms:
                self.out[number] = gem._replace(hidden_until_ms=clock_ms + _CONFIRMED_WITHIN_MS)

    def shown(self, clock_ms: int) -> list[GemOut]:
        """One that was reached goes at once, and comes back if the server does not confirm it."""
        return [gem for gem in self.out.values() if clock_ms >= (gem.hidden_until_ms or clock_ms)]

    def hear(self, message: m.Gems) -> None:
        for added in message.added:
            if (tile := self._maze.tile_at(added.x, added.y)) == NOWHERE:
                raise ProtocolError("it puts a gem outside the maze")
            self.out[added.gem] = GemOut(tile, added.live_ms)
        for taken in message.taken:
            self.out.pop(taken.gem, None)
            self.taken_ms |= dict.fromkeys(taken.ids, taken.at_ms)
        for number in message.hidden or ():
            self.out.pop(number, None)
        if len(self.out) > MAX_GEMS:
            raise ProtocolError("it puts out more gems than any mode has")

    def is_safe(self, id: int, clock_ms: int) -> bool:
        return id in self.catches and clock_ms < self.catches[id].safe_until_ms
