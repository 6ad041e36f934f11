"""A micromouse under the mms simulator's own rules: half steps, diagonals, runs and resets."""

from maze_client.bot.mms_lines import HALF_STEPS, SIDES, TURNS, Command, fact
from maze_client.bot.mms_stats import Stats
from maze_shared.mazes.grid import WALL, Maze

_COMPASS = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))


class Simulator:
    def __init__(self, maze: Maze) -> None:
        """The maze has a contest's ends."""
        self.maze, self.tile, self.facing = maze, maze.start, 0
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
            self.tile, self.facing, self.passed = self.maze.start, 0, [self.maze.start]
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
        (x, y), (dx, dy) = self.maze.point(self.tile), _COMPASS[(self.facing + side) % 8]
        tiles: list[int] = []
        while len(tiles) < half_steps:
            x, y = x + dx, y + dy
            inside = 0 < x < self.maze.width - 1 and 0 < y < self.maze.height - 1
            if (
                not inside
                or not (x % 2 or y % 2)
                or self.maze.kind(self.maze.tile_at(x, y)) == WALL
            ):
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
