"""What can lie over the game in a terminal. The top layer gets the keys first."""

from collections.abc import Callable

from maze_client.core.state import NOTICE_MS
from maze_client.terminal.drawing import status_lines
from maze_client.terminal.drawing.canvas import Canvas
from maze_client.terminal.terminal import Screen
from maze_shared.protocol import messages as m


class Layer:
    typing = False  # if so, it gets letters as they were typed, and pastes too
    covers = False  # if so, the game is not drawn under it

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
        if self.covers:
            self.close()

    def advance(self, now_ms: int) -> int | None:
        return None

    def draw(self, canvas: Canvas, now_ms: int) -> None:
        raise NotImplementedError


class Picture(Layer):
    """It shows until the next key. Any key but its own then does what it would have done."""

    def __init__(self, draw: Callable[[Canvas, int], None], *keys: str, covers: bool) -> None:
        """With no `keys`, the next key only closes it."""
        super().__init__()
        self._draw, self._keys, self.covers = draw, keys, covers

    def press(self, key: str, now_ms: int) -> bool:
        self.close()
        return not self._keys or key.lower() in self._keys

    def draw(self, canvas: Canvas, now_ms: int) -> None:
        self._draw(canvas, now_ms)


class WholeScreen(Layer):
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

    def __init__(self, text: str, action: Callable[[], None], now_ms: int, *keys: str) -> None:
        super().__init__()
        self._text, self._action, self._keys = text, action, keys
        self._lapses_ms = now_ms + NOTICE_MS

    def press(self, key: str, now_ms: int) -> bool:
        self.close()
        if confirmed := key.lower() in self._keys:
            self._action()
        return confirmed

    def advance(self, now_ms: int) -> int | None:
        if now_ms >= self._lapses_ms:
            self.close()
        return self._lapses_ms

    def draw(self, canvas: Canvas, now_ms: int) -> None:
        status_lines.notice(canvas, self._text)
