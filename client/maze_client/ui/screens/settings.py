"""The host's form for the room's settings."""

import re
from collections.abc import Callable
from typing import Any

from maze_client.core.state import State
from maze_client.ui.drawing import style
from maze_client.ui.drawing.canvas import Area, Canvas, Text
from maze_client.ui.keys import edited
from maze_shared.names import clip
from maze_shared.options.form import FIELDS, PRESETS, SWITCHES, Field, is_numeric, with_course_shown
from maze_shared.options.race_options import OFF

_PRESET = Field("preset", "Preset", None, {None: "Your own"} | {name: name for name in PRESETS})
_SWITCHES = [
    Field(name, label, False, {False: "Off", True: "On"}) for name, label in SWITCHES.items()
]
_ROWS = [_PRESET, *(f for f in FIELDS if f.main), *_SWITCHES, *(f for f in FIELDS if not f.main)]
_HIDDEN = "(set)"  # a seed or a ghost, which the server does not tell


class SettingsForm:
    def __init__(self, state: State, done: Callable[[dict[str, Any]], None]) -> None:
        self._before = {row.name: state.settings.get(row.name, row.default) for row in _ROWS}
        self._before["seed"] = _HIDDEN if state.lobby.fixed_seed else OFF
        self._before["ghost"] = _HIDDEN if state.settings.get("ghost") else OFF
        self._changes: dict[str, Any] = {}
        self._done = done
        self._row = 0
        self._typed = ""

    def press(self, key: str) -> None:
        row = _ROWS[self._row]
        if key == "escape":
            self._done({})
        elif key == "enter":
            changes = {name: value for name, value in self._changes.items() if name != "preset"}
            self._done(with_course_shown(self._before, changes))
        elif key in ("up", "down", "tab", "s-tab"):
            self._row = (self._row + (1 if key in ("down", "tab") else -1)) % len(_ROWS)
            self._typed = ""
        elif key in ("left", "right", "space"):
            self._cycle(row, -1 if key == "left" else 1)
        elif row.typed:
            self._typed = edited(self._typed, key, 60)
            self._set(row, _parsed(row, self._typed) if self._typed else self._before[row.name])

    def _value(self, row: Field) -> Any:
        return self._changes.get(row.name, self._before[row.name])

    def _cycle(self, row: Field, step: int) -> None:
        choices, value = list(row.choices), self._value(row)
        index = choices.index(value) + step if value in choices else 0
        self._typed = ""
        self._set(row, choices[index % len(choices)])

    def _set(self, row: Field, value: Any) -> None:
        self._changes[row.name] = value
        if row is _PRESET:
            kept = {
                name: each for name, each in self._changes.items() if name not in PRESETS["Classic"]
            }
            self._changes = kept | PRESETS.get(value, {})
        elif value == self._before[row.name]:
            del self._changes[row.name]

    def draw(self, canvas: Canvas) -> None:
        most = max(canvas.height - 7, 1)
        first = min(max(self._row - most // 2, 0), max(len(_ROWS) - most, 0))
        lines: list[Text] = []
        for row in _ROWS[first : first + most]:
            value, here = self._value(row), row is _ROWS[self._row]
            words = self._typed if here and self._typed else row.choices.get(value, str(value))
            look = style.TRAIL if row.name in self._changes else ""
            cell = f"← {clip(words, 28):28} →" if here else f"  {clip(words, 28):28}  "
            lines.append([(style.STRONG, f"{row.label:20}"), (style.BAR if here else look, cell)])
        row = _ROWS[self._row]
        hint = f"Or type a value, such as {row.typed}." if row.typed else ""
        more = "↓ more" if first + most < len(_ROWS) else ""
        lines.append([(style.FAINT, f"{hint:46}{more}")])
        lines.append([(style.FAINT, "↑ ↓ choose   ← → change   Enter apply   Esc cancel")])
        canvas.box(Area(0, 1, canvas.width, canvas.height - 2), lines, style.WALL)


def _parsed(row: Field, text: str) -> object:
    """What is not a number, where one belongs, goes as it is: the server says what is wrong."""
    if is_numeric(row) and re.fullmatch("[0-9]{1,19}", text):
        return int(text)
    return float(text) if is_numeric(row) and re.fullmatch(r"[0-9]*\.[0-9]+", text) else text
