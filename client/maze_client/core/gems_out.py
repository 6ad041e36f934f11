"""What a client knows of a mode's gems and catches."""

from typing import NamedTuple

from maze_shared.mazes.grid import NOWHERE, Maze
from maze_shared.mazes.limits import MAX_GEMS
from maze_shared.protocol import messages as m
from maze_shared.protocol.codec import ProtocolError


class GemOut(NamedTuple):
    tile: int
    live_ms: int


class GemsOut:
    def __init__(self, maze: Maze) -> None:
        self._maze = maze
        self.out: dict[int, GemOut] = {}  # by number
        self.taken_ms: dict[int, int] = {}  # when each racer last took one
        self.catches: dict[int, m.Caught] = {}  # each racer's latest

    @property
    def tiles(self) -> list[int]:
        return [gem.tile for gem in self.out.values()]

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
