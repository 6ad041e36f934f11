"""The form on which a host chooses a room's settings, the same in the terminal and the browser."""

from typing import Any, NamedTuple

from maze_shared.modes import MODES, USUAL_MODE
from maze_shared.options.option import Option
from maze_shared.options.race_options import RaceOptions
from maze_shared.options.room_options import ROOM_OPTIONS, RoomOptions
from maze_shared.options.settings import SETTINGS, public_settings

_DEFAULTS = public_settings(RaceOptions(), RoomOptions())


class Field(NamedTuple):
    """One setting on the form."""

    name: str
    label: str
    default: Any
    choices: list[tuple[Any, str]]  # values to offer, each with its words. A switch has none
    example: str  # of any other value that may be typed
    main: bool
    hidden_by: list[str]  # the switches that leave it no use while they are on


def _field(name: str, option: Option) -> Field:
    default = _DEFAULTS.get(name, next(iter(option.choices), None))
    choices = list(option.choices.items())
    hidden_by = [
        switch for switch, row in ROOM_OPTIONS.items() if name in row.excludes + row.implies
    ]
    return Field(name, option.label, default, choices, option.example, option.main, hidden_by)


FIELDS = [
    _field(name, option)
    for name, option in SETTINGS.items()
    if option.choices or isinstance(_DEFAULTS.get(name), bool)
]

_PLAIN = {
    "mode": USUAL_MODE.name,
    "size": "39x21",
    "algorithm": "prim",
    "loops": 0,
    "fog": 0,
    "gems": 0,
}


def _with_defaults_of(mode: str) -> dict[str, Any]:
    settings = public_settings(RaceOptions.of({"mode": mode}), RoomOptions())
    return {name: settings[name] for name in _PLAIN}


PRESETS = {
    "Classic": _PLAIN,
    "Sprint": _PLAIN | {"size": "21x15", "algorithm": "kruskal"},
    "Fog race": _PLAIN | {"algorithm": "kruskal", "loops": 0.5, "fog": 3},
    "Gem hunt": _PLAIN | {"algorithm": "kruskal", "loops": 0.5, "gems": 5},
    **{
        mode.title: _with_defaults_of(name)
        for name, mode in MODES.items()
        if mode is not USUAL_MODE
    },
    "Marathon": _PLAIN | {"size": "101x51", "algorithm": "wilson", "loops": 0.2},
}

PHRASES = ("Good race!", "One more?", "So close!", "Well done!")  # for chat, at one tap
