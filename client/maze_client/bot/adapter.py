"""The interface through which `maze-bot` and the arena run any kind of bot."""

from typing import Protocol

from maze_shared.bots.strategies import Strategy
from maze_shared.bots.view import Knowledge, VisibleTiles
from maze_shared.mazes.grid import Maze


class BotFailure(Exception):
    """The bot is out of this race. The message goes on from its name: "crashed: …"."""

    def __init__(self, reason: str, traceback: str = "") -> None:
        super().__init__(reason)
        self.traceback = traceback


class Adapter(Protocol):
    """One bot, for one race."""

    async def start(self, known_maze: Maze, fog: int, number: int) -> None:
        """Under fog, the tiles of `known_maze` are all unseen. `number` seeds its randomness."""

    async def step(self, tile: int, seen: VisibleTiles, held: int) -> str:
        """The next step from this tile, or "" to be asked again."""

    async def stop(self) -> None: ...


class BuiltInAdapter:
    def __init__(self, strategy: Strategy) -> None:
        self._strategy = strategy

    async def start(self, known_maze: Maze, fog: int, number: int) -> None:
        self._knowledge = Knowledge(known_maze, fog)

    async def step(self, tile: int, seen: VisibleTiles, held: int) -> str:
        self._knowledge.arrive(tile, seen, held)
        return self._strategy(self._knowledge.view)

    async def stop(self) -> None:
        pass
