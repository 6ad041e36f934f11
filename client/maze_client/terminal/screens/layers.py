"""What can lie over a screen. The top layer gets the keys first."""

from collections.abc import Callable

from maze_client.core.state import NOTICE_MS
from maze_client.terminal.drawing import status_lines, style
from maze_client.terminal.drawing.canvas import Canvas, Text, wrapped
from maze_client.terminal.terminal import Screen
from maze_shared.names import plain
from maze_shared.protocol import messages as m


class Layer:
    """It is dropped once it has closed."""

    typing = False  # if so, it gets letters as they were typed, and pastes too
    covers = False  # if so, nothing is drawn under it

    def __init__(self) -> None:
        self.open = True

    def close(self) -> None:
        self.open = False

    def press(self, key: str, now_ms: int) -> bool:
        """Return whether the key was used up. If it was not, the layer closes and passes it on."""
        return False

    def hear(self, message: m.FromServer) -> None:
        """Each message from the server, for a layer that waits for an answer."""

    def race_starts(self, *, racing: bool) -> None:
        """`racing` is false for a watcher."""
        if self.covers or racing:
            self.close()

    def advance(self, now_ms: int) -> int | None:
        return None

    def draw(self, canvas: Canvas, now_ms: int) -> None:
        raise NotImplementedError


class Picture(Layer):
    """It shows until the next key. Any key but its own then does what it would have done."""

    def __init__(self, draw: Callable[[Canvas, int], object], *keys: str, covers: bool) -> None:
        """With no `keys`, the next key only closes it."""
        super().__init__()
        self.covers = covers
        self._draw = draw
        self._keys = keys

    def press(self, key: str, now_ms: int) -> bool:
        self.close()
        return not self._keys or key.lower() in (*self._keys, "escape")

    def draw(self, canvas: Canvas, now_ms: int) -> None:
        self._draw(canvas, now_ms)


def copied(text: str) -> Picture:
    """Text that was sent to the clipboard, shown alone so that it can be selected too."""

    def draw(canvas: Canvas, now_ms: int) -> None:
        lines: list[Text] = []
        for paragraph in text.splitlines():
            lines += wrapped("", plain(paragraph, 2000), canvas.width - 2)
        canvas.lines(canvas.body.inset(1, 1), lines)
        status_lines.status_bar(canvas, ["Copied, if this terminal allows it. If not, select it."])
        status_lines.notice(canvas, "Any key goes back.", style.FAINT)

    return Picture(draw, covers=True)


class WholeScreen(Layer):
    """One screen in front of another."""

    covers = True

    def __init__(self, make: Callable[[Callable[[], None]], Screen]) -> None:
        """`make` is given the function by which its screen leaves."""
        super().__init__()
        self._screen = make(self.close)

    def press(self, key: str, now_ms: int) -> bool:
        self._screen.press(key, now_ms)
        return True

    def advance(self, now_ms: int) -> int | None:
        return self._screen.advance(now_ms)

    def draw(self, canvas: Canvas, now_ms: int) -> None:
        self._screen.draw(canvas, now_ms)


class Question(Layer):
    """One of `keys` confirms it. Any other key, or a few seconds, takes it back."""

    def __init__(self, text: str, action: Callable[[], None], *keys: str) -> None:
        super().__init__()
        self._text = text
        self._action = action
        self._keys = keys
        self._lapses_ms: int | None = None

    def press(self, key: str, now_ms: int) -> bool:
        self.close()
        if confirmed := key.lower() in self._keys:
            self._action()
        return confirmed

    def race_starts(self, *, racing: bool) -> None:
        pass

    def advance(self, now_ms: int) -> int | None:
        self._lapses_ms = self._lapses_ms or now_ms + 2 * NOTICE_MS
        if now_ms >= self._lapses_ms:
            self.close()
        return self._lapses_ms

    def draw(self, canvas: Canvas, now_ms: int) -> None:
        status_lines.notice(canvas, self._text)
