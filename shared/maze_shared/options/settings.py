"""Settings: race and room options as they travel between a client and a server."""

import re
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from maze_shared.errors import BadInput, BadOption, CommandError
from maze_shared.modes import USUAL_MODE
from maze_shared.options.daily import DAILY
from maze_shared.options.option import flag, parsed
from maze_shared.options.race_options import OPTIONS, RaceOptions, clash, parse_options
from maze_shared.options.room_options import (
    ROOM_OPTIONS,
    RoomOptions,
    check_room_clashes,
    parse_room_options,
)
from maze_shared.options.sources import Daily, FromReplay
from maze_shared.options.values import never_sent
from maze_shared.protocol.codec import with_integers

SETTINGS = OPTIONS | ROOM_OPTIONS
_SET_BY_SOURCE: dict[type, tuple[str, ...]] = {
    Daily: tuple(DAILY),
    FromReplay: ("size", "gems", "speed", "fog"),
}


def parse_settings(
    sent: object, restore: Mapping[str, Any], *, limited: bool
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The changes to a race's options, and those to a room's. None drops an option.

    A nil setting takes its value from `restore`. No error repeats what was sent, and nothing that
    passes names a file or a command.
    """
    if not isinstance(sent, dict):
        raise BadInput("`settings` must be a map")
    race: dict[str, Any] = {}
    room: dict[str, Any] = {}
    for name, value in sent.items():
        if name in SETTINGS:
            changes = race if name in OPTIONS else room
            changes[name] = restore.get(name) if value is None else _parse(name, value, limited)
        elif value is not None:
            known = (name for name, option in SETTINGS.items() if option.parse_sent != never_sent)
            raise BadInput(f"a room's settings can only be {', '.join(known)}")
    return race, room


def _parse(name: str, value: object, limited: bool) -> Any:
    option = SETTINGS[name]
    if value == "" and getattr(RaceOptions, name, "") is None:
        return None
    if not isinstance(value, str | float | int):
        raise BadOption(f"{flag(name)} takes one number, or some text", name)
    value = parsed(name, option.parse_sent or option.parse, with_integers(value, 0))
    if limited:
        check_guest_limits({name: value})
    return value


def check_guest_limits(values: Mapping[str, Any]) -> None:
    for name, value in values.items():
        if (limit := SETTINGS[name].guest_limit) and (most := limit(value)):
            raise BadOption(f"{flag(name)} in a guest's room is at most {most}", name)


def guest_options(sent: object) -> tuple[RaceOptions, RoomOptions]:
    """The options of a new room, from what a guest asks for."""
    race, room = parse_settings(sent, asdict(RoomOptions()), limited=True)
    check_room_clashes(race | room)
    return RaceOptions().changed(race), RoomOptions(**room)


def command_options(
    race: Mapping[str, object], room: Mapping[str, object]
) -> tuple[RaceOptions, RoomOptions]:
    """The options of a room, from their values as typed on a command line."""
    room_options = parse_room_options(room)
    check_room_clashes({**race, **asdict(room_options)})
    return parse_options(race), room_options


def public_settings(race: RaceOptions, room: RoomOptions) -> dict[str, Any]:
    """What the next race will be, for anyone to see. It leaves out what has no bearing on it."""
    settings = {}
    set_by_source = _SET_BY_SOURCE.get(type(race.source), ())
    for name, option in OPTIONS.items():
        value = getattr(race, name)
        if not option.public or value is None or value is False:
            continue
        if name in set_by_source or not clash(race.chosen | {name: value or True}):
            settings[name] = option.public(value)
    rows = ROOM_OPTIONS.items()
    return settings | {name: row.public(getattr(room, name)) for name, row in rows if row.public}


def for_players(error: CommandError) -> tuple[str, str | None]:
    """An error's words with the form's labels in place of flags, and the option to correct."""
    labels = {flag(name): option.label for name, option in SETTINGS.items()}
    words = re.sub("--[a-z-]+", lambda found: labels.get(found[0], found[0]), str(error))
    return words, error.option if isinstance(error, BadOption) else None


def describe_settings(settings: Mapping[str, Any]) -> list[str]:
    """The maze, and then what sets these public settings apart from the defaults."""
    ghost = ["a ghost"] if settings.get("ghost") else []
    if settings.get("daily"):
        return ["the daily maze", *ghost]
    size = "micromouse" if settings.get("micromouse") else str(settings.get("size"))
    words = [f"{size.replace('x', '×')} maze"]
    if maze := settings.get("maze"):
        words = ["a maze file" if maze == "file" else f"the {maze} maze"]
    if (mode := settings.get("mode", USUAL_MODE.name)) != USUAL_MODE.name:
        words.insert(0, mode)
    if settings.get("loops"):
        words.append("loops")
    if settings.get("fog"):
        words.append("fog")
    if gems := settings.get("gems"):
        words.append("1 gem" if gems == 1 else f"{gems} gems")
    if (speed := settings.get("speed", RaceOptions.speed)) != RaceOptions.speed:
        words.append(f"{speed} steps a second")
    if teams := settings.get("teams"):
        words.append(f"{teams} teams")
    if settings.get("head_starts"):
        words.append("head starts")
    return [*words, *ghost, *(["locked"] if settings.get("locked") else [])]
