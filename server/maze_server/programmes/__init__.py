"""What a room's races are for. A programme says what the next race is, and hears how it went."""

from maze_server.programmes.daily import Daily
from maze_server.programmes.final import Final
from maze_server.programmes.party import Party
from maze_server.programmes.plain import Programme, RoomParts


class _DailyFinal(Final, Daily):
    """A class's bots on the daily maze."""


def programme_type(room: RoomParts) -> type[Programme]:
    """The one that the room's settings ask for."""
    is_daily = room.settings.asked_race.daily
    if room.run_scripts:
        return _DailyFinal if is_daily else Final
    if room.settings.room.party:
        return Party
    return Daily if is_daily else Programme
