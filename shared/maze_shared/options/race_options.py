"""The race options, defined once for every command and for a guest's settings."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from maze_shared.bots.strategies import STRATEGIES
from maze_shared.errors import BadInput
from maze_shared.mazes.files.format_names import FORMAT_NAMES
from maze_shared.mazes.generators import GENERATORS
from maze_shared.mazes.grid import Point
from maze_shared.mazes.limits import MAX_SIDE
from maze_shared.options import values as read
from maze_shared.options.daily import DAILY
from maze_shared.protocol.limits import MAX_FOG, MAX_SPEED
from maze_shared.rules.race import Rules

BEST = "best"  # as a ghost: one's own best run on whichever course the other options give
LATEST_BEST = "latest best"  # likewise, on the course last finished, which it sets as a replay does
OFF = ""  # in settings, as a seed or a ghost: none, whatever the room was opened with
SIZES = ("15x11", "21x15", "39x21", "61x31", "101x51", "201x101")  # those that are offered


@dataclass(frozen=True)
class RaceOptions:
    size: Point = (39, 21)
    algorithm: str = "prim"
    loops: float = 0
    seed: int | None = None
    maze: str | None = None
    wall: str | None = None
    format: str | None = None
    start: Point | str | None = None
    goal: Point | str | None = None
    micromouse: bool = False
    gems: int | str = 0
    speed: int = 20
    fog: int = 0
    countdown: float = 3
    grace: float = 30
    time_limit: float = 600
    bots: tuple[read.HouseBot, ...] = ()
    daily: bool = False
    ghost: str | None = None  # a replay's id or file, BEST or LATEST_BEST
    given: frozenset[str] = field(default=frozenset(), compare=False)  # those that someone chose

    def by_name(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in OPTIONS}

    @property
    def replayed(self) -> str | None:
        """The replay that sets the course, if one does."""
        return None if self.ghost == BEST else self.ghost

    @property
    def ghost_is_own_best(self) -> bool:
        return self.ghost in (BEST, LATEST_BEST)

    @property
    def rules(self) -> Rules:
        return Rules(self.speed, self.fog, round(self.grace * 1000), round(self.time_limit * 1000))


FILE_READING = ("wall", "format")  # how a maze file is read, which is not for guests


class Option(NamedTuple):
    metavar: str
    parse: Callable[[str], Any]
    wire: type  # the type that carries it in a guest's settings
    help: str


OPTIONS = {
    "size": Option("WxH", read.size, str, "Tiles across and down. [39x21]"),
    "algorithm": Option("NAME", read.algorithm, str, f"One of {', '.join(GENERATORS)}. [prim]"),
    "loops": Option("F", read.number(0, 1), float, "Share of dead ends to open, 0 to 1. [0]"),
    "seed": Option("N", read.whole(0, 2**63 - 1), int, "Make this maze every time. [a new one]"),
    "maze": Option("FILE", read.some_text, str, "A maze file, or 'classic'."),
    "wall": Option("CHARS", read.some_text, str, "The glyphs that are walls in that file."),
    "format": Option(
        "NAME", read.file_format, str, f"That file's format: {', '.join(FORMAT_NAMES)}."
    ),
    "start": Option("WHERE", read.end, str, "X,Y, centre, random or farthest."),
    "goal": Option("WHERE", read.end, str, "As --start. [farthest apart, or the file's marks]"),
    "micromouse": Option(
        "", lambda text: text == "True", bool, "A contest's maze, or its ends in a file."
    ),
    "gems": Option("N", read.gems, int, "Gems to collect before the goal counts, or 'all'. [0]"),
    "speed": Option("N", read.whole(1, MAX_SPEED), int, "Most steps a second. [20]"),
    "fog": Option("R", read.whole(0, MAX_FOG), int, "Racers see R tiles around them. [0: no fog]"),
    "countdown": Option("S", read.number(0, 3600), float, "Seconds before the start. [3]"),
    "grace": Option("S", read.number(0, 86400), float, "Seconds to finish after the win. [30]"),
    "time_limit": Option("S", read.number(0.001, 86400), float, "Seconds a race may last. [600]"),
    "bots": Option(
        "NAME[@SPEED],...", read.house_bots, str, f"House bots: {', '.join(STRATEGIES)}."
    ),
    "daily": Option(
        "", lambda text: text == "True", bool, "Today's course, the same for everyone."
    ),
    "ghost": Option(
        "ID|FILE|best", read.some_text, str, "Race a replay's best run, or your own best."
    ),
}

_CLASHES = {
    "maze": ("size", "algorithm", "loops"),
    "micromouse": ("size", "start", "goal"),
}


COURSE = (
    "size",
    "algorithm",
    "loops",
    "seed",
    "maze",
    "start",
    "goal",
    "micromouse",
    "gems",
    "speed",
    "fog",
)


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def parse_options(given: Mapping[str, object]) -> RaceOptions:
    """Race options from their values as typed, or as sent."""
    values = {}
    for name, value in given.items():
        try:
            values[name] = OPTIONS[name].parse(str(value))
        except ValueError as wanted:
            raise BadInput(f"{flag(name)} takes {wanted}") from None
    _check_clashes(values)
    for name in FILE_READING:
        if name in values and "maze" not in values:
            raise BadInput(f"{flag(name)} says how to read a maze file: give the file too")
    return _chosen(values)


def _chosen(values: Mapping[str, Any]) -> RaceOptions:
    return RaceOptions(
        **{**values, **(DAILY if values.get("daily") else {})}, given=frozenset(values)
    )


def on_latest_course(options: RaceOptions) -> RaceOptions:
    """With LATEST_BEST in place of whatever they say of the course."""
    kept = options.given - {*COURSE, *FILE_READING}
    return _chosen({name: getattr(options, name) for name in kept} | {"ghost": LATEST_BEST})


def is_off(name: str, value: object) -> bool:
    return name in ("seed", "ghost") and value == OFF


def changed_options(
    present: RaceOptions, opened: RaceOptions, changes: Mapping[str, object]
) -> RaceOptions:
    """Apply changes, each dropping what it clashes with. None restores the value in `opened`."""
    off = {name for name, value in changes.items() if is_off(name, value)}
    changes = {name: value for name, value in changes.items() if name not in off}
    new = parse_options({name: value for name, value in changes.items() if value is not None})
    values = {name: getattr(new if name in new.given else opened, name) for name in changes}
    chosen = {name: values[name] for name in new.given | (opened.given & values.keys())}
    _check_clashes(chosen)
    kept = {name: getattr(present, name) for name in present.given - values.keys() - off}
    dropped = {other for pair in _clashes(kept | chosen) for other in pair} - chosen.keys()
    if chosen.get("maze") or chosen.get("micromouse"):  # a file goes with it only if both are given
        dropped |= {"maze", "micromouse"}
    return _chosen({name: value for name, value in kept.items() if name not in dropped} | chosen)


def _clashes(values: Mapping[str, object]) -> list[tuple[str, str]]:
    pairs = ((name, other) for name, others in _CLASHES.items() for other in others)
    found = [(name, other) for name, other in pairs if values.get(name) and values.get(other)]
    # These two fix the whole course, so even a 0 clashes with them.
    fixing = ["daily"] if values.get("daily") else []
    if values.get("ghost") not in (None, BEST):
        fixing.append("ghost")
    present = [name for name in COURSE if values.get(name, False) is not False] + fixing
    return found + [(name, other) for name in fixing for other in present if other != name]


def _check_clashes(values: Mapping[str, object]) -> None:
    for name, other in _clashes(values):
        raise BadInput(f"{flag(name)} and {flag(other)} do not go together: drop one")


def size_above(width: int, height: int) -> str:
    """The next size up: one of those that are offered, or past them half as large again."""
    larger = (size for size in SIZES if math.prod(read.size(size)) > width * height)
    return next(larger, f"{min(width * 3 // 2, MAX_SIDE)}x{min(height * 3 // 2, MAX_SIDE)}")
