"""The exact best route through all of a maze's gems to a goal, from anywhere.

Distances from each gem and from the goals reduce the maze to a table, and the Held-Karp method
finds the best order in that. Unseen tiles count as floor.
"""

from array import array
from collections import deque
from collections.abc import Collection, Iterator
from operator import add

from maze_shared.mazes.grid import NOWHERE, WALL, Grid, Maze

UNREACHABLE = 2**24  # farther than any route, and a sum of several still fits 32 bits
_WORK_AT_A_TIME = 600  # tiles, about half a millisecond
_SETS_AT_A_TIME = 64  # sets of gems


def measure(grid: Grid, sources: Collection[int], distances: "array[int]") -> Iterator[None]:
    """Fill in each tile's distance to the nearest source, pausing after each little piece."""
    width = grid.width
    tiles = grid.tiles
    size = len(tiles)
    queue = array("i", sources)
    for source in sources:
        distances[source] = 0
    for count, tile in enumerate(queue, 1):
        onward = distances[tile] + 1
        x = tile % width
        for near in (
            tile + 1 if x + 1 < width else tile,
            tile - 1 if x else tile,
            tile + width,
            tile - width,
        ):
            if 0 <= near < size and tiles[near] != WALL and distances[near] > onward:
                distances[near] = onward
                queue.append(near)
        if not count % _WORK_AT_A_TIME:
            yield


def distances_from(grid: Grid, sources: Collection[int]) -> "array[int]":
    distances = array("i", [UNREACHABLE]) * len(grid.tiles)
    deque(measure(grid, sources, distances), maxlen=0)
    return distances


class Routes:
    """A maze's best routes, found a piece at a time by `advance`, or all at once by `finish`."""

    def __init__(self, maze: Maze) -> None:
        self.done = False
        self._maze = maze
        self._to_gem: list[array[int]] = []
        self._to_goal = array("i")
        # For each set of gems still to collect, and each gem in it, the steps from that gem
        # through the rest to a goal.
        self._through: list[array[int]] = []
        self._work: Iterator[None] = self._build()

    def advance(self) -> None:
        next(self._work, None)

    def finish(self) -> "Routes":
        deque(self._work, maxlen=0)
        self._work = iter(())  # a generator cannot be sent to another process
        return self

    def steps_left(self, tile: int, held: int = 0) -> int | None:
        """None if there is no route, or it is not worked out yet."""
        if not self.done:
            return None
        steps, _ = self._best(tile, self._wanted(held))
        return steps if steps < UNREACHABLE else None

    def route(self, tile: int, held: int = 0) -> list[int]:
        """The tiles of a best route, with both its ends, or none."""
        if self.steps_left(tile, held) is None:
            return []
        tiles = [tile]
        wanted = self._wanted(held)
        while wanted:
            _, gem = self._best(tiles[-1], wanted)
            self._walk_down(self._to_gem[gem], tiles)
            wanted &= ~(1 << gem)
        self._walk_down(self._to_goal, tiles)
        return tiles

    def _wanted(self, held: int) -> int:
        """The set of gems still to collect."""
        return self._maze.all_gems & ~held

    def _best(self, tile: int, wanted: int) -> tuple[int, int]:
        """The steps of the best route, and its first gem."""
        if not wanted:
            return self._to_goal[tile], NOWHERE
        pairs = enumerate(zip(self._to_gem, self._through[wanted], strict=True))
        return min((to_gem[tile] + rest, gem) for gem, (to_gem, rest) in pairs)

    def _walk_down(self, distances: "array[int]", tiles: list[int]) -> None:
        """Extend `tiles` to where the distance is 0."""
        for left in reversed(range(distances[tiles[-1]])):
            # A tile that was unseen when it was measured may since have turned out to be wall.
            beside = (self._maze.beside(tiles[-1], heading) for heading in "ESWN")
            tiles.append(
                next(near for near in beside if near != NOWHERE and distances[near] == left)
            )

    def _build(self) -> Iterator[None]:
        maze = self._maze
        gems = maze.gems
        maps = []
        for sources in (*([gem] for gem in gems), maze.goals):
            maps.append(array("i", [UNREACHABLE]) * len(maze.tiles))
            yield from measure(maze, sources, maps[-1])
        *self._to_gem, self._to_goal = maps
        between = [[to_gem[gem] for to_gem in self._to_gem] for gem in gems]
        for wanted in range(1 << len(gems)):
            row = array("i", [UNREACHABLE]) * len(gems)
            for index, gem in enumerate(gems):
                if wanted == 1 << index:
                    row[index] = self._to_goal[gem]
                elif wanted >> index & 1:
                    others = wanted & ~(1 << index)
                    row[index] = min(map(add, between[index], self._through[others]))
            self._through.append(row)
            if (wanted + 1) % _SETS_AT_A_TIME == 0:
                yield
        self.done = True
