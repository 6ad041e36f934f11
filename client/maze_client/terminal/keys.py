"""From what prompt_toolkit reads to the keys that were pressed, whatever the terminal or layout.

prompt_toolkit hands over an Alt chord, or a sequence that it does not know, as Escape and then
plain letters. Those letters were never typed, so they are gathered here, and named or dropped.
"""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

ARROWS = ("up", "right", "down", "left")
_NAMES = {"c-m": "enter", "c-j": "enter", "c-i": "tab", "c-h": "backspace", " ": "space"}
_SEQUENCES = {
    **{"[a": "s-up", "[b": "s-down", "[c": "s-right", "[d": "s-left"},  # rxvt
    **{"Ox": "up", "Or": "down", "Ov": "right", "Ot": "left", "OM": "enter"},  # the keypad
}
# After Escape: the start of a control sequence, of a keypad's key, or of a string (ECMA-48, 5.4
# and 5.6). rxvt ends some with `$`, and the Linux console's function keys begin with two brackets.
_UNFINISHED = re.compile(r"\[\[?|\[[0-?]*[ -#%-/]*|O[0-9;]*|[\]P^_X][^\a]*")
_WHEEL = {"64": "up", "65": "down", "SCROLL_UP": "up", "SCROLL_DOWN": "down"}
_SEQUENCE_MS = 250  # a longer pause within one means that it was an Alt chord


def _layout(typed: str, meant: str) -> dict[str, str]:
    return dict(zip(typed + typed.upper(), meant + meant.upper(), strict=True))


# Cyrillic letters mean nothing else, so they always stand for the Latin ones on the same keys.
_CYRILLIC = _layout("йцукенгшщзфыівапролдячсмить", "qwertyuiopassdfghjklzxcvbnm")
LAYOUTS = {"qwerty": _CYRILLIC, "azerty": _CYRILLIC | _layout("zqaw", "waqz")}


@cache
def typed_as(keys: str, layout: str) -> str:
    """The letters that stand for these keys in a layout."""
    typed = {meant: key for key, meant in LAYOUTS[layout].items() if key.isascii()}
    return "".join(typed.get(key, key) for key in keys)


class Click(NamedTuple):
    """A press of the mouse's left button, on this cell."""

    x: int
    y: int


def mouse_event(report: str) -> Click | str | None:
    """A click, or the key that a turn of the wheel stands for."""
    if xterm := re.fullmatch(r"\x1b\[<(\d{1,3});(\d{1,4});(\d{1,4})M", report):
        button, x, y = map(int, xterm.groups())
        return Click(x - 1, y - 1) if button == 0 else _WHEEL.get(str(button))
    if windows := re.fullmatch(r"(\w+);(\w+);(\d+);(\d+)", report):
        is_click = windows.group(1, 2) == ("LEFT", "MOUSE_DOWN")
        return Click(int(windows[3]), int(windows[4])) if is_click else _WHEEL.get(windows[2])
    return None


class KeyDecoder:
    """It gathers the letters that follow an Escape."""

    def __init__(self) -> None:
        self._sequence: str | None = None  # what has followed an Escape
        self._lapses_ms: int | None = None  # never within one read, however long that takes

    def feed(self, key: str, now_ms: int, *, more: bool) -> str | None:
        """The key that was pressed, if any. `more` says that others came in the same read."""
        lapsed = self._lapses_ms is not None and now_ms >= self._lapses_ms
        sequence = None if lapsed else self._sequence
        self._sequence = None
        self._lapses_ms = None if more else now_ms + _SEQUENCE_MS
        if key == "c-c":
            return key
        if key == "escape" and more:
            self._sequence = ""
            return None
        if sequence is None:
            return _NAMES.get(key, key)
        if len(key) == 1 and _UNFINISHED.fullmatch(sequence + key):
            self._sequence = (sequence + key)[:64]
            return None
        return _SEQUENCES.get(sequence + key)


def edited(text: str, key: str, most: int) -> str:
    """A line of text after a key. Keys that are not text leave it as it was."""
    if key == "backspace":
        return text[:-1]
    if key == "c-u":
        return ""
    character = " " if key == "space" else key
    is_text = len(character) == 1 and unicodedata.category(character) != "Cc"
    return (text + character)[:most] if is_text else text
