"""Everyone's trails, for the show after a race."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

from maze_shared.protocol import messages as m
from maze_shared.rules.entry import Entry
from maze_shared.rules.race import Race

_PARTS = 24  # of the race. Within each, a screen shows a racer at an even pace
_MOST_TRAILS = 40
_MOST_STEPS, _MOST_STEPS_SENT = 40_000, 4_000_000  # in one message, and to all the viewers together


def trails(race: Race, entries: Iterable[Entry], viewers: int) -> list[m.TrailShown]:
    """Of as many of these entries as fit."""
    room = min(_MOST_STEPS, _MOST_STEPS_SENT // max(viewers, 1))
    chosen: list[Entry] = []
    for entry in entries:
        if 0 < len(entry.steps) <= room and len(chosen) < _MOST_TRAILS:
            chosen.append(entry)
            room -= len(entry.steps) + 2 * _PARTS
    last = max((entry.pace.last for entry in chosen), default=0)
    shown = []
    for entry in chosen:
        beats, start = list(accumulate(entry.waits)), m.Spot(*race.maze.point(entry.start.tile))
        counts = [bisect_right(beats, last * part / _PARTS) for part in range(1, _PARTS + 1)]
        shown.append(m.TrailShown(entry.id, start, entry.steps.decode(), counts))
    return shown
