"""A hand-in's whole run through a maze, worked out before anyone is shown it."""

from collections.abc import Callable
from typing import NamedTuple

from maze_shared.bots.failure import BotFailure, slow_to_think
from maze_shared.bots.stuck import late
from maze_shared.bots.view import Position, visible_tiles
from maze_shared.classroom.sandbox import Code, Sandbox
from maze_shared.mazes.grid import UNSEEN, Maze
from maze_shared.rules.step import Racer

MOST_SECONDS = 5  # of thinking in one race, by the sandbox's clock, since people are waiting


class Run(NamedTuple):
    """The steps that a bot took, and why it did not finish."""

    steps: str
    failure: BotFailure | None


# It is called before each step is taken, and at the end with "". It may raise a BotFailure.
Watch = Callable[[Sandbox, Racer, str], None]


def run_ahead(
    code: Code, maze: Maze, fog: int, seed: int, most_steps: int, watch: Watch | None = None
) -> Run:
    sandbox = Sandbox(code, seed, debug=bool(watch))
    racer = Racer(maze)
    steps: list[str] = []
    try:
        sandbox.load()
        sandbox.begin(maze.with_tiles(bytes([UNSEEN]) * len(maze.tiles)) if fog else maze, fog)
        while not racer.finished:
            if len(steps) >= most_steps:
                raise late(maze, "".join(steps))
            if sandbox.seconds > MOST_SECONDS:
                raise slow_to_think(MOST_SECONDS, "in one race")
            at = Position(racer.tile, visible_tiles(maze, racer.tile, fog), racer.held)
            if step := sandbox.step(at):
                if watch:
                    watch(sandbox, racer, step)
                racer.take(step)
                steps.append(step)
    except BotFailure as failure:
        return Run("".join(steps), failure)
    finally:
        if watch:
            watch(sandbox, racer, "")
        sandbox.close()
    return Run("".join(steps), None)
