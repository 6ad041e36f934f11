"""Chat between races: the last few lines, and the one being typed."""

from maze_client.core.session import Session
from maze_client.core.state import State
from maze_client.ui.drawing import standings, style
from maze_client.ui.drawing.canvas import Area, Canvas, Text
from maze_client.ui.keys import edited
from maze_shared.names import columns, wrap
from maze_shared.options.form import PHRASES
from maze_shared.protocol.limits import MAX_SAID_CHARACTERS

_MOST_LINES = 4


class ChatBox:
    def __init__(self, state: State, session: Session) -> None:
        self.text: str | None = None  # what has been typed, while it is open
        self._state, self._session = state, session

    @property
    def available(self) -> bool:
        return bool(self._state.settings.get("chat")) and not self._state.racing

    def press(self, key: str) -> None:
        text = self.text or ""
        phrases = {f"f{number}": phrase for number, phrase in enumerate(PHRASES, 1)}
        if key == "enter" or key in phrases:
            if line := phrases.get(key, text.strip()):
                self._session.say(line)
            self.text = None
        else:
            self.text = None if key == "escape" else edited(text, key, MAX_SAID_CHARACTERS)

    def draw_lines(self, canvas: Canvas, area: Area) -> Area:
        """Draw at the bottom of an area, and return the rest of it."""
        lines: list[Text] = []
        for said in list(self._state.chat)[-_MOST_LINES:]:
            colour = style.FAINT if said.id is None else standings.colour(self._state, said.id)
            name = f"{said.name} (watching): " if said.id is None else f"{said.name}: "
            first, *rest = wrap(said.text, area.width - 2, columns(name))
            lines += [[(colour, " " + name), ("", first)], *([("", " " + line)] for line in rest)]
        lines = lines[len(lines) - min(len(lines), _MOST_LINES, max(area.height // 4, 0)) :]
        rest_of_area = area._replace(height=area.height - len(lines))
        canvas.lines(area._replace(y=area.y + rest_of_area.height), lines)
        return rest_of_area

    def draw_input(self, canvas: Canvas) -> None:
        text = self.text or ""
        hint = "  The race is on: press Esc" if self._state.racing else ""
        if not text and not hint:
            hint = "".join(f"  F{number} {phrase}" for number, phrase in enumerate(PHRASES, 1))
        while text and columns(text) > canvas.width - len(hint) - 8:
            text = text[1:]
        line = [(style.STRONG, " Say: "), ("", text), (style.BAR, " "), (style.FAINT, hint)]
        canvas.write(0, canvas.height - 1, line)
