"""The interface through which `maze-bot` and the arena run any kind of bot."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, Protocol

from maze_shared.bots.failure import BotFailure
from maze_shared.bots.strategies import Strategy
from maze_shared.bots.view import Knowledge, Mark, Position
from maze_shared.classroom.searches import Expand
from maze_shared.mazes.grid import Maze


class RunMode(NamedTuple):
    """How a bot is run."""

    quiet: bool = False  # what it prints is hidden
    debug: bool = False  # what it prints and draws is kept
    python: str = sys.executable
    sandbox: Path | None = None  # the built one, if hand-ins are to run in it


class Notes(NamedTuple):
    """What a bot has printed since it was last asked, and what it has on the maze now."""

    printed: str
    marks: Mapping[int, Mark]


class Adapter(Protocol):
    """One bot, for one race."""

    async def start(self, known_maze: Maze, fog: int, number: int) -> None:
        """Under fog, the tiles of `known_maze` are all unseen. `number` seeds its randomness."""

    async def step(self, at: Position) -> str:
        """The next step from this tile, or "" to be asked again."""

    def notes(self) -> Notes: ...

    async def stop(self) -> None: ...


class Searcher(Protocol):
    """One file that defines `search`, for one maze."""

    async def search(self, maze: Maze, expand: Expand, number: int) -> str | None:
        """The steps of its route, if it returned any."""

    async def stop(self) -> None: ...


class BuiltInAdapter:
    """One of our own bots, which runs in this process."""

    def __init__(self, strategy: Strategy) -> None:
        self._strategy = strategy

    async def start(self, known_maze: Maze, fog: int, number: int) -> None:
        self._knowledge = Knowledge(known_maze, fog)

    async def step(self, at: Position) -> str:
        self._knowledge.arrive(*at)
        return self._strategy(self._knowledge.view)

    def notes(self) -> Notes:
        return Notes("", {})

    async def stop(self) -> None:
        pass


class FailedAdapter(BuiltInAdapter):
    """For a hand-in that has nothing to run."""

    def __init__(self, problem: str) -> None:
        self._problem = problem

    async def start(self, known_maze: Maze, fog: int, number: int) -> None:
        raise BotFailure(self._problem)
