"""The screen that shows one bot in one maze, a step at a time."""

import asyncio
import math
import re
from collections.abc import Awaitable, Callable, Iterator
from functools import partial

from maze_client.core.trace import Frame, Trace
from maze_client.terminal.drawing import status_lines, style, zoom
from maze_client.terminal.drawing.board import Board
from maze_client.terminal.drawing.camera import Camera
from maze_client.terminal.drawing.canvas import Area, Canvas, Text
from maze_client.terminal.screens.keyed import Key, KeyedScreen
from maze_client.terminal.screens.speed import Speed
from maze_client.terminal.terminal import Terminal
from maze_shared.mazes.grid import Maze
from maze_shared.names import indented_plain, plain, wrap

# It fills a trace, and awaits its second argument after each frame, which holds it back.
Recorder = Callable[[Trace, Callable[[], Awaitable[None]]], Awaitable[None]]

_SPEEDS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)  # steps a second
_FRAME_MS = 40
_PANEL = 34  # columns, at least
_COLOURS = {
    **{"red": "#d70000", "green": "#008700", "blue": "#005fd7", "yellow": "#af8700"},
    **{"magenta": "#af00af", "orange": "#d75f00", "grey": "#6c6c6c", "gray": "#6c6c6c"},
    **{"white": "#9e9e9e", "black": "#303030", "purple": "#8700d7", "cyan": "#0087af"},
}


class TraceScreen(KeyedScreen):
    """The bot is run only as far as the frame that is wanted."""

    def __init__(
        self, title: str, maze: Maze, fog: int, record: Recorder, terminal: Terminal
    ) -> None:
        super().__init__()
        self._title = title
        self._record = record
        self._terminal = terminal
        self.trace = Trace(maze, fog)
        self._camera = Camera()
        self._wanted = 0.0  # the frame to show
        self._more_wanted = asyncio.Event()
        self._task: asyncio.Task[None] | None = None
        self._speed = Speed(_SPEEDS, 10)
        self._moved_ms = 0
        self._playing = True
        self._following = False
        self._lifted = False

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

    def keys(self) -> Iterator[Key]:
        yield Key("space", "pause, or play", self._play_or_pause, "pause")
        yield Key("n right .", "take one step", partial(self._move, 1), "step")
        yield Key("b left ,", "go back one step", partial(self._move, -1), "back")
        yield Key("r", "load the bot again, and start over", self._reload, "reload")
        yield Key("v", "lift the fog, or drop it", self._swap_fog, "lift fog")
        yield Key("end", "go to the end", partial(self._move, math.inf), "to the end")
        yield Key("home", "go to the start", partial(self._move, -math.inf))
        yield from self._speed.keys()
        yield Key("f", "follow the bot closely", self._swap_following, "follow")
        yield Key("q", "quit", self._terminal.close, "quit")

    def _play_or_pause(self) -> None:
        self._playing = not self._playing
        self._wanted = max(self.trace.index, 0)

    def _move(self, frames: float) -> None:
        is_at_shown = self._playing or self._wanted == math.inf
        here = self.trace.index if is_at_shown else self._wanted
        self._playing = False
        self._wanted = max(here + frames, 0)

    def _reload(self) -> None:
        self.trace = Trace(self.trace.maze, self.trace.fog)
        self._wanted = 0
        self._task = asyncio.create_task(self._run(self.trace, self._task))

    def _swap_fog(self) -> None:
        self._lifted = not self._lifted

    def _swap_following(self) -> None:
        self._following = not self._following

    def catch_up(self, now_ms: int) -> int | None:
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

    def draw_own(self, canvas: Canvas, now_ms: int) -> None:
        trace = self.trace
        maze = trace.maze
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
        board.mark(frame.tile, "@", style.HEADLINE)
        left = board.area.x + board.area.width + 1
        panel = Area(left, 1, canvas.width - left, area.height)
        canvas.lines(panel, self._panel(frame, panel))
        facts = [self._title, f"step {trace.index + 1}", "at {},{}".format(*maze.point(frame.tile))]
        pace = f"{self._speed.value} a second" if self._playing else "paused"
        status_lines.status_bar(
            canvas, facts, [(style.BAR, "ended " if self._at_end else f"{pace} ")]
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
    board.canvas.fill(spot, look, blank)
    glyphs = plain(text or "", spot.width) or blank
    board.canvas.write(spot.x, spot.y + (spot.height - 1) // 2, [(look, glyphs)], spot.width)
