"""The screen that shows one solver's search step by step, or several on one clock."""

from collections.abc import Callable, Iterator

from maze_client.terminal.drawing import status_lines, style, zoom
from maze_client.terminal.drawing.board import Board
from maze_client.terminal.drawing.camera import Camera
from maze_client.terminal.drawing.canvas import Area, Canvas
from maze_client.terminal.drawing.inks import ABANDONED, FRONTIER, TRAIL, ink
from maze_client.terminal.screens.keyed import Key, KeyedScreen
from maze_client.terminal.screens.speed import Speed
from maze_shared import formatting
from maze_shared.mazes.grid import Maze
from maze_shared.mazes.search import QUEUE, SOLVERS, search

_SPEEDS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000, 20_000, 100_000)  # steps a second
_FRAME_MS = 40
_LEGEND = {TRAIL: "its route", FRONTIER: "waiting", ABANDONED: "visited"}
_ACROSS = 3  # searches, in each of two rows
_RULER_STEPS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)


class _Run:
    """One search, as far as it has gone."""

    def __init__(self, maze: Maze, solver: str) -> None:
        self.solver = solver
        self.search = search(maze, SOLVERS[solver])
        self._overlay = bytearray(len(maze.tiles))
        self.step()  # on to the start tile

    @property
    def steps(self) -> int:
        return len(self.search.order) - 1 + self.search.backtracks

    def step(self) -> None:
        """Move the explorer once, noting what joins the frontier on the way."""
        while not self.search.done:
            for kind, tile, _ in self.search.advance(1):
                self._overlay[tile] = FRONTIER if kind == QUEUE else ABANDONED
                if kind != QUEUE:
                    return

    def outcome(self) -> str:
        route = self.search.route
        return "no route" if route is None else f"found: {formatting.count(route, 'move')}"

    def draw(self, board: Board) -> None:
        overlay = self._overlay.copy()
        for tile in self.search.path():
            overlay[tile] = TRAIL
        board.ground(overlay)
        board.goals()
        board.mark(self.search.explorer, "@", style.HEADLINE)


class SearchScreen(KeyedScreen):
    """Every search takes one step at each beat."""

    def __init__(self, maze: Maze, solvers: list[str], leave: Callable[[], object]) -> None:
        super().__init__()
        self._maze = maze
        self._leave = leave
        # To begin with, a search of the whole maze takes about half a minute.
        self._speed = Speed(_SPEEDS, max(len(maze.tiles) / 60, 10))
        self._playing = True
        self._following = False
        self._cameras = [Camera() for _ in solvers]
        self._begin(solvers)

    def _begin(self, solvers: list[str]) -> None:
        self.solvers = solvers
        self._runs = [_Run(self._maze, solver) for solver in solvers]
        self._owed = 0.0
        self._moved_ms: int | None = None

    def _step(self) -> None:
        for run in self._runs:
            run.step()

    def keys(self) -> Iterator[Key]:
        yield Key("space", "pause, or play", self._play_or_pause, "pause")
        yield Key("n right .", "take one step", self._step_once, "step")
        yield from self._speed.keys()
        yield Key("r", "start again", lambda: self._begin(self.solvers), "restart")
        yield Key("s tab", "try the next solver", self._next_solver, "solver")
        yield Key("f", "follow the search closely", self._swap_following, "follow")
        yield Key("q", "quit", self._leave, "quit")

    def _play_or_pause(self) -> None:
        self._playing = not self._playing

    def _step_once(self) -> None:
        self._playing = False
        self._step()

    def _next_solver(self) -> None:
        names = list(SOLVERS)
        self._begin([names[(names.index(each) + 1) % len(names)] for each in self.solvers])

    def _swap_following(self) -> None:
        self._following = not self._following

    def catch_up(self, now_ms: int) -> int | None:
        speed = self._speed.value
        if self._playing and self._moved_ms is not None:
            # A machine that cannot keep up goes slower, and still answers keys.
            self._owed += min((now_ms - self._moved_ms) * speed / 1000, speed / 10 + 1)
        for _ in range(int(self._owed)):
            self._step()
        self._owed %= 1
        done = all(run.search.done for run in self._runs)
        self._moved_ms = now_ms if self._playing and not done else None
        return self._moved_ms and now_ms + _FRAME_MS

    def draw_own(self, canvas: Canvas, now_ms: int) -> None:
        first, *others = self._runs
        facts = self._draw_side_by_side(canvas) if others else self._draw_alone(canvas, first)
        headline = style.BAR, f"{self._speed.value} a second " if self._playing else "paused "
        if all(run.search.done for run in self._runs):
            headline = style.HEADLINE, " all done " if others else f" {first.outcome()} "
        status_lines.status_bar(canvas, facts, [headline])
        legend = [(style.HEADLINE, "@"), ("", " searching   ")]
        for overlay, meaning in _LEGEND.items():
            glyph, look = ink(overlay)
            legend += [(look, glyph), ("", f" {meaning}   ")]
        canvas.centre(
            canvas.whole, canvas.height - 2, [*legend, (style.SOLID_GOAL, "*"), ("", " goal")]
        )

    def _board(self, canvas: Canvas, area: Area, index: int) -> Board:
        maze = self._maze
        explorer = self._runs[index].search.explorer
        if not self._following:
            return Board(canvas, area, maze, zoom.whole(maze, area, canvas.capabilities))
        corner = self._cameras[index].follow(maze, explorer, area)
        return Board(canvas, area, maze, zoom.SQUARE, corner)

    def _draw_alone(self, canvas: Canvas, run: _Run) -> list[str]:
        maze = self._maze
        margin = len(str(maze.height - 1))
        board = self._board(canvas, Area(margin, 2, canvas.width - margin, canvas.height - 4), 0)
        run.draw(board)
        _draw_rulers(board, margin)
        goal = run.search.explorer if run.search.found else min(maze.goals)
        return [
            run.solver,
            f"Steps: {run.steps}",
            "at {},{}".format(*maze.point(run.search.explorer)),
            "exit {},{}".format(*maze.point(goal)),
        ]

    def _draw_side_by_side(self, canvas: Canvas) -> list[str]:
        width = canvas.width // _ACROSS
        height = (canvas.height - 3) // 2
        for index, run in enumerate(self._runs):
            row, column = divmod(index, _ACROSS)
            area = Area(column * width, 2 + row * height, max(width - 1, 0), max(height - 1, 0))
            run.draw(self._board(canvas, area, index))
            route = f", route {run.search.route or 'none'}" if run.search.done else ""
            title = [(style.STRONG, run.solver), ("", f" {len(run.search.order)}{route}")]
            canvas.centre(area, area.y - 1, title)
        return ["Tiles visited", f"Steps: {max(run.steps for run in self._runs)}"]


def _draw_rulers(board: Board, margin: int) -> None:
    maze = board.maze
    used = board.zoom
    area = board.area
    if not board.xs or not board.ys:
        return
    room = len(str(maze.width - 1)) + 1
    every_x = next((n for n in _RULER_STEPS if n * used.columns >= room * used.across), 1000)
    every_y = next((n for n in _RULER_STEPS if n * used.rows >= used.down), 1000)
    for x in board.xs:
        if x % every_x == 0 and (spot := board.spot(maze.tile_at(x, board.ys[0]))):
            board.canvas.write(spot.x, area.y - 1, [(style.FAINT, str(x))])
    for y in board.ys:
        if y % every_y == 0 and (spot := board.spot(maze.tile_at(board.xs[0], y))):
            board.canvas.write(area.x - margin, spot.y, [(style.FAINT, f"{y:>{margin}}")])
