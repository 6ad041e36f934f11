"""One race: it applies steps at their pace, and tells its mode. Times are from its start."""

import sys
from array import array
from heapq import heappop, heappush

from msgspec import Struct

from maze_shared.mazes.grid import Maze
from maze_shared.protocol.limits import MAX_PLAYERS
from maze_shared.protocol.messages import Standing
from maze_shared.rules.entry import LEVEL, Entry, Role
from maze_shared.rules.first_to_goal import FirstToGoal
from maze_shared.rules.minotaur import Minotaur
from maze_shared.rules.mode import MINOTAUR, RACE, RUSH, Mode, Rules
from maze_shared.rules.pace import to_ms
from maze_shared.rules.rush import Rush

MODES: dict[str, type[Mode]] = {RACE: FirstToGoal, RUSH: Rush, MINOTAUR: Minotaur}


class Stepped(Struct, gc=False):  # made far faster than a NamedTuple
    entry: Entry
    seq: int
    tile: int
    refusal: str | None


class Race:
    def __init__(self, maze: Maze, rules: Rules, max_recorded_steps: int = sys.maxsize) -> None:
        self.maze = maze
        self.behind = False  # the last `advance` left steps that were due
        self._room_to_record = max_recorded_steps
        self.rules = rules
        self.entries: dict[int, Entry] = {}
        self.left: list[Entry] = []  # those who took part, and were withdrawn before finishing
        self.mode = MODES[rules.mode](maze, rules)
        self.clock_ms = 0  # all that came before this time has been decided
        self.placed: list[Entry] = []  # in the order that their places became certain
        self.ended_ms: int | None = None
        self._turns: list[tuple[int, int]] = []  # a heap: when whose next step counts

    @property
    def recorded(self) -> bool:
        """Whether every step has been kept, so that there can be a replay."""
        return self._room_to_record >= 0

    def enter(
        self, id: int, name: str, *, bot: bool = False, now_ms: int = 0, role: Role = LEVEL
    ) -> Entry:
        role = role._replace(start=role.start or self.mode.start_of(id))
        joined_ms, speed = max(now_ms, self.clock_ms), self.rules.speed
        entry = self.entries[id] = Entry(id, name, bot, joined_ms, self.maze, speed, role)
        self.mode.entered(entry)
        return entry

    def set_away(self, entry: Entry, away: bool) -> None:
        if away != entry.away:
            entry.away_ms.append(max(self.clock_ms, entry.joined_ms))

    def withdraw(self, entry: Entry) -> None:
        """Take a racer out. A finisher keeps its place."""
        self.mode.withdrawn(entry)
        if entry.time_ms is not None:
            return
        del self.entries[entry.id]
        entry.forget_waiting()
        entry.left_ms = self.clock_ms
        meets_others = self.rules.mode != RACE  # then even one who stood still has had an effect
        if len(self.left) < MAX_PLAYERS and (entry.seq or meets_others):
            self.left.append(entry)
        elif meets_others:
            self._room_to_record = min(self._room_to_record, 0)

    def submit(self, entry: Entry, steps: str, arrival: int) -> None:
        """Queue steps that arrived at this time, in beats. Nothing moves until `advance`."""
        if entry.time_ms is not None or not steps:
            return
        if not entry.waiting:
            if not entry.seq and entry.id in self.entries:
                entry.began_ms = to_ms(arrival, self.rules.speed)
                self.mode.set_off(entry)
            heappush(self._turns, (entry.pace.when(arrival), entry.id))
        for step in steps:
            entry.waiting.append(step)
            entry.arrivals.append(arrival)
        entry.pace_ahead.spend_all(len(steps), arrival)

    @property
    def next_step_ms(self) -> int | None:
        return to_ms(self._turns[0][0], self.rules.speed) if self._turns else None

    def advance(self, now_ms: int, most: int = sys.maxsize) -> list[Stepped]:
        """Apply the steps that are due, in the order of their times, but no more than `most`."""
        events: list[Stepped] = []
        if self.ended_ms is not None:
            return events
        mode = self.mode
        turns, speed = self._turns, self.rules.speed
        self.behind = False
        while turns and turns[0][0] <= now_ms * speed and turns[0][0] <= mode.ends_ms * speed:
            if len(events) >= most:
                self.behind = True
                now_ms = to_ms(turns[0][0], speed)  # as far as the race has really got
                break
            at, id = heappop(turns)
            entry = self.entries.get(id)
            # A turn is stale if its racer left, or its waiting steps were forgotten.
            if entry and entry.waiting and entry.pace.when(entry.arrivals[0]) == at:
                events.append(self._apply(entry, at))
        self.placed += mode.settle(now_ms)
        if now_ms > self.clock_ms:
            self.clock_ms = now_ms
        if now_ms > mode.ends_ms or mode.is_decided():
            self.end(now_ms)
        return events

    def end(self, now_ms: int) -> None:
        """End the race as it stands. `now_ms` is no earlier than any step applied."""
        self.ended_ms = max(min(now_ms, self.mode.ends_ms), 0)
        self.behind = False
        self.placed += self.mode.finish(self.ended_ms)

    def _apply(self, entry: Entry, at: int) -> Stepped:
        step = entry.waiting.popleft()
        entry.arrivals.popleft()
        self._room_to_record -= 1
        if self._room_to_record >= 0:
            entry.steps.append(ord(step))
            entry.waits.append(at - entry.pace.last)
        elif self._room_to_record == -1:
            for each in (*self.entries.values(), *self.left):
                each.steps, each.waits = bytearray(), array("q")
        entry.pace.spend(at)
        entry.seq += 1
        refusal = entry.racer.take(step)
        self.mode.stepped(entry, at)
        if entry.time_ms is not None:
            entry.forget_waiting()
        elif entry.waiting:
            heappush(self._turns, (entry.pace.when(entry.arrivals[0]), entry.id))
        return Stepped(entry, entry.seq, entry.racer.tile, refusal)

    def everyone(self) -> list[Entry]:
        """The quitters too, in the order that they joined."""
        return sorted((*self.left, *self.entries.values()), key=lambda entry: entry.id)

    def winners(self) -> list[Entry]:
        first = [] if self.mode.won_ms is None else [e for e in self.placed if e.place == 1]
        return sorted(first, key=lambda entry: entry.id)

    def standings(self) -> list[Standing]:
        """By place, and then in the order that they joined."""
        stayed, rows = (entry for entry in self.entries.values() if entry.left_ms is None), []
        for entry in sorted(stayed, key=lambda entry: (entry.place or sys.maxsize, entry.id)):
            row = Standing(entry.id, entry.name, entry.racer.moves, entry.place, entry.time_ms)
            row.steps, row.score = entry.seq if self.maze.gems else None, entry.score
            rows.append(row)
        return rows
