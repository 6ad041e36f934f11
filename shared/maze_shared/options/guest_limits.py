"""The race options that a guest may ask of someone else's server."""

from collections.abc import Mapping

from maze_shared.errors import BadInput
from maze_shared.mazes.files.reader import BUILT_IN
from maze_shared.options.race_options import OPTIONS, RaceOptions, flag, parse_options
from maze_shared.protocol.codec import with_integers

MAX_GUEST_SIDE = 201
MAX_GUEST_BOTS = 8
MAX_GUEST_SECONDS = {"countdown": 60, "grace": 600, "time_limit": 3600}

_ALLOWED = [name for name in OPTIONS if name != "wall"]


def guest_options(settings: Mapping[str, object]) -> RaceOptions:
    """The options for a guest's room. No message repeats what the guest sent."""
    given = {name: with_integers(value, 0) for name, value in settings.items() if value is not None}
    for name, value in given.items():
        if name not in _ALLOWED:
            raise BadInput(f"a room's settings can only be {', '.join(_ALLOWED)}")
        wire = OPTIONS[name].wire
        if type(value) is not wire and (type(value), wire) != (int, float):
            raise BadInput(f"the setting {name} must be of type {wire.__name__}")
    options = parse_options(given)
    if options.maze is not None and options.maze not in BUILT_IN:
        raise BadInput(f"--maze in a guest's room can only be {', '.join(BUILT_IN)}, not a file")
    if max(options.size) > MAX_GUEST_SIDE:
        raise BadInput(f"--size in a guest's room is at most {MAX_GUEST_SIDE}x{MAX_GUEST_SIDE}")
    if len(options.bots) > MAX_GUEST_BOTS:
        raise BadInput(f"--bots in a guest's room are at most {MAX_GUEST_BOTS}")
    for name, most in MAX_GUEST_SECONDS.items():
        if getattr(options, name) > most:
            raise BadInput(f"{flag(name)} in a guest's room is at most {most} seconds")
    return options


def guest_settings(typed: Mapping[str, object]) -> dict[str, object]:
    """Options from a command line, as `hello.settings`."""
    parse_options(typed)
    settings = {name: OPTIONS[name].wire(value) for name, value in typed.items()}
    guest_options(settings)
    return settings
