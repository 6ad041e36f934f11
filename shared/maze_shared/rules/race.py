"""One race: steps in, at their pace, and places out. Times are from its start."""

import sys
from array import array
from collections import deque
from heapq import heappop, heappush
from typing import NamedTuple

from msgspec import Struct

from maze_shared.mazes.grid import Maze
from maze_shared.protocol.limits import MAX_PLAYERS
from maze_shared.protocol.messages import Standing
from maze_shared.rules.pace import Pace, to_ms
from maze_shared.rules.step import Racer


class Rules(NamedTuple):
    speed: int
    fog: int
    grace_ms: int
    time_limit_ms: int


class Entry:
    """One racer's part in a race."""

    def __init__(self, id: int, name: str, bot: bool, joined_ms: int, race: "Race") -> None:
        self.id = id
        self.name = name
        self.bot = bot
        self.house = False  # a bot that the server runs
        self.joined_ms = joined_ms
        self.racer = Racer(race.maze)
        self.pace = Pace(race.rules.speed)
        self.waiting: deque[str] = deque()  # the steps received but not yet applied
        self.arrivals: deque[int] = deque()  # of each of those, in beats
        self.pace_ahead = Pace(race.rules.speed)  # as it will be once they have been applied
        self.seq = 0  # the number of the last step applied
        self.began_ms: int | None = None  # when its first step arrived
        self.time_ms: int | None = None
        self.place: int | None = None
        # Every step applied, and the beats since the one before: all that a replay needs.
        self.steps = bytearray()
        self.waits = array("q")

    def forget_waiting(self) -> None:
        self.waiting.clear()
        self.arrivals.clear()
        self.pace_ahead = self.pace.copy()


class Stepped(Struct, gc=False):  # made far faster than a NamedTuple
    entry: Entry
    seq: int
    tile: int
    refusal: str | None


class Placed(NamedTuple):
    entry: Entry


class Race:
    def __init__(self, maze: Maze, rules: Rules, max_recorded_steps: int = sys.maxsize) -> None:
        self.maze = maze
        self.behind = False  # the last `advance` left steps that were due
        self._room_to_record = max_recorded_steps
        self.rules = rules
        self.entries: dict[int, Entry] = {}
        self.left: list[Entry] = []  # those who stepped, and were withdrawn before finishing
        self.won_ms: int | None = None
        self.ends_ms = rules.time_limit_ms
        self.ended_ms: int | None = None
        self._turns: list[tuple[int, int]] = []  # a heap: when whose next step counts
        self._awaited: set[int] = set()  # the racers that the end waits for
        self._unplaced: deque[tuple[int, Entry]] = deque()
        self._placed: list[Entry] = []

    @property
    def recorded(self) -> bool:
        """Whether every step has been kept, so that there can be a replay."""
        return self._room_to_record >= 0

    def enter(self, id: int, name: str, *, bot: bool = False, now_ms: int = 0) -> Entry:
        entry = self.entries[id] = Entry(id, name, bot, max(now_ms, 0), self)
        if self.won_ms is None:
            self._awaited.add(id)
        return entry

    def withdraw(self, entry: Entry) -> None:
        """Take a racer out. A finisher keeps its place."""
        self._awaited.discard(entry.id)
        if entry.time_ms is None:
            del self.entries[entry.id]
            entry.forget_waiting()
            if entry.seq and len(self.left) < MAX_PLAYERS:
                self.left.append(entry)

    def submit(self, entry: Entry, steps: str, arrival: int) -> None:
        """Queue steps that arrived at this time, in beats. Nothing moves until `advance`."""
        if entry.time_ms is not None or not steps:
            return
        if not entry.waiting:
            if not entry.seq and entry.id in self.entries:
                entry.began_ms = to_ms(arrival, self.rules.speed)
                self._awaited.add(entry.id)  # one who came after the win is now trying
            heappush(self._turns, (entry.pace.when(arrival), entry.id))
        for step in steps:
            entry.waiting.append(step)
            entry.arrivals.append(arrival)
        entry.pace_ahead.spend_all(len(steps), arrival)

    @property
    def next_step_ms(self) -> int | None:
        return to_ms(self._turns[0][0], self.rules.speed) if self._turns else None

    def advance(self, now_ms: int, most: int = sys.maxsize) -> list[Stepped | Placed]:
        """Apply the steps that are due, in the order of their times, but no more than `most`."""
        events: list[Stepped | Placed] = []
        if self.ended_ms is not None:
            return events
        turns, speed = self._turns, self.rules.speed
        self.behind = False
        while turns and turns[0][0] <= now_ms * speed and turns[0][0] <= self.ends_ms * speed:
            if len(events) >= most:
                self.behind = True
                now_ms = to_ms(turns[0][0], speed)  # as far as the race has really got
                break
            at, id = heappop(turns)
            entry = self.entries.get(id)
            # A turn is stale if its racer left, or its waiting steps were forgotten.
            if entry and entry.waiting and entry.pace.when(entry.arrivals[0]) == at:
                events.append(self._apply(entry, at))
        # A place is certain only once nobody else can still finish in that millisecond.
        while self._unplaced and self._unplaced[0][0] < now_ms:
            events.append(self._place(self._unplaced.popleft()[1]))
        if now_ms > self.ends_ms or not (self._awaited or self._unplaced):
            events += self.end(now_ms)
        return events

    def end(self, now_ms: int) -> list[Placed]:
        """End the race as it stands. `now_ms` is no earlier than any step applied."""
        self.ended_ms = max(min(now_ms, self.ends_ms), 0)
        self.behind = False
        placed = [self._place(entry) for _, entry in self._unplaced]
        self._unplaced.clear()
        return placed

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
        if entry.racer.finished:
            self._finish(entry, to_ms(at, self.rules.speed))
        elif entry.waiting:
            heappush(self._turns, (entry.pace.when(entry.arrivals[0]), entry.id))
        return Stepped(entry, entry.seq, entry.racer.tile, refusal)

    def _finish(self, entry: Entry, time_ms: int) -> None:
        entry.time_ms = time_ms
        entry.forget_waiting()
        self._awaited.discard(entry.id)
        self._unplaced.append((time_ms, entry))
        if self.won_ms is None:
            self.won_ms = time_ms
            self.ends_ms = min(self.ends_ms, time_ms + self.rules.grace_ms)

    def _place(self, entry: Entry) -> Placed:
        tied = self._placed and self._placed[-1].time_ms == entry.time_ms
        entry.place = self._placed[-1].place if tied else len(self._placed) + 1
        self._placed.append(entry)
        return Placed(entry)

    def winners(self) -> list[Entry]:
        return sorted((e for e in self._placed if e.place == 1), key=lambda entry: entry.id)

    def standings(self) -> list[Standing]:
        """Finishers by place, then the others in the order that they joined."""
        last = len(self.entries) + 1
        return [
            Standing(
                e.id, e.name, e.racer.moves, e.place, e.time_ms, e.seq if self.maze.gems else None
            )
            for e in sorted(self.entries.values(), key=lambda e: (e.place or last, e.id))
        ]
