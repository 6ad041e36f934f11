"""What a client knows of one race."""

from typing import cast

from maze_client.core.gems_out import GemsOut
from maze_client.core.prediction import Prediction
from maze_shared.mazes.grid import FLOOR, NOWHERE, WALL, Maze
from maze_shared.mazes.routes import Routes
from maze_shared.protocol import messages as m
from maze_shared.protocol.codec import ProtocolError


def _starts(course: m.CourseShown, maze: Maze) -> dict[int, int]:
    starts = {row.id: maze.tile_at(row.x, row.y) for row in course.starts or ()}
    return {id: tile for id, tile in starts.items() if tile != NOWHERE}


class RaceState:
    """One race: its maze as far as it is known, and who stands where."""

    def __init__(self, course: m.CourseShown, maze: Maze) -> None:
        self.number = course.race
        self.maze = maze
        self.speed = course.speed
        self.fog = course.fog if course.walls is None or course.known is not None else 0
        self.scored = bool(course.scored)  # whether racers rank by score, and not by time
        self.together = bool(course.together)  # whether a gem counts for its taker's whole team
        self.takers: dict[int, m.GemTaken] = {}  # if so, who took each, by its index
        self.words = course.words or m.Words()
        self.end_warning_ms = course.end_warning_ms
        self.round = course.round
        self.routes = None if self.fog or not maze.goals else Routes(maze)
        self.shortest = course.shortest  # of the whole route, if racers start along it
        self.starts = _starts(course, maze)
        self.gems = GemsOut(maze)
        self.hint: m.Hint | None = None
        self.tenths: dict[int, int] = {}  # how far each racer is, for a watcher in a party's fog
        self.tiles: dict[int, int] = {}  # of the racers in sight, by id
        self.moved_ms: dict[int, int] = {}  # the race clock when each of those last stepped
        self.held: dict[int, int] = {}  # the gems of each racer, unless fog hides that
        self.me: Prediction | None = None
        self.zero_ms: int | None = None  # the local time at which the race clock read 0
        self.ends_ms: int | None = None
        self.unless_moved = False  # whether a step by anyone would put that end off
        self.win: m.Win | None = None
        self.summary: m.Summary | None = None
        self.results: m.Results | None = None
        self.results_ms = 0  # the local time at which they came

    @property
    def trail(self) -> bytearray | None:
        """A flag for each tile of this racer's trail."""
        return self.me.racer.on_trail if self.me else None

    def held_by(self, id: int | None) -> int:
        """The gems of this racer, or if it is a watcher, of the one that it follows."""
        return self.me.racer.held if self.me else self.held.get(id or -1, 0)

    def targets(self, held: int) -> list[int]:
        """Where a racer who holds these gems may go next."""
        return self.maze.targets(held) or self.gems.tiles

    @property
    def ends_match(self) -> bool:
        match = self.results and self.results.match
        return bool(match and match.race >= match.of)

    def measure_more(self) -> bool:
        """Do a little of the survey, and return whether any is left."""
        if self.routes and not self.routes.done:
            self.routes.advance()
        return bool(self.routes and not self.routes.done)

    def lift_fog(self, course: m.CourseShown, maze: Maze) -> None:
        if (maze.width, maze.height) != (self.maze.width, self.maze.height):
            raise ProtocolError("the maze changes its size within a race")
        self._known[:] = maze.tiles
        self.fog = 0
        self.routes = Routes(self.maze) if maze.goals else None
        self.shortest = course.shortest
        self.starts = _starts(course, maze)

    def reveal(self, reveal: m.Reveal) -> None:
        for kind, tiles in ((FLOOR, reveal.floor), (WALL, reveal.wall)):
            if max(tiles, default=0) >= len(self._known):
                raise ProtocolError("it reveals a tile outside the maze")
            for tile in tiles:
                self._known[tile] = kind

    @property
    def _known(self) -> bytearray:
        return cast(bytearray, self.maze.tiles)
