"""What a bot is shown, and the record of what it has seen."""

from collections import Counter
from collections.abc import Iterable, Sequence
from textwrap import dedent
from typing import Any, Literal, NamedTuple

from maze_shared.mazes.grid import HEADINGS, NOWHERE, UNSEEN, WALL, Grid, Maze, Point
from maze_shared.rules.sight import window

Step = Literal["N", "E", "S", "W", "U", ""]
"""North, east, south, west, undo, or "" for "still thinking: ask me again"."""

VisibleTiles = list[tuple[int, bytes]]  # runs of tiles in sight, each with the number of its first


class Position(NamedTuple):
    """All that a bot is told before a step."""

    tile: int
    seen: VisibleTiles
    held: int = 0
    targets: Sequence[int] = ()


Mark = tuple[str | None, str | None]  # a colour and a text

_COMPASS: tuple[Step, ...] = ("N", "E", "S", "W")
_NAMES: tuple[Literal["floor", "wall", "unseen"], ...] = ("floor", "wall", "unseen")


def visible_tiles(grid: Grid, tile: int, fog: int) -> VisibleTiles:
    """What fog lets a racer on this tile see."""
    spans = window(grid, tile, fog) if fog else []
    return [(span.start, bytes(grid.tiles[span])) for span in spans]


def redraw(marks: dict[int, Mark], changes: Iterable[tuple[int, Mark | None]]) -> None:
    for tile, mark in changes:
        if mark:
            marks[tile] = mark[0], mark[1]
        else:
            marks.pop(tile, None)


class Knowledge:
    """All that one bot has learned in one race."""

    def __init__(self, maze: Maze, fog: int) -> None:
        self.tiles = bytearray([UNSEEN]) * len(maze.tiles) if fog else bytearray(maze.tiles)
        self.known_maze = maze.with_tiles(self.tiles)
        self.fog = fog
        self.tile = NOWHERE
        self.held = 0
        self.targets: Sequence[int] = ()  # the tiles to make for, if the mode says
        self._unexplored = NOWHERE
        self._seen_all = False
        self.marks: dict[int, Mark] | None = None  # by tile. Only the debugger keeps them
        self.visits: Counter[int] = Counter()
        self.view = View(self)

    def arrive(
        self, tile: int, seen: VisibleTiles, held: int = 0, targets: Sequence[int] = ()
    ) -> None:
        self.held = held
        if tile != self.tile:
            self.tile = tile
            self.visits[tile] += 1
        for first, run in seen:
            self.tiles[first : first + len(run)] = run
        self.targets = targets
        if not (targets or self.known_maze.goals):
            self.targets = [self._place_to_explore()]

    def _place_to_explore(self) -> int:
        """The nearest unseen tile, or once there is none, the nearest of the least visited."""
        kept = self._unexplored
        if kept not in (NOWHERE, self.tile) and (self.tiles[kept] == UNSEEN or self._seen_all):
            return kept
        reached = [self.tile]
        known = {self.tile}
        for tile in reached:
            if self.tiles[tile] == UNSEEN:
                self._unexplored = tile
                return tile
            beside = [each for each in self.known_maze.exits(tile) if each not in known]
            reached += beside
            known.update(beside)
        self._seen_all = True
        self._unexplored = min(reached[1:] or reached, key=self.visits.__getitem__)
        return self._unexplored


class View:
    """What a racer knows. Points are `(x, y)` from the top left, and north is up."""

    __slots__ = ("_finish", "_knowledge", "_memory")

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._finish = tuple(knowledge.known_maze.goal_points())
        self._memory: dict[Any, Any] = {}

    @classmethod
    def from_text(cls, text: str, fog: int = 0) -> "View":
        """A view for your own tests. `#` is wall, `S` the bot, `E` a goal and `$` a gem."""
        rows = dedent(text).strip("\n").splitlines()
        width = max(map(len, rows), default=0)
        glyphs = "".join(row.ljust(width) for row in rows)
        if unknown := set(glyphs) - set("#SE$. "):
            raise ValueError(f"a maze is drawn with # S E $ and spaces or dots, not {min(unknown)}")
        if glyphs.count("S") != 1 or "E" not in glyphs:
            raise ValueError("a maze needs one S, where the bot stands, and an E for the goal")
        goals, gems = ([n for n, glyph in enumerate(glyphs) if glyph == each] for each in "E$")
        tiles = bytes(glyph == "#" for glyph in glyphs)
        maze = Maze(width, len(rows), tiles, glyphs.index("S"), frozenset(goals), tuple(gems))
        knowledge = Knowledge(maze, fog)
        knowledge.arrive(maze.start, visible_tiles(maze, maze.start, fog))
        return knowledge.view

    @property
    def width(self) -> int:
        return self._knowledge.known_maze.width

    @property
    def height(self) -> int:
        return self._knowledge.known_maze.height

    @property
    def position(self) -> Point:
        """Where the bot stands."""
        return self._knowledge.known_maze.point(self._knowledge.tile)

    @property
    def start(self) -> Point:
        return self._knowledge.known_maze.point(self._knowledge.known_maze.start)

    @property
    def goals(self) -> tuple[Point, ...]:
        """Where to go next: to any gem that remains, or when there is none, to any goal.

        In a rush these are the gems that are out, and for a hunter the racers in sight. In a team
        that takes gems together, they are this bot's share.
        """
        if self._knowledge.targets:
            return tuple(map(self._knowledge.known_maze.point, self._knowledge.targets))
        return self.gems or self._finish

    @property
    def gems(self) -> tuple[Point, ...]:
        """Those that the bot, or its team, has still to collect."""
        maze = self._knowledge.known_maze
        return tuple(map(maze.point, maze.gems_left(self._knowledge.held))) if maze.gems else ()

    @property
    def finish(self) -> tuple[Point, ...]:
        """The goals themselves. Reaching any one of them with every gem finishes the race."""
        return self._finish

    @property
    def fog(self) -> int:
        """How far the bot sees, or 0 if it sees the whole maze."""
        return self._knowledge.fog

    @property
    def memory(self) -> dict[Any, Any]:
        """The bot's own, to keep anything in. It is empty when a race starts."""
        return self._memory

    @property
    def tiles(self) -> memoryview:
        """The whole map, read-only: `tiles[y * width + x]` is 0 floor, 1 wall or 2 unseen."""
        return memoryview(self._knowledge.tiles).toreadonly()

    def at(self, point: Point) -> Literal["floor", "wall", "unseen"]:
        """What is at a point. Outside the maze is wall."""
        known_maze = self._knowledge.known_maze
        return _NAMES[known_maze.kind(known_maze.tile_at(*point))]

    def exits(self, point: Point | None = None) -> dict[Step, Point]:
        """The steps from a point, or from here, that hit no known wall, and where they lead."""
        known_maze = self._knowledge.known_maze
        x, y = point or self.position
        ways = {step: (x + HEADINGS[step][0], y + HEADINGS[step][1]) for step in _COMPASS}
        return {
            step: to
            for step, to in ways.items()
            if known_maze.kind(known_maze.tile_at(*to)) != WALL
        }

    def visits(self, point: Point) -> int:
        """How many times the bot has arrived at a point in this race."""
        return self._knowledge.visits[self._knowledge.known_maze.tile_at(*point)]

    def mark(self, point: Point, colour: str | None = None, text: str | None = None) -> None:
        """Draw on a tile, for `maze-lab debug` to show. In a race it does nothing."""
        if (marks := self._knowledge.marks) is not None:
            mark = colour and str(colour)[:20], None if text is None else str(text)[:20]
            marks[self._knowledge.known_maze.tile_at(*point)] = mark

    def clear_marks(self) -> None:
        if marks := self._knowledge.marks:
            marks.clear()
