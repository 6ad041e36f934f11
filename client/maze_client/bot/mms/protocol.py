"""The lines of the mms simulator's protocol, read as its own source reads them."""

import re
from typing import NamedTuple

from maze_shared.bots.view import Mark
from maze_shared.mazes.grid import HEADINGS, NOWHERE, Grid

# Sides and turns are in eighths of a turn, clockwise.
SIDES = {
    "wallFront": 0,
    "wallFrontRight": 1,
    "wallRight": 2,
    "wallBackRight": 3,
    "wallBack": 4,
    "wallBackLeft": 5,
    "wallLeft": 6,
    "wallFrontLeft": 7,
}
TURNS = {
    "turnRight45": 1,
    "turnRight": 2,
    "turnRight90": 2,
    "turnLeft": 6,
    "turnLeft90": 6,
    "turnLeft45": 7,
}
HALF_STEPS = {"moveForward": 2, "moveForwardHalf": 1}
_STATS = re.compile(r"score|(total|best-run|current-run)-(distance|turns|effective-distance)")
_PLAIN = {*TURNS, "mazeWidth", "mazeHeight", "wasReset", "ackReset"}
_DRAWING = re.compile(
    r"(set|clear|clearAll)(Wall|Color|Text)\b(?: +(\d{1,9}) +(\d{1,9})(?: (.*))?)?"
)
_COLOURS = {
    "k": "black",
    "b": "blue",
    "a": "grey",
    "c": "cyan",
    "g": "green",
    "o": "orange",
    "r": "red",
    "w": "white",
    "y": "yellow",
    "v": "magenta",
}
_LONGEST_TEXT = 20


class UnknownCommand(Exception):
    """A line that mms passes over, with no reply."""


class Command(NamedTuple):
    """A line that has a reply."""

    name: str
    number: int = 1
    stat: str = ""


def parse_command(line: str) -> Command:
    match line.split():
        case [name] if name in _PLAIN or name in SIDES or name in HALF_STEPS:
            return Command(name)
        case [name, number] if name in SIDES or name in HALF_STEPS:
            return Command(name, int(number) if re.fullmatch(r"[-+]?[0-9]{1,9}", number) else 0)
        case ["getStat", stat] if _STATS.fullmatch(stat):
            return Command("getStat", stat=stat)
    raise UnknownCommand


class Drawing:
    """What a mouse has drawn on its maze."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._layers: dict[str, dict[int, str]] = {"Wall": {}, "Color": {}, "Text": {}}

    def obey(self, line: str) -> bool:
        """Return whether the line was a drawing command."""
        if not (found := _DRAWING.match(line.strip())):
            return False
        action, kind, x, y, value = found.groups("")
        grid = self._grid
        layer = self._layers[kind]
        # A cell is two tiles, and mms counts its rows from the bottom.
        tile = grid.tile_at(2 * int(x) + 1, grid.height - 2 - 2 * int(y)) if x else NOWHERE
        if kind == "Wall" and tile != NOWHERE:
            heading = value.strip().upper()
            tile = grid.beside(tile, heading) if heading in HEADINGS else NOWHERE
        if action == "clearAll":
            layer.clear()
        elif action == "clear":
            layer.pop(tile, None)
        elif tile != NOWHERE:
            layer[tile] = value[:_LONGEST_TEXT]
        return True

    def marks(self) -> dict[int, Mark]:
        colours = self._layers["Color"]
        texts = self._layers["Text"]
        marks: dict[int, Mark] = dict.fromkeys(self._layers["Wall"], ("red", None))
        for tile in colours.keys() | texts.keys():
            marks[tile] = _COLOURS.get(colours.get(tile, "").strip().lower()), texts.get(tile)
        return marks


def fact(name: str, grid: Grid) -> str:
    """The reply to a question whose answer never changes."""
    facts = {"mazeWidth": grid.width // 2, "mazeHeight": grid.height // 2, "wasReset": "false"}
    return str(facts[name])
