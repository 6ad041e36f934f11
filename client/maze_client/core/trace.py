"""A bot's run as frames that can be stepped through, forwards and back."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from maze_shared.bots.view import Mark
from maze_shared.mazes.grid import NOWHERE, UNSEEN, Maze
from maze_shared.rules.sight import Sight


class Frame(NamedTuple):
    """One step of a bot, with what it printed and drew."""

    tile: int
    held: int
    did: str  # in words
    printed: str
    revealed: Sequence[int]
    redrawn: Mapping[int, tuple[Mark | None, Mark | None]]  # each mark before, and after


class Trace:
    """A bot's run so far, which can be wound back."""

    def __init__(self, maze: Maze, fog: int) -> None:
        self.maze = maze
        self.fog = fog
        self.frames: list[Frame] = []
        self.ending: str | None = None  # how the run ended, once it has
        self.traceback = ""
        # All of these are as they stood at the frame `index`.
        self.index = -1
        self.known = bytearray([UNSEEN]) * len(maze.tiles) if fog else bytearray(maze.tiles)
        self.been = bytearray(len(maze.tiles))
        self.marks: dict[int, Mark] = {}
        self._visits: Counter[int] = Counter()
        self._sight = Sight(maze, fog)
        self._latest_marks: dict[int, Mark] = {}

    def add(self, tile: int, held: int, did: str, printed: str, marks: Mapping[int, Mark]) -> None:
        before = self._latest_marks
        self._latest_marks = dict(marks)
        pairs = {each: (before.get(each), marks.get(each)) for each in before.keys() | marks.keys()}
        redrawn = {
            each: pair for each, pair in pairs.items() if pair[0] != pair[1] and each != NOWHERE
        }
        self.frames.append(
            Frame(tile, held, did, printed, self._sight.look(tile) if self.fog else (), redrawn)
        )

    def seek(self, index: int) -> None:
        index = min(max(index, 0), len(self.frames) - 1)
        while self.index < index:
            self.index += 1
            self._apply(self.frames[self.index], forwards=True)
        while self.index > index:
            self._apply(self.frames[self.index], forwards=False)
            self.index -= 1

    def _apply(self, frame: Frame, *, forwards: bool) -> None:
        self._visits[frame.tile] += 1 if forwards else -1
        self.been[frame.tile] = self._visits[frame.tile] > 0
        for tile in frame.revealed:
            self.known[tile] = self.maze.tiles[tile] if forwards else UNSEEN
        for tile, (before, after) in frame.redrawn.items():
            if mark := after if forwards else before:
                self.marks[tile] = mark
            else:
                del self.marks[tile]
