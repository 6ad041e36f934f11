"""A micromouse, as the mms simulator's line protocol describes one. A half step is one tile."""

import re
from collections import Counter

from maze_client.bot.adapter import BotFailure
from maze_shared.bots.view import Knowledge
from maze_shared.mazes.grid import FLOOR, Maze
from maze_shared.rules.step import UNDO

_CLOCKWISE = "NESW"
_SIDES = {"wallFront": 0, "wallRight": 1, "wallBack": 2, "wallLeft": 3}
_TURNS = {"turnRight": 1, "turnRight90": 1, "turnLeft": 3, "turnLeft90": 3}
_TILES = {"moveForward": 2, "moveForwardHalf": 1}
_DIAGONAL = re.compile(r"turn(Left|Right)45|wall(Front|Back)(Left|Right)")
_DRAWING = re.compile(r"(set|clear|clearAll)(Wall|Color|Text)")
_RESET_PENALTY = 15
_UNSOLVED_SCORE = 2000  # a race ends at the goal, so a mouse never has a finished run


class UnknownCommand(Exception):
    pass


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
        self._totals: Counter[str] = Counter()
        self._run: Counter[str] = Counter()

    def obey(self, line: str) -> str | None:
        """Take a command, and return its reply if there is one to give at once."""
        command, *arguments = line.split() or [""]
        if _DRAWING.fullmatch(command):
            return None
        if _DIAGONAL.fullmatch(command):
            raise BotFailure(f"sent {command}, but a race has no diagonals")
        if command in _TURNS:
            self._facing = (self._facing + _TURNS[command]) % 4
            self._count("turns", 1)
            return "ack"
        if command in _SIDES:
            return str(self._wall(_SIDES[command], _number(arguments))).lower()
        if command in _TILES:
            return self._set_off(_TILES[command] * _number(arguments))
        return self._other(command, arguments)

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
        self._count("distance", tiles)
        self._count("effective-distance", tiles / 2 + 1 if tiles > 2 else tiles)
        return None

    def _other(self, command: str, arguments: list[str]) -> str | None:
        match command, arguments:
            case "mazeWidth", _:
                return str(self._knowledge.known_maze.width // 2)
            case "mazeHeight", _:
                return str(self._knowledge.known_maze.height // 2)
            case "wasReset", _:
                return "false"
            case "ackReset", _:
                self._moving, self._to_go, self._facing = True, -self._trail, 0
                self._run = Counter({"effective-distance": _RESET_PENALTY})
                return None
            case "getStat", [name]:
                return self._stat(name)
        raise UnknownCommand

    def _wall(self, side: int, tiles: int) -> bool:
        known_maze, tile = self._knowledge.known_maze, self._knowledge.tile
        for _ in range(max(tiles, 1)):
            tile = known_maze.beside(tile, _CLOCKWISE[(self._facing + side) % 4])
            if known_maze.kind(tile) != FLOOR:
                return True
        return False

    def _count(self, what: str, amount: float) -> None:
        self._totals.update({what: amount})
        self._run.update({what: amount})

    def _stat(self, name: str) -> str:
        for prefix, counts in (("total-", self._totals), ("current-run-", self._run)):
            what = name.removeprefix(prefix)
            if what != name and what in ("distance", "turns", "effective-distance"):
                return f"{counts[what]:g}"
        return str(_UNSOLVED_SCORE) if name == "score" else "-1"


def _number(arguments: list[str]) -> int:
    if arguments and not re.fullmatch(r"-?[0-9]{1,9}", arguments[0]):
        raise UnknownCommand
    return int(arguments[0]) if arguments else 1
