"""What a room is opened with. None of it changes."""

from collections.abc import Callable
from dataclasses import dataclass

from maze_shared.options.race_options import RaceOptions
from maze_shared.options.room_options import RoomOptions
from maze_shared.protocol.links import MAIN_ROOM


@dataclass(frozen=True, repr=False)  # it holds a secret
class Setup:
    """A room's code and limits, its first options, and its sources of time and chance."""

    code: str
    race: RaceOptions
    room: RoomOptions
    new_token: Callable[[], str]
    utc_ms: Callable[[], int]
    host_key: str = ""
    run: str = ""  # it differs each time that the server is started
    min_players: int = 1
    max_players: int = 200
    solo: bool = False

    @property
    def is_main(self) -> bool:
        return self.code == MAIN_ROOM
