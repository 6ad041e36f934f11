"""The form on which a host chooses a room's settings, the same in the terminal and the browser."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from maze_shared.mazes.ends import PLACES
from maze_shared.options.race_options import BEST, COURSE, OFF, OPTIONS, SIZES
from maze_shared.options.room_options import ROOM_SETTINGS


class Field(NamedTuple):
    name: str
    label: str
    default: object
    choices: dict[Any, str]  # values to offer, each with its words
    typed: str = ""  # if any other value may be typed, an example of one
    main: bool = False  # shown before the rest


def _seconds(*values: int) -> dict[Any, str]:
    return {value: f"{value} s" for value in values}


_ENDS = {place: place.capitalize() for place in reversed(PLACES)}

FIELDS = (
    Field(
        "size",
        "Size",
        "39x21",
        {size: size.replace("x", " × ") for size in SIZES},
        "45x25",
        main=True,
    ),
    Field(
        "algorithm",
        "Generator",
        "prim",
        {
            "prim": "Prim: short dead ends",
            "backtracker": "Backtracker: long corridors",
            "kruskal": "Kruskal: an even texture",
            "wilson": "Wilson: anything goes",
        },
        main=True,
    ),
    Field(
        "loops", "Loops", 0, {0: "None", 0.2: "A few", 0.5: "Many", 1: "No dead ends"}, "0.3", True
    ),
    Field("fog", "Fog", 0, {0: "Off"} | {n: f"See {n} tiles" for n in (2, 3, 5, 8)}, "4", True),
    Field("gems", "Gems", 0, {0: "None"} | {n: f"{n} gems" for n in (3, 5, 8)}, "4", True),
    Field("speed", "Pace", 20, {n: f"{n} steps a second" for n in (5, 10, 20, 40)}, "15", True),
    Field(
        "bots",
        "House bots",
        "",
        {
            "": "None",
            "dfs@4": "One that wanders",
            "floodfill@4": "One that knows the way",
            "floodfill@8": "One that is quick too",
            "dfs@6,floodfill@4,astar@6": "Three",
        },
        "dfs,astar@8",
        main=True,
    ),
    Field(
        "match", "Match", 0, {0: "Single races"} | {n: f"{n} races" for n in (3, 5, 7)}, "10", True
    ),
    Field("countdown", "Countdown", 3, _seconds(1, 3, 5, 10), "7"),
    Field("grace", "Time after the win", 30, _seconds(5, 15, 30, 60), "20"),
    Field("time_limit", "Time limit", 600, _seconds(60, 180, 600, 1800), "120"),
    Field("start", "Start", "farthest", _ENDS, "1,1"),
    Field("goal", "Goal", "farthest", _ENDS, "9,9"),
    Field("daily", "Daily maze", False, {False: "No", True: "Today's"}),
    Field("ghost", "Ghost", OFF, {OFF: "None", "best": "My best here"}, "a replay's id"),
    Field("seed", "Seed", OFF, {OFF: "New each race"}, "7"),
    Field("maze", "Built-in maze", None, {None: "No", "classic": "Classic"}),
    Field("micromouse", "Micromouse", False, {False: "No", True: "16 × 16 cells"}),
)

# These act at once.
SWITCHES = {
    "hold": "Hold the start",
    "locked": "Lock the room",
    "chat": "Chat",
    "listed": "List the room",
}

_PLAIN = {"size": "39x21", "algorithm": "prim", "loops": 0, "fog": 0, "gems": 0}
PRESETS = {
    "Classic": _PLAIN,
    "Sprint": _PLAIN | {"size": "21x15", "algorithm": "kruskal"},
    "Fog race": _PLAIN | {"algorithm": "kruskal", "loops": 0.5, "fog": 3},
    "Gem hunt": _PLAIN | {"algorithm": "kruskal", "loops": 0.5, "gems": 5},
    "Marathon": _PLAIN | {"size": "101x51", "algorithm": "wilson", "loops": 0.2},
}


def is_numeric(field: Field) -> bool:
    return field.name in ROOM_SETTINGS or OPTIONS[field.name].wire is not str


def with_course_shown(before: Mapping[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """The daily course goes with `daily`, so changes that drop it carry what the form showed."""
    drops_daily = before["daily"] and changes.keys() & {"daily", *COURSE}
    if not drops_daily or changes.get("ghost", OFF) not in (OFF, BEST):
        return changes
    shown = ["fog", "gems", "speed"]
    if not changes.get("maze"):
        shown += ["algorithm", "loops"] + ([] if changes.get("micromouse") else ["size"])
    return {name: before[name] for name in shown} | changes


PHRASES = ("Good race!", "One more?", "So close!", "Wait for me")  # for chat, at one tap
