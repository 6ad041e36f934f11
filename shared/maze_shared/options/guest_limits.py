"""The settings that a guest may ask of someone else's server."""

import re
from collections.abc import Mapping
from typing import Any

from maze_shared.errors import BadInput
from maze_shared.mazes.built_in import BUILT_IN
from maze_shared.options.race_options import (
    FILE_READING,
    OPTIONS,
    RaceOptions,
    flag,
    is_off,
    parse_options,
)
from maze_shared.options.room_options import MAX_MATCH, ROOM_SETTINGS
from maze_shared.protocol.codec import with_integers
from maze_shared.protocol.links import REPLAY_ID

MAX_GUEST_SIDE = 201
MAX_GUEST_BOTS = 8
MAX_GUEST_GEMS = 8
MAX_GUEST_SECONDS = {"countdown": 60, "grace": 600, "time_limit": 3600}

_TYPES = {
    name: option.wire for name, option in OPTIONS.items() if name not in FILE_READING
} | ROOM_SETTINGS


def _wire_type(name: str, value: object) -> type:
    return str if (name, value) == ("gems", "all") or is_off(name, value) else _TYPES[name]


def split_settings(settings: object) -> tuple[dict[str, Any], dict[str, Any]]:
    """Settings from the wire, as those of the race and those of the room. Nil ones are kept.

    No message repeats what was sent, and nothing that passes names a file or a command.
    """
    if not isinstance(settings, dict):
        raise BadInput("`settings` must be a map")
    race, room = {}, {}
    for name, sent in settings.items():
        value = with_integers(sent, 0)
        if name not in _TYPES and value is None:
            continue
        if name not in _TYPES:
            raise BadInput(f"a room's settings can only be {', '.join(_TYPES)}")
        wire = _wire_type(name, value)
        if value is not None and type(value) is not wire and (type(value), wire) != (int, float):
            raise BadInput(f"the setting {name} must be of type {wire.__name__}")
        if name in ROOM_SETTINGS:
            room[name] = value
        else:
            race[name] = value
    if race.get("maze") and race["maze"] not in BUILT_IN:
        raise BadInput(f"--maze in a guest's room can only be {', '.join(BUILT_IN)}, not a file")
    if race.get("ghost") and not re.fullmatch(REPLAY_ID, race["ghost"]):
        raise BadInput("--ghost on a server is the id of one of its replays, not a file")
    if not 0 <= (room.get("match") or 0) <= MAX_MATCH:
        raise BadInput(f"--match takes a whole number from 0 to {MAX_MATCH}")
    return race, room


def without_nils(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value is not None}


def guest_options(settings: object) -> RaceOptions:
    """The race options among a guest's settings, if they are within the limits."""
    race = without_nils(split_settings(settings)[0])
    given = {name: value for name, value in race.items() if not is_off(name, value)}
    return within_limits(parse_options(given))


def within_limits(options: RaceOptions) -> RaceOptions:
    if max(options.size) > MAX_GUEST_SIDE:
        raise BadInput(f"--size in a guest's room is at most {MAX_GUEST_SIDE}x{MAX_GUEST_SIDE}")
    if len(options.bots) > MAX_GUEST_BOTS:
        raise BadInput(f"--bots in a guest's room are at most {MAX_GUEST_BOTS}")
    if isinstance(options.gems, int) and options.gems > MAX_GUEST_GEMS:
        raise BadInput(f"--gems in a guest's room are at most {MAX_GUEST_GEMS}")
    for name, most in MAX_GUEST_SECONDS.items():
        if getattr(options, name) > most:
            raise BadInput(f"{flag(name)} in a guest's room is at most {most} seconds")
    return options


def guest_settings(typed: Mapping[str, object]) -> dict[str, object]:
    """Options from a command line, as `hello.settings`."""
    options = parse_options(typed)
    settings = {
        name: value if OPTIONS[name].wire is str else getattr(options, name)
        for name, value in typed.items()
    }
    guest_options(settings)
    return settings
