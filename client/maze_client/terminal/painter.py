"""Bringing a terminal from one canvas to the next, by writing only the cells that differ.

It is several times faster than prompt_toolkit's own renderer, which compares every cell in Python.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import compress, count
from operator import ne

from prompt_toolkit.output import Output
from prompt_toolkit.styles import Style

from maze_client.terminal.drawing.canvas import BLANK, Canvas, Cell

_attributes = lru_cache(maxsize=1024)(Style([]).get_attrs_for_style_str)


class Painter:
    """It remembers what the terminal shows."""

    def __init__(self, output: Output) -> None:
        self._output = output
        self._depth = output.get_default_color_depth()
        self._shown: list[list[Cell]] = []
        self._size = (0, 0)
        self._style = ""
        self._has_mouse = False

    @contextmanager
    def full_screen(self) -> Iterator[None]:
        output = self._output
        output.enter_alternate_screen()
        output.enable_bracketed_paste()
        output.reset_cursor_key_mode()
        output.disable_autowrap()
        output.hide_cursor()
        self.forget()
        try:
            yield
        finally:
            self._use_mouse(False)
            output.reset_attributes()
            output.enable_autowrap()
            output.disable_bracketed_paste()
            output.quit_alternate_screen()
            output.show_cursor()
            output.flush()

    def forget(self) -> None:
        """The next canvas is then painted whole."""
        self._size = (0, 0)

    def paint(self, canvas: Canvas) -> None:
        output = self._output
        # While the mouse is taken, text cannot be selected. So only a menu or a list takes it.
        self._use_mouse(bool(canvas.targets))
        if (canvas.width, canvas.height) != self._size:
            self._size = canvas.width, canvas.height
            self._shown = [[BLANK] * canvas.width] * canvas.height
            output.erase_screen()
        if canvas.rows != self._shown:
            for y, (row, shown) in enumerate(zip(canvas.rows, self._shown, strict=True)):
                if row != shown:
                    self._paint_row(y, row, shown)
            self._shown = canvas.rows
            self._style = ""
            output.reset_attributes()
        output.flush()

    def _paint_row(self, y: int, row: list[Cell], shown: list[Cell]) -> None:
        output = self._output
        cursor: int | None = None
        for x in compress(count(), map(ne, row, shown)):
            cell = row[x]
            if not cell.char:
                continue
            if cursor is None:
                # Outputs number their rows differently, but agree on the corner.
                output.cursor_goto(0, 0)
                output.cursor_down(y)
                cursor = 0
            if x != cursor:
                output.cursor_forward(x - cursor)
            if cell.style != self._style:
                self._style = cell.style
                output.set_attributes(_attributes(cell.style), self._depth)
            output.write(cell.char)
            # Terminals disagree on how wide an emoji is, so the cursor is placed again after one.
            cursor = x + 1 if cell.width == 1 else None

    def _use_mouse(self, wanted: bool) -> None:
        if wanted and not self._has_mouse:
            self._output.enable_mouse_support()
        elif self._has_mouse and not wanted:
            self._output.disable_mouse_support()
        self._has_mouse = wanted
