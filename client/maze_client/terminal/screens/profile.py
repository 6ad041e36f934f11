"""The form on which a racer changes its name, colour and character."""

from maze_client.net.connection import Connection
from maze_client.net.identity import keep_looks, name_to_use
from maze_client.terminal.drawing import style
from maze_client.terminal.drawing.canvas import Area, Canvas, Text
from maze_client.terminal.keys import edited
from maze_client.terminal.screens.layers import Layer
from maze_shared.names import NAME_COLUMNS, clean_name, clip
from maze_shared.protocol import messages as m
from maze_shared.protocol.looks import CHARACTERS, COLOURS


class ProfileForm(Layer):
    typing = True

    def __init__(self, connection: Connection, own: m.Player) -> None:
        super().__init__()
        self._connection, self._own = connection, own
        self._name, self._colour, self._character = own.name, own.colour or 0, own.character or 0

    def press(self, key: str, now_ms: int) -> bool:
        if key == "enter":
            self._apply()
        if key in ("enter", "escape"):
            self.close()
        elif key in ("left", "right"):
            self._colour = (self._colour + (1 if key == "right" else -1)) % len(COLOURS)
        elif key in ("up", "down"):
            self._character = (self._character + (1 if key == "down" else -1)) % len(CHARACTERS)
        else:
            self._name = clip(edited(self._name, key, 64), NAME_COLUMNS)
        return True

    def race_starts(self, *, racing: bool) -> None:
        self.close()

    def _apply(self) -> None:
        name = clean_name(self._name, "")
        changed = name_to_use(name) if name and name != self._own.name else None
        keep_looks(self._colour, self._character)
        self._connection.change_profile(m.Profile(changed, self._colour, self._character))

    def draw(self, canvas: Canvas, now_ms: int) -> None:
        look = style.racer(self._colour)
        lines: list[Text] = [
            [(style.STRONG, "Name       "), (look, clean_name(self._name, "")), (style.BAR, " ")],
            [(style.STRONG, "Colour     "), (look, f"{COLOURS[self._colour]:10}"), ("", "← →")],
            [(style.STRONG, "Character  "), ("", f"{CHARACTERS[self._character]:10}↑ ↓")],
            [],
            [(style.FAINT, "Browsers draw you as that character.")],
            [(style.FAINT, "Type a name   Enter apply   Esc cancel")],
        ]
        canvas.box(Area(0, 1, canvas.width, canvas.height - 2), lines, style.WALL)
