"""A terminal that shows one screen at a time and hands it keys. Several can run in one process."""

import asyncio
from base64 import b64encode
from collections.abc import Awaitable, Callable, Sequence
from contextlib import ExitStack
from typing import Protocol, Self

from prompt_toolkit.input import Input
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys
from prompt_toolkit.output import ColorDepth, Output

from maze_client.terminal.drawing.canvas import Canvas, Capabilities
from maze_client.terminal.keys import LAYOUTS, Click, KeyDecoder, mouse_event
from maze_client.terminal.painter import Painter
from maze_shared.clock import now_ms
from maze_shared.names import plain

_ESCAPE_SECONDS = 0.1  # an Escape that nothing has followed by then is the key itself
_MOUSE = (Keys.Vt100MouseEvent, Keys.WindowsMouseEvent)


class Screen(Protocol):
    """What a terminal can show."""

    @property
    def typing(self) -> bool:
        """If so, it gets letters as they were typed, and pastes too."""

    def press(self, key: str, now_ms: int) -> None: ...

    def advance(self, now_ms: int) -> int | None:
        """Catch up with the time, and return when that is next needed."""

    def draw(self, canvas: Canvas, now_ms: int) -> None: ...


class Terminal:
    """Use it with `with`: it is taken over inside, and is as it was found after."""

    def __init__(
        self, input: Input, output: Output, *, ascii: bool, layout: str = "qwerty"
    ) -> None:
        self.on_suspend: Callable[[], None] = lambda: None  # for Ctrl-Z
        self.layout = layout
        self.frame_ms = 0  # the least time between two frames, unless a key was pressed
        self.is_stalled = False  # while its reader has fallen behind, frames are left out
        self.has_quit = False  # if so, it shows no more screens
        self.interrupted = False  # whether something other than its user made it quit
        self._input = input
        self._output = output
        self._decoder = KeyDecoder()
        self._painter = Painter(output)
        has_colour = output.get_default_color_depth() != ColorDepth.MONOCHROME
        capabilities = Capabilities(ascii, has_colour, output.encoding(), layout)
        self._capabilities = capabilities._replace(ascii=ascii or not capabilities.can_encode("█"))
        self._canvas = Canvas(0, 0, self._capabilities)
        self._taken = ExitStack()
        self._screen: Screen | None = None
        self._closed: asyncio.Future[None] | None = None
        self._timer: asyncio.Handle | None = None
        self._escape_timer: asyncio.Handle | None = None
        self._stale = False
        self._next_frame_ms = 0

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.enter_context(self._input.raw_mode())
            stack.enter_context(self._input.attach(self._read))
            stack.enter_context(self._painter.full_screen())
            self._taken = stack.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        if self._escape_timer:
            self._escape_timer.cancel()
        self._taken.close()

    async def show(self, screen: Screen, until: Awaitable[object] | None = None) -> None:
        """Return when the screen is closed, or `until` ends. A failure of either is raised."""
        loop = asyncio.get_running_loop()
        closed = self._closed = loop.create_future()
        watch = asyncio.ensure_future(until or loop.create_future())
        self._screen = screen
        self.refresh()
        try:
            if not self.has_quit:
                await asyncio.wait([closed, watch], return_when=asyncio.FIRST_COMPLETED)
                (closed if closed.done() else watch).result()
        finally:
            self._screen = None
            watch.cancel()
            await asyncio.gather(watch, return_exceptions=True)

    def close(self, failure: BaseException | None = None) -> None:
        """End the screen that is showing."""
        self._screen = None
        if not self._closed or self._closed.done():
            return
        if failure:
            self._closed.set_exception(failure)
        else:
            self._closed.set_result(None)

    def quit(self) -> None:
        self.has_quit = True
        self.close()

    def interrupt(self) -> None:
        self.interrupted = True
        self.quit()

    def bell(self) -> None:
        self._output.bell()

    def copy(self, text: str) -> None:
        """Ask the terminal to put text on the clipboard, with OSC 52."""
        self._output.write_raw(f"\x1b]52;c;{b64encode(text.encode()).decode()}\a")
        self._output.flush()

    def step_aside(self, action: Callable[[], None]) -> None:
        """Put the terminal as it was found, do something, and then draw the screen again."""
        self.__exit__()
        action()
        self.__enter__()
        self.refresh()

    def refresh(self) -> None:
        """Bring the screen up to date soon. Many calls in one turn of the loop cost one."""
        if not self._stale:
            self._stale = True
            asyncio.get_running_loop().call_soon(self._update)

    def resized(self) -> None:
        """A window that was made smaller and then larger again has lost what it showed."""
        self._painter.forget()
        self.refresh()

    def _update(self) -> None:
        self._stale = False
        if self._timer:
            self._timer.cancel()
        try:
            wake_ms = self._screen and self._catch_up(self._screen)
        except Exception as failure:
            self.close(failure)
            return
        if wake_ms:
            seconds = max(wake_ms - now_ms(), 1) / 1000
            self._timer = asyncio.get_running_loop().call_later(seconds, self._update)

    def _catch_up(self, screen: Screen) -> int | None:
        time_ms = now_ms()
        wake_ms = screen.advance(time_ms)
        if self.is_stalled:
            return wake_ms
        if time_ms < self._next_frame_ms:
            return min(wake_ms or self._next_frame_ms, self._next_frame_ms)
        self._next_frame_ms = time_ms + self.frame_ms
        size = self._output.get_size()
        self._canvas = Canvas(size.columns, size.rows, self._capabilities)
        screen.draw(self._canvas, time_ms)
        self._painter.paint(self._canvas)
        return wake_ms

    def _read(self) -> None:
        self._take(self._input.read_keys())
        if self._input.closed:
            self.interrupt()
        if self._escape_timer:
            self._escape_timer.cancel()
        self._escape_timer = asyncio.get_running_loop().call_later(
            _ESCAPE_SECONDS, lambda: self._take(self._input.flush_keys())
        )

    def _take(self, presses: Sequence[KeyPress]) -> None:
        try:
            for number, press in enumerate(presses, 1):
                self._take_one(press, more=number < len(presses))
        except Exception as failure:
            self.close(failure)

    def _take_one(self, press: KeyPress, *, more: bool) -> None:
        if press.key in _MOUSE:
            event = mouse_event(press.data)
            if isinstance(event, Click):
                self._click(event)
            elif event:
                self._press(event)
        elif press.key == Keys.BracketedPaste:
            for character in plain(press.data) if self._screen and self._screen.typing else "":
                self._press(character)
        else:
            key = press.key.value if isinstance(press.key, Keys) else press.key
            if name := self._decoder.feed(key, now_ms(), more=more):
                self._press(name)

    def _press(self, key: str) -> None:
        if key == "c-c":
            self.quit()
        elif key == "c-z":
            self.on_suspend()
        elif screen := self._screen:
            meant = key if screen.typing else LAYOUTS[self.layout].get(key, key)
            screen.press(meant, now_ms())
            self._show_at_once()

    def _click(self, click: Click) -> None:
        target = self._canvas.target_at(click.x, click.y)
        if not (target and self._screen):
            return
        self._canvas.targets.clear()  # a second click waits to see what the first has done
        if isinstance(target, str):
            self._screen.press(target, now_ms())
        else:
            target()
        self._show_at_once()

    def _show_at_once(self) -> None:
        self._next_frame_ms = 0
        self.refresh()
