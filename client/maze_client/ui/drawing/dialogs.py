"""The boxes shown over a race: the countdown, the winner and the help."""

from maze_client import formatting
from maze_client.ui.drawing import style
from maze_client.ui.drawing.canvas import Area, Canvas, Text

_DIGITS = (
    "█▀█ ▀█  ▀▀█ ▀▀█ █ █ █▀▀ █▀▀ ▀▀█ █▀█ █▀█ ",
    "█ █  █  █▀▀  ▀█ ▀▀█ ▀▀█ █▀█   █ █▀█ ▀▀█ ",
    "▀▀▀ ▀▀▀ ▀▀▀ ▀▀▀   ▀ ▀▀▀ ▀▀▀   ▀ ▀▀▀ ▀▀▀ ",
)
_RACER_KEYS = (
    ("with Shift", "run to the next junction"),
    ("r", "make running the default, or not"),
    ("Space", "stop, and forget keys typed ahead"),
    ("u", "undo a step"),
    ("Enter, Backspace", "ready, not ready"),
)
_WATCHER_KEYS = (("Tab, Shift-Tab", "follow a racer"), ("Esc", "see the whole maze"))
_HOST_KEYS = (("g", "start the race now"), ("Tab, then x twice", "choose a racer, and kick"))


def countdown(canvas: Canvas, area: Area, seconds: int) -> None:
    lines: list[Text] = [[(style.STRONG, str(seconds))]]
    if canvas.capabilities.half_blocks and area.height >= 9:
        rows = ("".join(row[4 * int(d) :][:4] for d in str(seconds)) for row in _DIGITS)
        lines = [[(style.TRAIL, row[:-1])] for row in rows]
    if area.height >= 5:
        canvas.box(area, lines, style.TRAIL)


def winner(canvas: Canvas, area: Area, names: list[str], time_ms: int) -> None:
    line = [
        (style.STRONG, formatting.who_wins(names)),
        ("", f" in {formatting.race_time(time_ms)} s"),
    ]
    canvas.box(area, [line], style.TRAIL)


def help(canvas: Canvas, step_keys: str, quit_key: str, *, racer: bool, host: bool) -> None:
    steps = f"arrows, {step_keys}, hjkl", "step one tile"
    keys = [steps, *_RACER_KEYS] if racer else [*_WATCHER_KEYS]
    if host:
        keys += _HOST_KEYS
    keys += ("p", "replay the last race"), (f"{quit_key}, Ctrl-C", "quit")
    aim: Text = [("", "The first to the "), (style.GOAL, "*"), ("", " wins.")]
    if racer:
        aim = [("", "You are "), (style.YOU, "@"), ("", ". "), *aim]
    lines = [[(style.STRONG, f"{key:20}"), ("", does)] for key, does in keys]
    closing = [(style.FAINT, "Any key closes this.")]
    canvas.box(Area(0, 0, canvas.width, canvas.height), [aim, [], *lines, [], closing], style.WALL)
