"""A terminal that shows one screen and hands it keys. Several can run in one process."""

import asyncio
import sys
from base64 import b64encode
from collections.abc import Awaitable, Callable
from typing import Protocol

from prompt_toolkit.application import Application, create_app_session, get_app, run_in_terminal
from prompt_toolkit.input import Input
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import Layout, Window
from prompt_toolkit.layout.mouse_handlers import MouseHandlers
from prompt_toolkit.layout.screen import Char, WritePosition
from prompt_toolkit.layout.screen import Screen as ScreenBuffer
from prompt_toolkit.output import ColorDepth, Output

from maze_client.terminal.drawing.canvas import Canvas, Capabilities
from maze_client.terminal.keys import LAYOUTS, KeyDecoder
from maze_shared.clock import now_ms
from maze_shared.names import plain


class Screen(Protocol):
    """While one has a true `typing`, it gets letters as they were typed, and pastes too."""

    def press(self, key: str, now_ms: int) -> None: ...

    def advance(self, now_ms: int) -> int | None:
        """Catch up with the time, and return when that is next needed."""

    def draw(self, canvas: Canvas, now_ms: int) -> None: ...


class Terminal:
    def __init__(
        self, input: Input, output: Output, *, ascii: bool, layout: str = "qwerty"
    ) -> None:
        self.layout = layout
        self.on_suspend: Callable[[], None] = lambda: None  # for Ctrl-Z
        self._decoder = KeyDecoder()
        self.interrupted = False  # it was closed by something other than its user
        self._input, self._output = input, output
        self._ascii = ascii
        self._screen: Screen | None = None
        self._canvas = Canvas(0, 0, Capabilities())
        self._timer: asyncio.Handle | None = None
        self._stale = False

    async def show(self, screen: Screen, until: Awaitable[None] | None = None) -> None:
        """Run until the user leaves, or `until` ends. A failure is raised after tidying up."""
        with create_app_session(self._input, self._output):
            await self._show(screen, until)

    async def _show(self, screen: Screen, until: Awaitable[None] | None) -> None:
        self._app = app = self._application()
        capabilities = Capabilities(
            self._ascii, app.color_depth != ColorDepth.MONOCHROME, app.output.encoding()
        )
        self._capabilities = Capabilities(
            self._ascii or not capabilities.can_encode("█"),
            capabilities.colour,
            capabilities.encoding,
        )
        loop = asyncio.get_running_loop()
        watch = asyncio.ensure_future(until or loop.create_future())

        def begin() -> None:
            self._screen = screen
            watch.add_done_callback(
                lambda _: self.close(None if watch.cancelled() else watch.exception())
            )
            self.refresh()

        try:
            await app.run_async(begin, set_exception_handler=False, handle_sigint=False)
        finally:
            self._screen = None
            watch.cancel()

    def close(self, failure: BaseException | None = None) -> None:
        if not self._screen or self._app.is_done:
            return
        if failure:
            self._app.exit(exception=failure)
        else:
            self._app.exit()

    def interrupt(self) -> None:
        self.interrupted = True
        self.close()

    def bell(self) -> None:
        self._output.bell()

    def copy(self, text: str) -> None:
        """Ask the terminal to put text on the clipboard, with OSC 52."""
        self._output.write_raw(f"\x1b]52;c;{b64encode(text.encode()).decode()}\a")
        self._output.flush()

    def step_aside(self, action: Callable[[], None]) -> None:
        """Put the terminal as it was found, do something, and then draw the screen again."""
        if self._screen and self._app.context:
            self._app.context.copy().run(run_in_terminal, action)

    def refresh(self) -> None:
        """Bring the screen up to date soon. Many calls in one turn of the loop cost one."""
        if not self._stale:
            self._stale = True
            asyncio.get_running_loop().call_soon(self._update)

    def _update(self) -> None:
        self._stale = False
        if self._timer:
            self._timer.cancel()
        if not self._screen:
            return
        wake_ms = self._screen.advance(now_ms())
        shown = self._canvas
        if self._paint(shown.width, shown.height).rows != shown.rows:
            self._app.invalidate()
        if wake_ms is not None:
            seconds = max(wake_ms - now_ms(), 1) / 1000
            self._timer = asyncio.get_running_loop().call_later(seconds, self._update)

    def _paint(self, width: int, height: int) -> Canvas:
        self._canvas = Canvas(width, height, self._capabilities)
        if self._screen:
            self._screen.draw(self._canvas, now_ms())
        return self._canvas

    def picture(self, width: int, height: int) -> Canvas:
        canvas = self._canvas
        fits = (canvas.width, canvas.height) == (width, height)
        return canvas if fits else self._paint(width, height)

    def _application(self) -> Application[None]:
        keys = KeyBindings()
        # prompt_toolkit's own bindings name most keys, and would win over a wildcard.
        for key in set(Keys) - {Keys.CPRResponse, Keys.Vt100MouseEvent, Keys.WindowsMouseEvent}:
            keys.add(key, eager=True)(self._on_key)
        app: Application[None] = Application(
            layout=Layout(_CanvasWindow(self.picture, self._output)),
            key_bindings=keys,
            full_screen=True,
            max_render_postpone_time=None,
            terminal_size_polling_interval=0.5 if sys.platform == "win32" else None,
        )
        app.ttimeoutlen = 0.1
        return app

    def _on_key(self, event: KeyPressEvent) -> None:
        key = event.key_sequence[0].key
        if not self._screen:
            return
        typing = getattr(self._screen, "typing", False)
        if key == Keys.BracketedPaste:
            for character in plain(event.data) if typing else "":
                self._screen.press(character, now_ms())
            self.refresh()
            return
        more = bool(self._app.key_processor.input_queue)
        name = self._decoder.feed(key.value if isinstance(key, Keys) else key, now_ms(), more=more)
        if name in ("c-c", "<sigint>"):
            self.close()
        elif name == "c-z":
            self.on_suspend()
        elif name:
            self._screen.press(name if typing else LAYOUTS[self.layout].get(name, name), now_ms())
        self.refresh()


class _CanvasWindow(Window):
    """Copies a canvas to the screen, which is several times faster than a control would be."""

    def __init__(self, picture: Callable[[int, int], Canvas], output: Output) -> None:
        super().__init__()
        self._picture, self._output = picture, output
        self._shown: list[list[Char]] = []

    def write_to_screen(
        self,
        screen: ScreenBuffer,
        mouse_handlers: MouseHandlers,
        write_position: WritePosition,
        parent_style: str,
        erase_bg: bool,
        z_index: int | None,
    ) -> None:
        canvas = self._picture(write_position.width, write_position.height)
        # prompt_toolkit compares two screens cell by cell, so a row that has not changed is left
        # out of both. It has no last screen after a resize or a pause.
        last = get_app().renderer.last_rendered_screen
        for y, row in enumerate(canvas.rows):
            if last:
                last.data_buffer[y].clear()
                if row == self._shown[y]:
                    continue
                last.data_buffer[y].update(enumerate(self._shown[y]))
            screen.data_buffer[y].update(enumerate(row))
        self._shown = canvas.rows
        # prompt_toolkit moves the cursor by offsets, which a resize in mid-frame throws out.
        self._output.cursor_goto(0, 0)
        screen.height = canvas.height
        screen.show_cursor = False
