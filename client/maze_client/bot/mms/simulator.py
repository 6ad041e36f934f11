"""A micromouse under the mms simulator's own rules: half steps, diagonals, runs and resets."""

import re
from dataclasses import dataclass, replace

from maze_client.bot.mms.protocol import HALF_STEPS, SIDES, TURNS, Command, fact
from maze_shared.mazes.grid import WALL, Maze

_COMPASS = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))
_RESET_PENALTY = 15
_UNSOLVED_SCORE = 2000
_SHARE_OF_THE_TOTAL = 0.1  # that is added to the best run, to make the score


@dataclass
class Tally:
    """The figures of one run, or of all. Distance is in half steps."""

    distance: int = 0
    turns: int = 0
    effective_distance: float = 0

    @property
    def cost(self) -> float:
        return self.effective_distance + self.turns


class Stats:
    """A mouse's runs, totals and score, as mms counts them."""

    def __init__(self) -> None:
        self.total = Tally()
        self.current = Tally()
        self.best: Tally | None = None
        self._running = False
        self._penalty = 0

    @property
    def score(self) -> float:
        if not self.best:
            return _UNSOLVED_SCORE
        return round(self.best.cost + _SHARE_OF_THE_TOTAL * self.total.cost, 6)

    def move(self, half_steps: int, *, from_start: bool) -> None:
        if from_start:
            self.current = Tally(effective_distance=self._penalty)
            self._running = True
            self.total.effective_distance += self._penalty
            self._penalty = 0
        for tally in self._counting():
            tally.distance += half_steps
            tally.effective_distance += half_steps / 2 + 1 if half_steps > 2 else half_steps

    def turn(self) -> None:
        for tally in self._counting():
            tally.turns += 1

    def finish_run(self) -> None:
        self._running = False
        if not self.best or self.current.cost < self.best.cost:
            self.best = replace(self.current)

    def abandon_run(self) -> None:
        self._running = False

    def reset(self) -> None:
        self._running = False
        self._penalty = _RESET_PENALTY

    def reply(self, stat: str) -> str:
        if stat == "score":
            return f"{self.score:g}"
        tallies = {"total": self.total, "current": self.current, "best": self.best}
        tally = tallies[stat.partition("-")[0]]
        figure = re.sub("^total-|^.*run-", "", stat).replace("-", "_")
        return f"{getattr(tally, figure):g}" if tally else "-1"

    def _counting(self) -> list[Tally]:
        return [self.total, self.current] if self._running else [self.total]


class Simulator:
    """One mouse in one maze, which has a contest's ends."""

    def __init__(self, maze: Maze) -> None:
        self.maze = maze
        self.tile = maze.start
        self.facing = 0  # in eighths of a turn, clockwise from north
        self.stats = Stats()
        self.passed: list[int] = []  # the tiles of its last move

    def obey(self, command: Command) -> str:
        name, number, stat = command
        self.passed = []
        if name in SIDES:
            wanted = max(number, 1)
            return str(len(self._way(SIDES[name], wanted)) < wanted).lower()
        if name in HALF_STEPS:
            return self._move(HALF_STEPS[name] * number)
        if name in TURNS:
            self.facing = (self.facing + TURNS[name]) % 8
            self.stats.turn()
            self._come_to_rest()
            return "ack"
        if name == "ackReset":
            self.tile = self.maze.start
            self.facing = 0
            self.passed = [self.tile]
            self.stats.reset()
            return "ack"
        return self.stats.reply(stat) if stat else fact(name, self.maze)

    def _move(self, half_steps: int) -> str:
        self.passed = self._way(0, half_steps)
        if not self.passed:
            return "crash"
        # mms counts all that was asked for, even if a wall cuts it short.
        self.stats.move(half_steps, from_start=self._cell() == self.maze.start)
        self.tile = self.passed[-1]
        self._come_to_rest()
        return "ack" if len(self.passed) == half_steps else "crash"

    def _way(self, side: int, half_steps: int) -> list[int]:
        """The tiles that are open in a direction. A post always stands, drawn or not."""
        x, y = self.maze.point(self.tile)
        dx, dy = _COMPASS[(self.facing + side) % 8]
        tiles: list[int] = []
        while len(tiles) < half_steps:
            x, y = x + dx, y + dy
            inside = 0 < x < self.maze.width - 1 and 0 < y < self.maze.height - 1
            is_a_post = x % 2 == 0 and y % 2 == 0
            if not inside or is_a_post or self.maze.kind(self.maze.tile_at(x, y)) == WALL:
                break
            tiles.append(self.maze.tile_at(x, y))
        return tiles

    def _cell(self) -> int:
        """Between two cells, a mouse is in the one to the north or the east."""
        x, y = self.maze.point(self.tile)
        return self.maze.tile_at(x | 1, (y - 1) | 1)

    def _come_to_rest(self) -> None:
        if self._cell() in self.maze.goals:
            self.stats.finish_run()
        elif self._cell() == self.maze.start:
            self.stats.abandon_run()
