"""What `maze-bot` and the arena ask of a bot, whatever it is written in."""

from typing import Protocol

from maze_shared.bots.strategies import Strategy
from maze_shared.bots.view import Glimpse, Notebook
from maze_shared.mazes.grid import Maze


class BotFailure(Exception):
    """The bot is out of this race. The message goes on from its name: "crashed: …"."""

    def __init__(self, reason: str, traceback: str = "") -> None:
        super().__init__(reason)
        self.traceback = traceback


class Brain(Protocol):
    """One bot, for one race."""

    async def start(self, chart: Maze, fog: int, number: int) -> None:
        """Under fog, the tiles of `chart` are all unseen. `number` seeds its randomness."""

    async def step(self, tile: int, seen: Glimpse) -> str:
        """The next step from this tile, or "" to be asked again."""

    async def stop(self) -> None: ...


class BuiltInBrain:
    def __init__(self, strategy: Strategy) -> None:
        self._strategy = strategy

    async def start(self, chart: Maze, fog: int, number: int) -> None:
        self._notebook = Notebook(chart, fog)

    async def step(self, tile: int, seen: Glimpse) -> str:
        self._notebook.arrive(tile, seen)
        return self._strategy(self._notebook.view)

    async def stop(self) -> None:
        pass
