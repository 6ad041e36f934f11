"""The terminal: it shows one scene, hands it keys, and is left as it was found."""

import asyncio
import gc
import logging
import os
import sys
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from logging.handlers import MemoryHandler
from typing import Any, Protocol

from prompt_toolkit.application import Application, get_app
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import Layout, Window
from prompt_toolkit.layout.mouse_handlers import MouseHandlers
from prompt_toolkit.layout.screen import Screen, WritePosition
from prompt_toolkit.output import ColorDepth

from maze_client.ui.canvas import Canvas, Look
from maze_shared.clock import now_ms
from maze_shared.command import on_signals
from maze_shared.problems import BadInput

_KEY_NAMES = {"c-m": "enter", "c-j": "enter", "c-i": "tab", "c-h": "backspace", " ": "space"}


class Scene(Protocol):
    def press(self, key: str, now_ms: int) -> None: ...

    def advance(self, now_ms: int) -> int | None:
        """Catch up with the time, and return when that is next needed."""

    def draw(self, canvas: Canvas, now_ms: int) -> None: ...


def has_terminal() -> bool:
    streams = sys.stdin, sys.stdout
    return all(s and s.isatty() for s in streams) and os.environ.get("TERM") != "dumb"


class Stage:
    def __init__(self, *, ascii: bool) -> None:
        if not has_terminal():
            raise BadInput("this needs a terminal: run it in one, with no pipe or TERM=dumb")
        self.signalled = False  # it was closed by a signal, not by its user
        self._ascii = ascii
        self._scene: Scene | None = None
        self._canvas = Canvas(0, 0, Look())
        self._timer: asyncio.Handle | None = None
        self._stale = False

    async def show(self, scene: Scene, until: Awaitable[None] | None = None) -> None:
        """Run until the user leaves, or `until` ends. A failure is raised after tidying up."""
        self._app = app = self._application()
        look = Look(self._ascii, app.color_depth != ColorDepth.MONOCHROME, app.output.encoding())
        self._look = Look(self._ascii or not look.can_encode("█"), look.colour, look.encoding)
        loop = asyncio.get_running_loop()
        watch = asyncio.ensure_future(until or loop.create_future())

        def begin() -> None:
            self._scene = scene
            gc.freeze()  # or a full collection of all that start-up made would hold up a key
            watch.add_done_callback(
                lambda _: self.close(None if watch.cancelled() else watch.exception())
            )
            self.refresh()

        loop.set_exception_handler(self._on_fault)
        on_signals(self._on_signal, "SIGINT", "SIGTERM", "SIGHUP")
        try:
            with _logs_held():
                await app.run_async(begin, set_exception_handler=False, handle_sigint=False)
        except (EOFError, OSError):
            if has_terminal():
                raise
            self.signalled = True  # its window was closed
        finally:
            self._scene = None
            watch.cancel()
            loop.set_exception_handler(None)

    def close(self, failure: BaseException | None = None) -> None:
        if self._app.is_running and not self._app.is_done:
            self._app.exit(exception=failure) if failure else self._app.exit()

    def refresh(self) -> None:
        """Bring the scene up to date soon. Many calls in one turn of the loop cost one."""
        if not self._stale:
            self._stale = True
            asyncio.get_running_loop().call_soon(self._update)

    def _update(self) -> None:
        self._stale = False
        if self._timer:
            self._timer.cancel()
        if not self._scene:
            return
        wake_ms = self._scene.advance(now_ms())
        shown = self._canvas
        if self._paint(shown.width, shown.height).rows != shown.rows:
            self._app.invalidate()
        if wake_ms is not None:
            seconds = max(wake_ms - now_ms(), 1) / 1000
            self._timer = asyncio.get_running_loop().call_later(seconds, self._update)

    def _paint(self, width: int, height: int) -> Canvas:
        self._canvas = Canvas(width, height, self._look)
        if self._scene:
            self._scene.draw(self._canvas, now_ms())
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
            layout=Layout(_Easel(self)),
            key_bindings=keys,
            full_screen=True,
            max_render_postpone_time=None,
            terminal_size_polling_interval=0.5 if sys.platform == "win32" else None,
        )
        app.ttimeoutlen = 0.1
        return app

    def _on_key(self, event: KeyPressEvent) -> None:
        key = event.key_sequence[0].key
        name = key.value if isinstance(key, Keys) else key
        for pressed in event.data if key == Keys.BracketedPaste else [name]:
            if pressed in ("c-c", "<sigint>"):
                self.close()
            elif self._scene:
                self._scene.press(_KEY_NAMES.get(pressed, pressed), now_ms())
        self.refresh()

    def _on_signal(self) -> None:
        self.signalled = True
        self.close()

    def _on_fault(self, loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        self.close(context.get("exception") or RuntimeError(context["message"]))


class _Easel(Window):
    """Copies a canvas to the screen, which is several times faster than a control would be."""

    def __init__(self, stage: Stage) -> None:
        super().__init__()
        self._stage = stage

    def write_to_screen(
        self,
        screen: Screen,
        mouse_handlers: MouseHandlers,
        write_position: WritePosition,
        parent_style: str,
        erase_bg: bool,
        z_index: int | None,
    ) -> None:
        canvas = self._stage.picture(write_position.width, write_position.height)
        for y, row in enumerate(canvas.rows):
            screen.data_buffer[y].update(enumerate(row))
        # prompt_toolkit moves the cursor by offsets, which a resize in mid-frame throws out.
        get_app().output.cursor_goto(0, 0)
        screen.height = canvas.height
        screen.show_cursor = False


@contextmanager
def _logs_held() -> Iterator[None]:
    """Keep warnings back until the screen is gone: one line would corrupt it."""
    held = MemoryHandler(1000, logging.CRITICAL + 1, logging.StreamHandler())
    logging.getLogger("maze").addHandler(held)
    try:
        yield
    finally:
        logging.getLogger("maze").removeHandler(held)
        held.close()
