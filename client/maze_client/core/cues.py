"""The moments of a race that deserve a sound."""

from maze_client.core.state import State
from maze_shared import formatting

LAST_SECONDS = 5


def cue(state: State, now_ms: int) -> tuple[int, str, int] | None:
    """A name for this moment. Each new one is a cue."""
    race = state.race
    clock_ms = state.clock_ms(now_ms)
    if not race:
        return None
    if state.racing and -3000 <= clock_ms < 1000:
        return race.number, "start", formatting.seconds_left(-clock_ms)
    left = formatting.seconds_left((race.ends_ms or 2**53) - clock_ms)
    if state.me and state.me.can_step and 0 < left <= LAST_SECONDS:
        return race.number, "end", left
    hunter = state.hunter
    for id, catch in race.gems.catches.items():
        if state.id in (id, hunter and hunter.id) and clock_ms < catch.at_ms + 1000:
            return race.number, "catch", catch.at_ms
    if clock_ms < (taken_ms := race.gems.taken_ms.get(state.id or -1, -(2**53))) + 500:
        return race.number, "gem", taken_ms
    if state.me and (picked_ms := state.me.picked_up_ms) and clock_ms < picked_ms + 200:
        return race.number, "gem", picked_ms
    return (race.number, "win", 0) if race.win else None
