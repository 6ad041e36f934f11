"""The boxes shown over a race: the countdown, the winner and the help."""

from maze_client import formatting
from maze_client.ui.drawing import style
from maze_client.ui.drawing.canvas import Area, Canvas, Text, width_of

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
_HOST_KEYS = (
    ("g", "start the race now"),
    ("e twice", "end the race now"),
    ("o", "options: the next race, hold, lock"),
    ("Tab, then x twice", "choose a racer, and kick"),
)
_SPARKS = "*  ·  +  .  "


def seconds(canvas: Canvas, panel: Area | None, left_ms: int, whole_ms: int, look: str) -> None:
    """The seconds before the start or the end, clear of the maze: beside it, or as a bar below."""
    number = str(formatting.seconds_left(left_ms))
    if panel and panel.height >= 12 and canvas.capabilities.half_blocks:
        area = panel._replace(y=panel.y + min(panel.height, 18) - 5, height=5)
        rows = ("".join(row[4 * int(digit) :][:4] for digit in number) for row in _DIGITS)
        canvas.box(area, [[(look, row[:-1])] for row in rows], look)
    elif canvas.height > 4 and not panel:
        width = max(round(canvas.width * min(left_ms / whole_ms, 1)), len(number) + 2)
        line = Area(0, canvas.height - 2, canvas.width, 1)
        canvas.write(0, line.y, [("", " " * canvas.width)])
        canvas.centre(line, line.y, [(f"{look} bold reverse", number.center(width))])


def winner(canvas: Canvas, area: Area, names: list[str], time_ms: int, frame: int) -> None:
    line = [
        (style.STRONG, formatting.who_wins(names)),
        ("", f" in {formatting.race_time(time_ms)} s"),
    ]
    width, lines = width_of(line), [line]
    if area.height >= 7:
        sparks = (_SPARKS * (width // len(_SPARKS) + 2))[frame % len(_SPARKS) :][:width]
        lines = [[(style.GOAL, sparks)], line, [(style.ROUTE, sparks[::-1])]]
    canvas.box(area, lines, style.TRAIL)


def help(
    canvas: Canvas, step_keys: str, quit_key: str, *, racer: bool, host: bool, gems: bool
) -> None:
    steps = f"arrows, {step_keys}, hjkl", "step one tile"
    keys = [steps, *_RACER_KEYS] if racer else [*_WATCHER_KEYS]
    if host:
        keys += _HOST_KEYS
    keys += ("t", "talk, between races"), ("i", "invite: the link and its QR code")
    keys.append(("b, y", "the leaderboard, and your own player"))
    keys += ("p", "replay the last race"), (f"{quit_key}, Ctrl-C", "quit")
    aim: Text = [("", "The first to the "), (style.GOAL, "*"), ("", " wins.")]
    if gems:
        aim = [
            ("", "Get every "),
            (style.GEM, "◆"),
            ("", ", then the "),
            (style.GOAL, "*"),
            ("", "."),
        ]
    if racer:
        aim = [("", "You are "), (style.YOU, "@"), ("", ". "), *aim]
    lines = [[(style.STRONG, f"{key:20}"), ("", does)] for key, does in keys]
    closing = [(style.FAINT, "Any key closes this.")]
    canvas.box(Area(0, 0, canvas.width, canvas.height), [aim, [], *lines, [], closing], style.WALL)
