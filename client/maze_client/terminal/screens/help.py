"""The box that lists the keys."""

from maze_client.core.state import State
from maze_client.terminal.drawing import standings, style
from maze_client.terminal.drawing.canvas import Area, Canvas, Text
from maze_client.terminal.keys import typed_as

_RACER_KEYS = (
    ("with Shift", "run to the next junction"),
    ("r", "make running the default, or not"),
    ("Space", "stop, and forget keys typed ahead"),
    ("u", "undo a step"),
    ("Enter, Backspace", "ready, not ready"),
    ("Tab, then l", "once home: follow, and give a lantern"),
    ("m, w", "name and colour; more time in a party"),
)
_WATCHER_KEYS = (
    ("Tab, Shift-Tab", "follow a racer"),
    ("Esc", "follow nobody"),
    ("j", "join the race"),
)
_HOST_KEYS = (
    ("g, e twice", "start the race now, or end it"),
    ("o", "options: the next race, hold, lock"),
    ("Tab, then a or x x", "choose someone, and assist or kick"),
)


def draw_help(canvas: Canvas, state: State, layout: str) -> None:
    racer = state.id is not None
    steps = f"arrows, {typed_as('WASD', layout)}, hjkl", "step one tile"
    keys = [
        *((steps, *_RACER_KEYS) if racer else _WATCHER_KEYS),
        (typed_as("z", layout), "see the whole maze, or come back"),
        *(_HOST_KEYS if state.is_host else ()),
        ("t, 1 to 4", "talk between races, and react"),
        ("i, p", "invite, and replay the last race"),
        ("b, y, c", "tables, your player, copy a result"),
        (f"{typed_as('q', layout)}, Ctrl-C", "quit"),
    ]
    you: Text = (
        [("", "You are "), (standings.colour(state, state.id or -1), "@"), ("", ". ")]
        if racer
        else []
    )
    aim: Text = [("", "The first to the "), (style.GOAL, "*"), ("", " wins.")]
    if state.lobby.settings.get("gems"):
        aim = [("", "Get every "), (style.GEM, "◆"), ("", ", then the "), (style.GOAL, "*")]
    if state.lobby.settings.get("mode", "race") != "race":
        aim = [("", "Take the most "), (style.GEM, "◆"), ("", ". A ◇ is about to be one.")]
    lines = [[(style.STRONG, f"{key:20}"), ("", does)] for key, does in keys]
    closing = [(style.FAINT, "Any key closes this.")]
    whole = Area(0, 0, canvas.width, canvas.height)
    canvas.box(whole, [[*you, *aim], [], *lines, [], closing], style.WALL)
