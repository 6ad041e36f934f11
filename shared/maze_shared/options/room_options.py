"""The settings of a room that are not those of a race, and all of its settings as they travel."""

from dataclasses import asdict, dataclass
from typing import Any

from maze_shared.mazes.built_in import BUILT_IN
from maze_shared.options.race_options import RaceOptions

MAX_MATCH = 99


@dataclass(frozen=True)
class RoomOptions:
    match: int = 0  # races, or 0 for no match
    hold: bool = False
    chat: bool = True
    locked: bool = False
    listed: bool = False


ROOM_SETTINGS = {name: type(value) for name, value in asdict(RoomOptions()).items()}


def public_settings(race: RaceOptions, room: RoomOptions) -> dict[str, Any]:
    """What the next race will be, for anyone to see. It never holds a seed or a path."""
    settings: dict[str, Any] = {
        name: getattr(race, name)
        for name in ("speed", "fog", "gems", "countdown", "grace", "time_limit")
    }
    settings["bots"] = ",".join(f"{bot.strategy}@{bot.speed:g}" for bot in race.bots)
    if race.micromouse:
        settings["micromouse"] = True
    settings |= {name: True for name in ("daily", "ghost") if getattr(race, name)}
    if race.replayed:
        return settings | {"size": "{}x{}".format(*race.size)} | asdict(room)
    if race.maze:
        settings["maze"] = race.maze if race.maze in BUILT_IN else "file"
    else:
        settings |= {"algorithm": race.algorithm, "loops": race.loops}
    if not race.maze and not race.micromouse:
        settings["size"] = "{}x{}".format(*race.size)
    for name, end in (("start", race.start), ("goal", race.goal)):
        if end:
            settings[name] = end if isinstance(end, str) else "{},{}".format(*end)
    return settings | asdict(room)
