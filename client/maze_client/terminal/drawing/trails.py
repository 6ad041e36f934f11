"""The racers' trails in a race that is under way, from where each tick has put them."""

from collections import deque
from collections.abc import Iterator
from itertools import islice

from maze_client.core.race_state import RaceState
from maze_client.terminal.drawing.inks import trail_of
from maze_client.terminal.drawing.looks import Looks
from maze_shared.mazes.grid import FLOOR, HEADINGS, Maze

SHORT_TRAIL = 10  # tiles. In a race for a score, a whole trail would soon cover the maze
MOST_TRAILS = 40
_LONGEST_GAP = 8  # steps that one tick may have left out


class Trails:
    """Where two cross, the later one shows."""

    def __init__(self, race: RaceState) -> None:
        self.race = race
        self._whole = bytearray(len(race.maze.tiles))
        self._latest: dict[int, deque[int]] = {}  # each racer's last few tiles

    def follow(self, looks: Looks) -> None:
        for id, tile in islice(self.race.tiles.items(), MOST_TRAILS):
            if id not in self._latest:
                self._latest[id] = deque([tile], SHORT_TRAIL)
            latest = self._latest[id]
            if tile != latest[-1]:
                way = _way(self.race.maze, latest[-1], tile)
                for left in way[:-1]:
                    self._whole[left] = trail_of(looks.number(id))
                latest.extend(way[1:] or [tile])

    def overlay(self, looks: Looks, only: int | None = None) -> bytearray:
        """In a race for a score, `only` leaves out all but one racer's."""
        if not self.race.scored:
            return self._whole
        overlay = bytearray(len(self._whole))
        for id, latest in self._latest.items():
            for tile in latest if only in (None, id) else ():
                overlay[tile] = trail_of(looks.number(id))
        return overlay


def _way(maze: Maze, start: int, end: int) -> list[int]:
    """The tiles from one to the other, or none if they are too far apart to tell."""
    if abs(end - start) in (1, maze.width):
        return [start, end]
    ways = [[start]]
    seen = {start}
    for _ in range(_LONGEST_GAP):
        ways = [[*way, tile] for way in ways for tile in _unseen_beside(maze, way[-1], seen)]
        for way in ways:
            if way[-1] == end:
                return way
    return []


def _unseen_beside(maze: Maze, tile: int, seen: set[int]) -> Iterator[int]:
    for beside in (maze.beside(tile, heading) for heading in HEADINGS):
        if beside not in seen and maze.kind(beside) == FLOOR:
            seen.add(beside)
            yield beside
