"""The options of a room that are not those of a race: one row each. They act at once."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from maze_shared.options import values as read
from maze_shared.options.option import Option, as_is, clash_error, parsed, rows_of
from maze_shared.options.race_options import COURSE_OPTIONS
from maze_shared.protocol.looks import TEAMS

PARTY_ROUNDS = 5
_SET_BY_ROUNDS = (*(name for name in COURSE_OPTIONS if name not in ("seed", "speed")), "match")


@dataclass(frozen=True)
class RoomOptions:
    """How a room runs its races, and who may come in."""

    # fmt: off
    match: int = Option(
        "Match", read.whole(0, 99), "N", "Race N times for points.", public=as_is,
        choices={0: "Single races"} | {n: f"{n} races" for n in (3, 5, 7)}, example="10", main=True,
    ).default(0)
    party: bool = Option(
        "Party", read.switch, "", "A match of five different rounds, with head starts.",
        public=as_is, excludes=_SET_BY_ROUNDS, implies=("head_starts", "rated"), main=True,
    ).default(False)
    teams: int = Option(
        "Teams", read.teams, "N", f"Race in 2 to {len(TEAMS)} teams.", public=as_is,
        excludes=("daily", "ghost"), implies=("rated",), main=True,
        choices={0: "Everyone alone"} | {n: f"{n} teams" for n in range(2, len(TEAMS) + 1)},
    ).default(0)
    head_starts: bool = Option(
        "Head starts", read.switch, "", "Slower racers start nearer the goal.", public=as_is,
        main=True,
    ).default(False)
    rated: bool = Option(
        "Rated", read.switch, "", "Whether the server's own room changes ratings. [it does]",
        public=as_is, off_flag="--unrated",
    ).default(True)
    hold: bool = Option(
        "Hold the start", read.switch, "", "Start each race only when the host says so.",
        public=as_is,
    ).default(False)
    locked: bool = Option("Lock the room", read.switch, public=as_is).default(False)
    chat: bool = Option(
        "Chat", read.switch, "", "Whether the room has chat. [it has]", public=as_is,
        off_flag="--no-chat",
    ).default(True)
    listed: bool = Option("List the room", read.switch, public=as_is).default(False)
    # fmt: on

    @property
    def in_effect(self) -> "RoomOptions":
        return replace(self, match=PARTY_ROUNDS, head_starts=True) if self.party else self


ROOM_OPTIONS = rows_of(RoomOptions)
ROOM_FLAGS = {name: option for name, option in ROOM_OPTIONS.items() if option.help}


def check_room_clashes(values: Mapping[str, object]) -> None:
    """Refuse any race or room option that a room option among these overrules."""
    for name, option in ROOM_OPTIONS.items():
        for other in option.excludes if values.get(name) else ():
            if values.get(other):
                raise clash_error(name, other)


def parse_room_options(typed: Mapping[str, object]) -> RoomOptions:
    return RoomOptions(**{n: parsed(n, ROOM_OPTIONS[n].parse, v) for n, v in typed.items()})
