"""Chat between races: the last few lines, and the one being typed."""

from maze_client.core.state import State
from maze_client.net.connection import Connection
from maze_client.terminal.drawing import style
from maze_client.terminal.drawing.canvas import Area, Canvas, Text
from maze_client.terminal.drawing.looks import Looks
from maze_client.terminal.keys import ARROWS, edited
from maze_client.terminal.screens.layers import Layer
from maze_shared.names import columns, plain, wrap
from maze_shared.options.form import PHRASES
from maze_shared.protocol import messages as m
from maze_shared.protocol.limits import MAX_SAID_CHARACTERS

_MOST_SAID = 6
_PHRASE_KEYS = {f"f{number}": phrase for number, phrase in enumerate(PHRASES, 1)}


class ChatInput(Layer):
    """It stays open after a line, and keeps what was typed and not said for the next time."""

    typing = True

    def __init__(self, connection: Connection) -> None:
        super().__init__()
        self._connection = connection
        self._state = connection.state
        self._text = ""
        self._sent = ""
        self._refusal = ""

    def press(self, key: str, now_ms: int) -> bool:
        self._refusal = ""
        # Letters stay text even when a race starts in the middle of a word. An arrow means racing.
        if self._state.me and key.removeprefix("s-") in ARROWS:
            return False
        if key == "escape" or (key == "enter" and not self._text.strip()):
            self.close()
        elif key in _PHRASE_KEYS:
            self._connection.send(m.Say(_PHRASE_KEYS[key]))
            self._sent = ""
        elif key != "enter":
            self._text = edited(self._text, key, MAX_SAID_CHARACTERS)
        elif self._connection.online:
            self._connection.send(m.Say(self._text))
            self._sent = self._text
            self._text = ""
        return True

    def hear(self, message: m.FromServer) -> None:
        if isinstance(message, m.Error) and message.request == "say":
            self._refusal = plain(message.message, 60)
            self._text = f"{self._sent} {self._text}".strip()
            self._sent = ""

    def race_starts(self, *, racing: bool) -> None:
        if not self._text:
            self.close()

    def draw(self, canvas: Canvas, now_ms: int) -> None:
        text = plain(self._text)
        hint = self._refusal
        if self._text.endswith(" "):
            text += " "
        if self._state.racing:
            hint = "The race is on: press Esc"
        elif not (text or hint):
            hint = "  ".join(f"{key.upper()} {phrase}" for key, phrase in _PHRASE_KEYS.items())
            hint += "  Esc"
        while text and columns(text) > canvas.width - len(hint) - 10:
            text = text[1:]
        line = [
            (style.STRONG, " Say: "),
            ("", text),
            (style.CHOSEN, " "),
            (style.FAINT, f"  {hint}"),
        ]
        canvas.write(0, canvas.height - 1, [*line, ("", " " * canvas.width)])


def draw_chat(canvas: Canvas, area: Area, state: State) -> Area:
    """Draw the last few lines at the bottom of an area, and return the rest of it."""
    lines: list[Text] = []
    for said in list(state.chat)[-_MOST_SAID:]:
        colour = Looks(state).colour(said.id)
        name = f"{said.name} (watching): " if said.id is None else f"{said.name}: "
        first, *rest = wrap(said.text, area.width, columns(name))
        lines += [[(colour, name), ("", first)], *([("", line)] for line in rest)]
    most = min(len(lines), max(area.height // 3, 0))
    lines = lines[len(lines) - most :]
    rest_of_area = area._replace(height=area.height - len(lines))
    canvas.lines(area._replace(y=area.y + rest_of_area.height), lines)
    return rest_of_area
