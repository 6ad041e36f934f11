"""Whom a race that has been won still waits for."""

from maze_server.game.seats import Seats
from maze_shared.rules.pace import to_ms
from maze_shared.rules.race import Race

TRYING_MS = 15_000  # since a racer's last step
SETTING_OFF_MS = 10_000  # since the start, for a racer who has not stepped


def still_waits(race: Race, seats: Seats, clock_ms: int, *, whole_grace: bool) -> bool:
    """With `whole_grace`, a racer who has stepped is waited for however long it pauses."""
    house_is_running = False
    others_took_part = any(not entry.house for entry in race.left)
    for entry in race.entries.values():
        seat, stepped = seats.by_id(entry.id), bool(entry.seq or entry.waiting)
        others_took_part |= stepped and not entry.house
        if entry.time_ms is not None:
            if entry.place is None:
                return True  # until the end of its millisecond
        elif entry.house:
            house_is_running = True
        elif not stepped:
            if clock_ms < SETTING_OFF_MS:
                return True
        else:
            away = not (seat and seat.member)
            paused_ms = clock_ms - to_ms(entry.pace.last, race.rules.speed)
            if whole_grace or away or entry.waiting or paused_ms < TRYING_MS:
                return True
    return house_is_running and not others_took_part
