"""The screen that shows a solver's search, step by step."""

from collections.abc import Callable

from maze_client.ui.drawing import status_lines, style, zoom
from maze_client.ui.drawing.board import Board
from maze_client.ui.drawing.camera import Camera
from maze_client.ui.drawing.canvas import Area, Canvas
from maze_client.ui.drawing.inks import ABANDONED, FRONTIER, TRAIL
from maze_client.ui.screens.speed import Speed
from maze_shared import formatting
from maze_shared.mazes.grid import Maze
from maze_shared.mazes.search import QUEUE, SOLVERS, search

_SPEEDS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000, 20_000, 100_000)  # steps a second
_FRAME_MS = 40
_RULER_STEPS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)


class SearchScreen:
    def __init__(self, maze: Maze, solver: str, leave: Callable[[], object]) -> None:
        self._maze, self._leave = maze, leave
        # To begin with, a search of the whole maze takes about half a minute.
        self._speed = Speed(_SPEEDS, max(len(maze.tiles) / 60, 10))
        self._playing = True
        self._following = False
        self._camera = Camera()
        self._begin(solver)

    def _begin(self, solver: str) -> None:
        self.solver = solver
        self._search = search(self._maze, SOLVERS[solver])
        self._overlay = bytearray(len(self._maze.tiles))
        self._owed = 0.0
        self._moved_ms: int | None = None
        self._step()  # on to the start tile

    def _step(self) -> None:
        """Move the explorer once, noting what joins the frontier on the way."""
        while not self._search.done:
            for kind, tile, _ in self._search.advance(1):
                self._overlay[tile] = FRONTIER if kind == QUEUE else ABANDONED
                if kind != QUEUE:
                    return

    def press(self, key: str, now_ms: int) -> None:
        solvers = list(SOLVERS)
        self._speed.press(key)
        match key.lower():
            case "q":
                self._leave()
            case "space":
                self._playing = not self._playing
            case "n" | "right" | ".":
                self._playing = False
                self._step()
            case "s" | "tab":
                self._begin(solvers[(solvers.index(self.solver) + 1) % len(solvers)])
            case "r":
                self._begin(self.solver)
            case "f":
                self._following = not self._following

    def advance(self, now_ms: int) -> int | None:
        speed = self._speed.value
        if self._playing and self._moved_ms is not None:
            # A machine that cannot keep up goes slower, and still answers keys.
            self._owed += min((now_ms - self._moved_ms) * speed / 1000, speed / 10 + 1)
        for _ in range(int(self._owed)):
            self._step()
        self._owed %= 1
        self._moved_ms = now_ms if self._playing and not self._search.done else None
        return self._moved_ms and now_ms + _FRAME_MS

    def draw(self, canvas: Canvas, now_ms: int) -> None:
        maze, found = self._maze, self._search
        margin = len(str(maze.height - 1))
        area = Area(margin, 2, canvas.width - margin, canvas.height - 3)
        if self._following:
            corner = self._camera.follow(maze, found.explorer, area)
            board = Board(canvas, area, maze, zoom.SQUARE, corner)
        else:
            board = Board(canvas, area, maze, zoom.whole(maze, area, canvas.capabilities))
        overlay, path = self._overlay.copy(), found.path()
        for tile in path:
            overlay[tile] = TRAIL
        board.ground(overlay)
        board.goals()
        board.mark(found.explorer, "@", style.YOU)
        _draw_rulers(board, margin)

        goal = found.explorer if found.found else min(maze.goals)
        facts = [
            self.solver,
            f"Steps: {len(found.order) - 1 + found.backtracks}",
            "at {},{}".format(*maze.point(found.explorer)),
            "exit {},{}".format(*maze.point(goal)),
        ]
        outcome = f"found: {formatting.count(len(path) - 1, 'move')}" if found.found else "no route"
        pace = f"{self._speed.value} a second " if self._playing else "paused "
        headline = (style.HEADLINE, f" {outcome} ") if found.done else (style.BAR, pace)
        status_lines.status_bar(canvas, facts, [headline])
        hints = [("Space", "pause"), ("n", "step"), ("+ -", "speed"), ("r", "restart")]
        status_lines.key_hints(canvas, [*hints, ("f", "follow"), ("s", "solver"), ("q", "quit")])


def _draw_rulers(board: Board, margin: int) -> None:
    maze, used, area = board.maze, board.zoom, board.area
    if not board.xs or not board.ys:
        return
    room = len(str(maze.width - 1)) + 1
    every_x = next((n for n in _RULER_STEPS if n * used.columns >= room * used.across), 1000)
    every_y = next((n for n in _RULER_STEPS if n * used.rows >= used.down), 1000)
    for x in board.xs:
        if x % every_x == 0 and (spot := board.spot(maze.tile_at(x, board.ys[0]))):
            board.canvas.write(spot[0], area.y - 1, [(style.FAINT, str(x))])
    for y in board.ys:
        if y % every_y == 0 and (spot := board.spot(maze.tile_at(board.xs[0], y))):
            board.canvas.write(area.x - margin, spot[1], [(style.FAINT, f"{y:>{margin}}")])
