"""A screen that declares its keys once, for what they do, the hints below, and the `?` box."""

from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from maze_client.terminal.drawing import style
from maze_client.terminal.drawing.canvas import Area, Canvas, Text, padded, shortened, width_of
from maze_client.terminal.keys import typed_as
from maze_client.terminal.screens.layers import Layer, Picture

_LABELS = {"up": "↑", "down": "↓", "left": "←", "right": "→", "escape": "Esc"}
_HINTS_ALWAYS_SHOWN = 2  # the last ones: help, and the way out


class Key(NamedTuple):
    """One thing that can be done just now, by any of some keys."""

    names: str  # of those keys, with spaces between. The first is the one that is shown
    does: str  # its line under `?`
    action: Callable[[], object]
    hint: str = ""  # a word or two, if it is worth naming on the bottom line
    label: str = ""  # to show in place of the first name

    def shown(self, layout: str) -> str:
        name = self.label or self.names.split()[0]
        if len(name) == 1 or name.isupper():
            return typed_as(name, layout)
        return self.label or _LABELS.get(name, name.capitalize())


class KeyedScreen:
    """A subclass gives its keys, the most useful first and the way out last."""

    def __init__(self) -> None:
        self.key = ""  # that is being pressed, for an action that several share
        self.now_ms = 0
        self._layers: list[Layer] = []

    def keys(self) -> Iterable[Key]:
        raise NotImplementedError

    def catch_up(self, now_ms: int) -> int | None:
        """Return when that is next needed."""
        return None

    def draw_own(self, canvas: Canvas, now_ms: int) -> None:
        """All but the layers and the bottom line."""
        raise NotImplementedError

    def explanation(self) -> Sequence[Text]:
        """What stands above the keys in the `?` box."""
        return []

    @property
    def layers(self) -> list[Layer]:
        return [layer for layer in self._layers if layer.open]

    @property
    def typing(self) -> bool:
        return any(layer.typing for layer in self.layers[-1:])

    def open(self, layer: Layer) -> None:
        self._layers = [*self.layers, layer]
        layer.open = True

    def press(self, key: str, now_ms: int) -> None:
        self.key = key
        self.now_ms = now_ms
        for layer in reversed(self.layers):
            if layer.press(key, now_ms):
                return
            layer.close()
        keys = self._all_keys()
        unshifted = key.lower().removeprefix("s-")
        for name in (key, unshifted):
            for each in keys:
                if name in each.names.split():
                    each.action()
                    return

    def advance(self, now_ms: int) -> int | None:
        self.now_ms = now_ms
        wakes = [self.catch_up(now_ms), *(layer.advance(now_ms) for layer in self.layers)]
        return min(filter(None, wakes), default=None)

    def draw(self, canvas: Canvas, now_ms: int) -> None:
        layers = self.layers
        if not any(layer.covers for layer in layers):
            self.draw_own(canvas, now_ms)
            if canvas.height > 4:
                self.draw_bottom_line(canvas, now_ms)
        for layer in layers:
            if canvas.targets:
                canvas.on_click(canvas.whole, "escape")
            layer.draw(canvas, now_ms)

    def draw_bottom_line(self, canvas: Canvas, now_ms: int) -> None:
        """On a screen that takes the mouse, a click on a hint is its key."""
        layout = canvas.capabilities.layout
        hinted = [key for key in self._all_keys() if key.hint]
        texts = [[(style.KEY, f" {k.shown(layout)}"), (style.FAINT, f" {k.hint} ")] for k in hinted]
        widths = list(map(width_of, texts))
        while len(texts) > _HINTS_ALWAYS_SHOWN and sum(widths) > canvas.width + 1:
            for parts in (hinted, texts, widths):
                del parts[-_HINTS_ALWAYS_SHOWN - 1]
        y = canvas.height - 1
        canvas.write(0, y, [piece for text in texts for piece in text])
        for index, key in enumerate(hinted) if canvas.targets else ():
            canvas.on_click(Area(sum(widths[:index]), y, widths[index], 1), key.names.split()[0])

    def _all_keys(self) -> list[Key]:
        *keys, way_out = self.keys()
        return [*keys, Key("? f1", "show these keys", self._show_help, "help"), way_out]

    def _show_help(self) -> None:
        self.open(Picture(self._draw_help, "?", "f1", covers=False))

    def _draw_help(self, canvas: Canvas, now_ms: int) -> None:
        keys = [(key.shown(canvas.capabilities.layout), key.does) for key in self._all_keys()]
        above = [*self.explanation(), []] if self.explanation() else []
        rows = canvas.height - len(above) - 2
        if len(keys) <= rows:
            lines = _key_lines(keys, canvas.width - 6)
        else:
            half = (len(keys) + 1) // 2
            width = (canvas.width - 7) // 2
            pairs = zip_longest(_key_lines(keys[:half], width), _key_lines(keys[half:], width))
            lines = [[*padded(left, width + 1), *(right or ())] for left, right in pairs]
        canvas.box(canvas.whole, [*above, *lines], title="Keys")


def _key_lines(keys: Sequence[tuple[str, str]], width: int) -> list[Text]:
    indent = max(len(label) for label, _ in keys) + 2
    return [
        [(style.KEY, label.ljust(indent)), ("", shortened(does, width - indent))]
        for label, does in keys
    ]
