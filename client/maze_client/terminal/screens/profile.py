"""The form for a racer's name and looks, and the link that carries it to another device."""

from functools import partial

from maze_client.net.connection import Connection
from maze_client.net.memory import Memory
from maze_client.terminal.drawing import status_lines, style
from maze_client.terminal.drawing.canvas import Area, Canvas, Text, wrapped
from maze_client.terminal.drawing.invitation import draw_qr
from maze_client.terminal.keys import edited
from maze_client.terminal.screens.layers import Layer
from maze_shared.names import NAME_COLUMNS, clean_name, clip, wrap
from maze_shared.protocol import messages as m
from maze_shared.protocol.looks import CHARACTERS, COLOURS

_LONGEST_NAME = 64  # characters, since some take no column
_WORDS_COLUMNS = 36


class ProfileForm(Layer):
    """What it applies is remembered for the next game too, unless this is a second seat."""

    typing = True

    def __init__(self, connection: Connection, memory: Memory, own: m.Player) -> None:
        super().__init__()
        self._connection = connection
        self._memory = Memory() if own.twin else memory
        self._old_name = own.name
        self._name = own.name
        self._colour = own.colour or 0
        self._character = own.character or 0

    def press(self, key: str, now_ms: int) -> bool:
        if key == "enter":
            self._apply()
        if key in ("enter", "escape"):
            self.close()
        elif key in ("left", "right"):
            self._change_colour(1 if key == "right" else -1)
        elif key in ("up", "down"):
            self._character = (self._character + (1 if key == "down" else -1)) % len(CHARACTERS)
        else:
            self._name = clip(edited(self._name, key, _LONGEST_NAME), NAME_COLUMNS)
        return True

    def _change_colour(self, by: int) -> None:
        self._colour = (self._colour + by) % len(COLOURS)

    def _apply(self) -> None:
        name = clean_name(self._name, "")
        changed = name if name and name != self._old_name else None
        self._memory.keep_name(changed)
        self._memory.keep_looks(self._colour, self._character)
        self._connection.change_profile(m.Profile(changed, self._colour, self._character))

    def draw(self, canvas: Canvas, now_ms: int) -> None:
        name = style.RACERS[self._colour], clean_name(self._name, "")
        swatches = [
            (look, "@ " if colour == self._colour else "  ")
            for colour, look in enumerate(style.SOLID_RACERS)
        ]
        lines: list[Text] = [
            [(style.STRONG, "Name       "), name, (style.CHOSEN, " ")],
            [(style.STRONG, "Colour     "), ("", f"{COLOURS[self._colour]:10}← →")],
            [("", " " * 11), *swatches],
            [(style.STRONG, "Character  "), ("", f"{CHARACTERS[self._character]:10}↑ ↓")],
            [],
            [(style.FAINT, "Browsers draw you as that character.")],
            [(style.FAINT, "Type a name   Enter apply   Esc cancel")],
        ]
        inside = canvas.box(canvas.body, lines, title="You")
        canvas.on_click(canvas.whole, "escape")
        canvas.on_click(inside.inset(-3, -1), lambda: None)
        for colour in range(len(COLOURS)):
            swatch = Area(inside.x + 11 + 2 * colour, inside.y + 2, 2, 1)
            canvas.on_click(swatch, partial(self._change_colour, colour - self._colour))
        canvas.on_click(inside.below(3)._replace(height=1), "down")
        canvas.on_click(Area(inside.x + 14, inside.bottom - 1, 11, 1), "enter")
        canvas.on_click(Area(inside.x + 28, inside.bottom - 1, 10, 1), "escape")


def draw_own_player(name: str, link: str | None, secret: str, canvas: Canvas, now_ms: int) -> None:
    """The secret, and a link and a QR code that carry this player to a phone."""
    whole = area = canvas.body.middle(100, 24).inset(1)
    words = "On another computer, give maze-client --player with:"
    if link:
        own_link = f"{link}#player={secret}"
        foot = wrap(own_link, canvas.width)
        whole = whole._replace(height=whole.height - len(foot))
        for y, line in enumerate(foot, whole.bottom):
            canvas.centre(canvas.whole, y, [(style.STRONG, line)])
        area = draw_qr(canvas, whole, own_link, spare=_WORDS_COLUMNS)
        how = "Open the link below" if area == whole else "Scan this"
        words = f"{how} to race as you on a phone. {words}"
    lines = wrapped("", words, _WORDS_COLUMNS)
    lines += [[], [(style.STRONG, secret)], []]
    lines.append([(style.URGENT, "Anyone who sees this can be you.")])
    canvas.lines(area.middle(area.width, len(lines)), lines)
    status_lines.status_bar(canvas, ["Your player", name])
    status_lines.notice(canvas, "Any key goes back.", style.FAINT)
