"""The host's form for the room's settings. It keeps its edits until the server accepts them."""

from functools import partial
from typing import Any

from maze_client.net.connection import Connection
from maze_client.terminal.drawing import style
from maze_client.terminal.drawing.canvas import Area, Canvas, Text, wrapped
from maze_client.terminal.keys import edited
from maze_client.terminal.screens.layers import Layer
from maze_shared.names import clip, plain
from maze_shared.options.form import FIELDS, PRESETS, Field
from maze_shared.protocol import messages as m
from maze_shared.protocol.links import MAIN_ROOM

_OFF_ON = [(False, "Off"), (True, "On")]
_PRESETS = [(None, "Your own"), *((name, name) for name in PRESETS)]
_PRESET = Field("preset", "Preset", None, _PRESETS, "", True, [])
_ROWS = [
    _PRESET,
    *(field for field in FIELDS if field.main and field.choices),
    *(field._replace(choices=_OFF_ON) for field in FIELDS if not field.choices),
    *(field for field in FIELDS if field.choices and not field.main),
]
_HIDDEN = "(set)"  # a seed or a ghost, which the server does not tell
_WIDTH = 52
_LABEL = 20
_LONGEST_VALUE = 60
_KEYS_BEFORE_APPLY = "↑ ↓ choose   ← → change   "


class SettingsForm(Layer):
    """One row for each setting that has a use beside the others."""

    typing = True

    def __init__(self, connection: Connection) -> None:
        super().__init__()
        self._connection = connection
        self._changes: dict[str, Any] = {}
        self._row = _PRESET
        self._typed = ""
        self._refusal = ""
        self._sent = False

    @property
    def _rows(self) -> list[Field]:
        settings = self._connection.state.lobby.settings | self._changes
        rows = [row for row in _ROWS if not any(map(settings.get, row.hidden_by))]
        welcome = self._connection.state.welcome
        if welcome and welcome.room != MAIN_ROOM:  # a guest's room is never rated
            rows = [row for row in rows if row.name != "rated"]
        return rows if self._row in rows else [self._row, *rows]

    def press(self, key: str, now_ms: int) -> bool:
        row = self._row
        self._refusal = ""
        useful = {row.name for row in self._rows if row is not _PRESET}
        changes = {name: value for name, value in self._changes.items() if name in useful}
        if key == "escape" or (key == "enter" and not changes):
            self._finish()
        elif key == "enter":
            self._connection.send(m.Configure(changes))
            self._sent = True
        elif key in ("up", "down", "tab", "s-tab"):
            rows = self._rows
            step = 1 if key in ("down", "tab") else -1
            self._go_to(rows[(rows.index(row) + step) % len(rows)])
        elif key in ("left", "right", "space"):
            self._cycle(row, -1 if key == "left" else 1)
        elif row.example:
            self._typed = edited(self._typed, key, _LONGEST_VALUE)
            self._set(row, plain(self._typed) or self._before(row))
        return True

    def hear(self, message: m.FromServer) -> None:
        if isinstance(message, m.Configured) and self._sent:
            self._finish()
        elif isinstance(message, m.Error) and message.request == "configure":
            self._refusal = plain(message.message, 200)
            self._sent = False
            self._go_to(next((row for row in _ROWS if row.name == message.option), self._row))

    def _finish(self) -> None:
        self._changes = {}
        self._sent = False
        self._go_to(_PRESET)
        self.close()

    def _go_to(self, row: Field) -> None:
        self._row = row
        self._typed = ""

    def _before(self, row: Field) -> Any:
        lobby = self._connection.state.lobby
        hidden = {"seed": lobby.fixed_seed, "ghost": lobby.settings.get("ghost")}
        return _HIDDEN if hidden.get(row.name) else lobby.settings.get(row.name, row.default)

    def _value(self, row: Field) -> Any:
        return self._changes.get(row.name, self._before(row))

    def _cycle(self, row: Field, step: int) -> None:
        choices = [choice for choice, _ in row.choices]
        value = self._value(row)
        index = choices.index(value) + step if value in choices else 0
        self._typed = ""
        self._set(row, choices[index % len(choices)])

    def _set(self, row: Field, value: Any) -> None:
        self._changes[row.name] = value
        if row is _PRESET:
            kept = {n: each for n, each in self._changes.items() if n not in PRESETS["Classic"]}
            self._changes = kept | PRESETS.get(value, {})
        elif value == self._before(row):
            del self._changes[row.name]

    def draw(self, canvas: Canvas, now_ms: int) -> None:
        rows = self._rows
        refusal = wrapped(style.URGENT, self._refusal, _WIDTH) if self._refusal else []
        most = max(canvas.height - 7 - len(refusal), 1)
        first = min(max(rows.index(self._row) - most // 2, 0), max(len(rows) - most, 0))
        shown = rows[first : first + most]
        lines = list(map(self._line, shown))
        hint = f"Or type a value, such as {self._row.example}." if self._row.example else ""
        more = "↓ more" if first + most < len(rows) else ""
        lines += refusal
        lines.append([(style.FAINT, f"{hint:46}{more}")])
        lines.append([(style.FAINT, f"{_KEYS_BEFORE_APPLY}Enter apply   Esc cancel")])
        inside = canvas.box(canvas.body, lines, title="The next race")
        for y, row in enumerate(shown, inside.y):
            place = Area(inside.x, y, inside.width, 1)
            canvas.on_click(place, "right" if row is self._row else partial(self._go_to, row))
            if row is self._row:
                canvas.on_click(place._replace(width=_LABEL + 2), "left")
        apply = Area(inside.x + len(_KEYS_BEFORE_APPLY), inside.bottom - 1, 11, 1)
        canvas.on_click(apply, "enter")
        canvas.on_click(apply._replace(x=apply.right + 3), "escape")

    def _line(self, row: Field) -> Text:
        value = self._value(row)
        words = clip(dict(row.choices).get(value, str(value)), 28).ljust(28)
        label = style.STRONG, row.label.ljust(_LABEL)
        if row is self._row:
            return [label, (style.CHOSEN, f"← {words} →")]
        return [label, (style.GOLD if row.name in self._changes else "", f"  {words}  ")]
