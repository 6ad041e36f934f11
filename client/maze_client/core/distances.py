"""How far each tile is from the goal, for progress bars and the shortest route."""

from array import array

from maze_shared.mazes.grid import NOWHERE, Maze
from maze_shared.mazes.search import VISIT, Search, breadth_first

_EVENTS_AT_A_TIME = 1000  # about a millisecond, so that a large maze never holds up a key


class GoalDistances:
    def __init__(self, maze: Maze) -> None:
        self._start = maze.start
        self._search = Search(breadth_first, maze, maze.goals, ())
        self._distances = array("i", [-1]) * len(maze.tiles)

    @property
    def done(self) -> bool:
        return self._search.done

    def advance(self) -> None:
        distances = self._distances
        for kind, tile, source in self._search.advance(_EVENTS_AT_A_TIME):
            if kind == VISIT:
                distances[tile] = 0 if source == NOWHERE else distances[source] + 1

    def distance(self, tile: int) -> int | None:
        return self._distances[tile] if self.done and self._distances[tile] >= 0 else None

    def progress(self, tile: int) -> float:
        """From 0 at the start, or farther off, to 1 at the goal."""
        here, whole = self.distance(tile), self.distance(self._start)
        return max(1 - here / whole, 0) if here is not None and whole else 0

    def route(self) -> list[int]:
        """The tiles of a shortest route, once every tile is measured."""
        tiles = []
        tile = self._start if self.done else NOWHERE
        while tile != NOWHERE:
            tiles.append(tile)
            tile = self._search.came_from[tile]
        return tiles
