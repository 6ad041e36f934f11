"""The host's form for the room's settings. It keeps its edits until the server accepts them."""

from typing import Any

from maze_client.net.connection import Connection
from maze_client.terminal.drawing import style
from maze_client.terminal.drawing.canvas import Area, Canvas, Text
from maze_client.terminal.keys import edited
from maze_client.terminal.screens.layers import Layer
from maze_shared.names import clip, plain, wrap
from maze_shared.options.form import FIELDS, PRESETS, Field
from maze_shared.protocol import messages as m

_OFF_ON = [(False, "Off"), (True, "On")]
_PRESET = Field(
    "preset", "Preset", None, [(None, "Your own"), *((n, n) for n in PRESETS)], "", True, []
)
_ROWS = [
    _PRESET,
    *(field for field in FIELDS if field.main and field.choices),
    *(field._replace(choices=_OFF_ON) for field in FIELDS if not field.choices),
    *(field for field in FIELDS if field.choices and not field.main),
]
_HIDDEN = "(set)"  # a seed or a ghost, which the server does not tell
_WIDTH = 52


class SettingsForm(Layer):
    typing = True

    def __init__(self, connection: Connection) -> None:
        super().__init__()
        self._connection = connection
        self._changes: dict[str, Any] = {}
        self._row = 0
        self._typed = self._refusal = ""
        self._sent = False

    def press(self, key: str, now_ms: int) -> bool:
        row, self._refusal = _ROWS[self._row], ""
        changes = {name: value for name, value in self._changes.items() if name != "preset"}
        if key == "escape" or (key == "enter" and not changes):
            self._finish()
        elif key == "enter":
            self._connection.send(m.Configure(changes))
            self._sent = True
        elif key in ("up", "down", "tab", "s-tab"):
            self._go_to(self._row + (1 if key in ("down", "tab") else -1))
        elif key in ("left", "right", "space"):
            self._cycle(row, -1 if key == "left" else 1)
        elif row.example:
            self._typed = edited(self._typed, key, 60)
            self._set(row, plain(self._typed) or self._before(row))
        return True

    def hear(self, message: m.FromServer) -> None:
        if isinstance(message, m.Configured) and self._sent:
            self._finish()
        elif isinstance(message, m.Error) and message.request == "configure":
            self._refusal, self._sent = plain(message.message, 200), False
            names = [row.name for row in _ROWS]
            self._go_to(names.index(message.option) if message.option in names else self._row)

    def race_starts(self, *, racing: bool) -> None:
        if racing:
            self.close()

    def _finish(self) -> None:
        self._changes, self._sent = {}, False
        self._go_to(0)
        self.close()

    def _go_to(self, row: int) -> None:
        self._row, self._typed = row % len(_ROWS), ""

    def _before(self, row: Field) -> Any:
        lobby = self._connection.state.lobby
        hidden = {"seed": lobby.fixed_seed, "ghost": lobby.settings.get("ghost")}
        return _HIDDEN if hidden.get(row.name) else lobby.settings.get(row.name, row.default)

    def _value(self, row: Field) -> Any:
        return self._changes.get(row.name, self._before(row))

    def _cycle(self, row: Field, step: int) -> None:
        choices, value = [choice for choice, _ in row.choices], self._value(row)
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
        refusal = wrap(self._refusal, _WIDTH) if self._refusal else []
        most = max(canvas.height - 7 - len(refusal), 1)
        first = min(max(self._row - most // 2, 0), max(len(_ROWS) - most, 0))
        lines: list[Text] = []
        for row in _ROWS[first : first + most]:
            value, here = self._value(row), row is _ROWS[self._row]
            words = clip(dict(row.choices).get(value, str(value)), 28)
            look = style.TRAIL if row.name in self._changes else ""
            cell = f"← {words:28} →" if here else f"  {words:28}  "
            lines.append([(style.STRONG, f"{row.label:20}"), (style.BAR if here else look, cell)])
        row = _ROWS[self._row]
        hint = f"Or type a value, such as {row.example}." if row.example else ""
        more = "↓ more" if first + most < len(_ROWS) else ""
        lines += ([(style.URGENT, line)] for line in refusal)
        lines.append([(style.FAINT, f"{hint:46}{more}")])
        lines.append([(style.FAINT, "↑ ↓ choose   ← → change   Enter apply   Esc cancel")])
        canvas.box(Area(0, 1, canvas.width, canvas.height - 2), lines, style.WALL)
