"""What a party's watchers are shown under fog. It is too coarse and late to give a route away."""

from collections import deque
from itertools import islice

from maze_shared.mazes.course import Course
from maze_shared.protocol import messages as m
from maze_shared.protocol.limits import MAX_TICK_ROWS
from maze_shared.rules.race import Race

_EVERY_MS, _LATE_MS = 1000, 2000


class ProgressFeed:
    def __init__(self, race: Race, course: Course) -> None:
        self._race, self._course = race, course
        self._noted: deque[tuple[int, m.Progress]] = deque()  # each with the time to send it
        self._next_ms = 1

    def due(self) -> m.Progress | None:
        clock_ms = self._race.clock_ms
        if clock_ms >= self._next_ms:
            self._next_ms = (clock_ms // _EVERY_MS + 1) * _EVERY_MS
            self._noted.append((clock_ms + _LATE_MS, m.Progress(self._rows())))
        return self._noted.popleft()[1] if self._noted and self._noted[0][0] <= clock_ms else None

    def _rows(self) -> list[m.ProgressRow]:
        racers = ((id, entry.racer) for id, entry in self._race.entries.items())
        return [
            m.ProgressRow(id, self._course.progress(racer.tile, racer.held) // 10)
            for id, racer in islice(racers, MAX_TICK_ROWS)
        ]
