"""The screen that shows one bot in one maze, a step at a time."""

import asyncio
import math
import re
from collections.abc import Awaitable, Callable

from maze_client.core.trace import Frame, Trace
from maze_client.terminal.drawing import status_lines, style, zoom
from maze_client.terminal.drawing.board import Board
from maze_client.terminal.drawing.camera import Camera
from maze_client.terminal.drawing.canvas import Area, Canvas, Text
from maze_client.terminal.screens.speed import Speed
from maze_client.terminal.terminal import Terminal
from maze_shared.mazes.grid import Maze
from maze_shared.names import indented_plain, plain, wrap

# It fills a trace, and awaits its second argument after each frame, which holds it back.
Recorder = Callable[[Trace, Callable[[], Awaitable[None]]], Awaitable[None]]

_SPEEDS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)  # steps a second
_STEPS = {
    **{"n": 1, "right": 1, ".": 1, "end": math.inf},
    **{"b": -1, "left": -1, ",": -1, "home": -math.inf},
}
_FRAME_MS = 40
_PANEL = 34  # columns, at least
_COLOURS = {
    **{"red": "#d70000", "green": "#008700", "blue": "#005fd7", "yellow": "#af8700"},
    **{"magenta": "#af00af", "orange": "#d75f00", "grey": "#6c6c6c", "gray": "#6c6c6c"},
    **{"white": "#9e9e9e", "black": "#303030", "purple": "#8700d7", "cyan": "#0087af"},
}


class TraceScreen:
    def __init__(
        self, title: str, maze: Maze, fog: int, record: Recorder, terminal: Terminal
    ) -> None:
        self._title, self._record, self._terminal = title, record, terminal
        self.trace = Trace(maze, fog)
        self._camera = Camera()
        self._wanted = 0.0  # the frame to show
        self._more_wanted = asyncio.Event()
        self._task: asyncio.Task[None] | None = None
        self._speed, self._moved_ms = Speed(_SPEEDS, 10), 0
        self._playing, self._following, self._lifted = True, False, False

    async def stop(self) -> None:
        if task := self._task:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)

    async def _run(self, trace: Trace, earlier: "asyncio.Task[None] | None") -> None:
        async def hold_back() -> None:
            while len(trace.frames) > self._wanted + 1:
                self._terminal.refresh()
                self._more_wanted.clear()
                await self._more_wanted.wait()
            await asyncio.sleep(0)

        if earlier:
            earlier.cancel()
            await asyncio.gather(earlier, return_exceptions=True)
        try:
            await self._record(trace, hold_back)
        except Exception as error:
            self._terminal.close(error)
        self._terminal.refresh()

    def press(self, key: str, now_ms: int) -> None:
        self._speed.press(key)
        match key := key.lower():
            case "q":
                self._terminal.close()
            case "space":
                self._playing, self._wanted = not self._playing, max(self.trace.index, 0)
            case "f":
                self._following = not self._following
            case "v":
                self._lifted = not self._lifted
            case "r":
                self.trace, self._wanted = Trace(self.trace.maze, self.trace.fog), 0
                self._task = asyncio.create_task(self._run(self.trace, self._task))
            case _ if key in _STEPS:
                at_shown = self._playing or self._wanted == math.inf
                here = self.trace.index if at_shown else self._wanted
                self._playing, self._wanted = False, max(here + _STEPS[key], 0)

    def advance(self, now_ms: int) -> int | None:
        trace = self.trace
        self._task = self._task or asyncio.create_task(self._run(trace, None))
        if self._playing and self._wanted < len(trace.frames):
            self._wanted += min(now_ms - self._moved_ms, 2 * _FRAME_MS) * self._speed.value / 1000
        self._moved_ms = now_ms
        if trace.ending:
            self._wanted = min(self._wanted, max(len(trace.frames) - 1, 0))
        trace.seek(int(min(self._wanted, len(trace.frames))))
        self._more_wanted.set()
        waiting = self._playing or self._wanted >= len(trace.frames)
        return now_ms + _FRAME_MS if waiting and not self._at_end else None

    @property
    def _at_end(self) -> bool:
        return self.trace.ending is not None and self.trace.index == len(self.trace.frames) - 1

    def draw(self, canvas: Canvas, now_ms: int) -> None:
        trace, maze = self.trace, self.trace.maze
        frame = (
            trace.frames[trace.index] if trace.index >= 0 else Frame(maze.start, 0, "", "", (), {})
        )
        area = Area(0, 1, canvas.width - _PANEL, canvas.height - 2)
        shown = maze if self._lifted else maze.with_tiles(trace.known)
        whole = zoom.whole(maze, area, canvas.capabilities, narrow_first=True)
        # Marks need a cell of their own, and their text needs two.
        needed = 2 if any(text for _, text in trace.marks.values()) else 1
        if self._following or whole.down > 1 or whole.columns < needed:
            board = Board(
                canvas, area, shown, zoom.SQUARE, self._camera.follow(maze, frame.tile, area)
            )
        else:
            board = Board(canvas, area, shown, whole)
        board.ground(trace.been, (frame.tile, trace.fog) if trace.fog else None)
        for tile, (colour, text) in trace.marks.items():
            _draw_mark(board, tile, colour, text)
        board.goals(frame.held)
        board.mark(frame.tile, "@", style.YOU)
        left = board.area.x + board.area.width + 1
        panel = Area(left, 1, canvas.width - left, area.height)
        canvas.lines(panel, self._panel(frame, panel))
        facts = [self._title, f"step {trace.index + 1}", "at {},{}".format(*maze.point(frame.tile))]
        pace = f"{self._speed.value} a second" if self._playing else "paused"
        status_lines.status_bar(
            canvas, facts, [(style.BAR, "ended " if self._at_end else f"{pace} ")]
        )
        hints = [
            ("Space", "pause"),
            ("n b", "step, back"),
            ("r", "reload"),
            ("v", "lift fog"),
            ("+ -", "speed"),
        ]
        status_lines.key_hints(
            canvas, [*hints, ("End", "to the end"), ("f", "follow"), ("q", "quit")]
        )

    def _panel(self, frame: Frame, panel: Area) -> list[Text]:
        def wrapped(text: str, look: str) -> list[Text]:
            lines: list[Text] = []
            parts: list[str] = []
            for line in text.splitlines():
                # Carets under a line that has been wrapped would point at the wrong code.
                if len(parts) < 2 or line.strip(" ~^"):
                    parts = wrap(indented_plain(line), panel.width - 1)
                    lines += [[(look, part)] for part in parts]
            return lines

        top = wrapped(frame.did, style.STRONG)
        below = wrapped(frame.printed, "")
        if self._at_end:
            top += wrapped(self.trace.ending or "", style.HEADLINE)
            below += wrapped(self.trace.traceback, style.URGENT)
        return [*top, [], *below[-max(panel.height - len(top) - 1, 1) :]]


def _draw_mark(board: Board, tile: int, colour: str | None, text: str | None) -> None:
    if not (spot := board.spot(tile)):
        return
    given = (colour or "").lower()
    paint = given if re.fullmatch("#[0-9a-f]{6}", given) else _COLOURS.get(given, _COLOURS["grey"])
    look = f"fg:#ffffff bg:{paint}" if colour or not text else style.ROUTE
    blank = " " if board.canvas.capabilities.colour else "o"
    width = board.zoom.columns
    for row in range(board.zoom.rows):
        glyphs = plain(text or "", width) if row == (board.zoom.rows - 1) // 2 else ""
        board.canvas.write(spot[0], spot[1] + row, [(look, (glyphs or blank).ljust(width))], width)
