"""The mode of a plain race: the first to a goal wins, and the others get some time to follow."""

import sys
from collections import deque
from collections.abc import Iterable

from maze_shared.mazes.grid import Maze
from maze_shared.rules.entry import Entry
from maze_shared.rules.mode import Mode, Rules
from maze_shared.rules.pace import to_ms

TRYING_MS = 15_000  # after its last step, a racer is waited for this long
SETTING_OFF_MS = 10_000  # after the start, a racer who has not stepped is waited for this long


class FirstToGoal(Mode):
    def __init__(self, maze: Maze, rules: Rules) -> None:
        super().__init__(maze, rules)
        self._awaited: set[int] = set()
        self._withdrawn: set[int] = set()
        self._unplaced: deque[tuple[int, Entry]] = deque()  # finishers, with their times
        self._placed: list[Entry] = []

    def entered(self, entry: Entry) -> None:
        if self.won_ms is None:  # one who comes after the win is awaited only once it sets off
            self._awaited.add(entry.id)

    def set_off(self, entry: Entry) -> None:
        self._awaited.add(entry.id)

    def stepped(self, entry: Entry, at: int) -> None:
        if not entry.racer.finished:
            return
        time_ms = entry.time_ms = to_ms(at, self.rules.speed)
        self._awaited.discard(entry.id)
        self._unplaced.append((time_ms, entry))
        if self.won_ms is None:
            self.won_ms = time_ms
            self.ends_ms = min(self.ends_ms, time_ms + self.rules.grace_ms)

    def withdrawn(self, entry: Entry) -> None:
        self._awaited.discard(entry.id)
        self._withdrawn.add(entry.id)

    def settle(self, before_ms: int) -> list[Entry]:
        placed, first = self._placed, len(self._placed)
        while self._unplaced and self._unplaced[0][0] < before_ms:
            time_ms, entry = self._unplaced.popleft()
            tied = placed and placed[-1].time_ms == time_ms
            entry.place = placed[-1].place if tied else len(placed) + 1
            placed.append(entry)
        return placed[first:]

    def finish(self, ended_ms: int) -> list[Entry]:
        return self.settle(sys.maxsize)

    def is_decided(self) -> bool:
        return not (self._awaited or self._unplaced)

    def idle_ends_ms(self, entries: Iterable[Entry], *, whole_grace: bool) -> int:
        if self.won_ms is None:
            return self.ends_ms
        ends_ms = self._unplaced[-1][0] + 1 if self._unplaced else 0
        house_is_running = others_took_part = False
        for entry in entries:
            others_took_part |= entry.has_stepped and not entry.house
            if entry.time_ms is not None or entry.id in self._withdrawn:
                continue
            if entry.house:
                house_is_running = True
            elif not entry.has_stepped:
                ends_ms = max(ends_ms, SETTING_OFF_MS)
            elif whole_grace or entry.away:
                return self.ends_ms
            else:
                ends_ms = max(ends_ms, to_ms(entry.pace_ahead.last, self.rules.speed) + TRYING_MS)
        if house_is_running and not others_took_part:
            return self.ends_ms
        return min(ends_ms, self.ends_ms)
