"""A micromouse in a race. A half step is one tile."""

from maze_client.bot.mms_lines import HALF_STEPS, SIDES, TURNS, Drawing, fact, parse_command
from maze_client.bot.mms_stats import Stats
from maze_shared.bots.failure import BotFailure
from maze_shared.bots.view import Knowledge
from maze_shared.mazes.grid import FLOOR, Maze
from maze_shared.rules.step import UNDO

_CLOCKWISE = "NESW"


def unsuited(maze: Maze) -> str | None:
    """How a course differs from the one that most mms bots assume."""
    if maze.gems:
        return "it has gems, of which a micromouse knows nothing"
    if (maze.width, maze.height) != (33, 33):
        return "it is not 16 x 16 cells"
    if maze.point(maze.start) != (1, 31):
        return "its start is not at the bottom left"
    if not any(15 <= x <= 17 and 15 <= y <= 17 for x, y in maze.goal_points()):
        return "its goal is not in the centre"
    return None


class Mouse:
    """It answers from what it has seen alone, so it sees no farther than the fog allows."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._facing = 0
        self._trail = 0
        self._to_go = 0  # tiles forward, or if negative, undos
        self._moving = False
        self._stats = Stats()  # a race ends at the goal, so there is never a finished run
        self.drawing = Drawing(knowledge.known_maze)

    def obey(self, line: str) -> str | None:
        """Take a command, and return its reply if there is one to give at once."""
        if self.drawing.obey(line):
            return None
        name, number, stat = parse_command(line)
        maze = self._knowledge.known_maze
        if (SIDES | TURNS).get(name, 0) % 2:
            raise BotFailure(f"sent {name}, but a race has no diagonals: try maze-lab mouse")
        if name in TURNS:
            self._facing = (self._facing + TURNS[name] // 2) % 4
            self._stats.turn()
            return "ack"
        if name in SIDES:
            return str(self._wall(SIDES[name] // 2, number)).lower()
        if name in HALF_STEPS:
            return self._set_off(HALF_STEPS[name] * number)
        if name == "ackReset":
            self._moving, self._to_go, self._facing = True, -self._trail, 0
            self._stats.reset()
            return None
        return self._stats.reply(stat) if stat else fact(name, maze)

    def next_step(self) -> tuple[str, str | None]:
        """The next step of the move under way, or when it is over, its reply."""
        if not self._moving:
            return "", None
        if self._to_go < 0:
            self._to_go += 1
            self._trail -= 1
            return UNDO, None
        if self._to_go and not self._wall(0, 1):
            self._to_go -= 1
            self._trail += 1
            return _CLOCKWISE[self._facing], None
        self._moving = False
        return "", "crash" if self._to_go else "ack"

    def _set_off(self, tiles: int) -> str | None:
        if tiles < 1 or self._wall(0, 1):
            return "crash"
        self._moving, self._to_go = True, tiles
        self._stats.move(tiles, from_start=self._knowledge.tile == self._knowledge.known_maze.start)
        return None

    def _wall(self, side: int, tiles: int) -> bool:
        known_maze, tile = self._knowledge.known_maze, self._knowledge.tile
        for _ in range(max(tiles, 1)):
            tile = known_maze.beside(tile, _CLOCKWISE[(self._facing + side) % 4])
            if known_maze.kind(tile) != FLOOR:
                return True
        return False
