"""One race: it applies steps at their pace, and tells its mode. Times are from its start."""

import sys
from array import array
from dataclasses import replace
from heapq import heappop, heappush

from msgspec import Struct

from maze_shared.mazes.course import Course
from maze_shared.mazes.grid import Maze
from maze_shared.protocol.limits import MAX_PLAYERS
from maze_shared.protocol.messages import Standing
from maze_shared.rules.entry import LEVEL, Entry, HeadStart, Result, Role, Side
from maze_shared.rules.mode import Rules
from maze_shared.rules.pace import to_ms

# The first part of a result's rank.
_PLACED = 0
_ON_THE_WAY = 1
_QUIT = 2


class Stepped(Struct, gc=False):  # made far faster than a NamedTuple
    """A step that its racer must be told about: it was refused, or it may have lifted some fog."""

    entry: Entry
    seq: int
    tile: int
    refusal: str | None


def _by_id(entry: Entry) -> int:
    return entry.id


class Race:
    """The racers of one race, and their steps. The server, the arena and replays all run one."""

    def __init__(self, maze: Maze, rules: Rules, max_recorded_steps: int = sys.maxsize) -> None:
        self.maze = maze
        self.rules = rules
        self.mode = rules.mode(maze, rules)
        self.entries: dict[int, Entry] = {}
        self.left: list[Entry] = []  # those who took part, and were withdrawn before finishing
        self.placed: list[Side] = []  # in the order that their places became certain
        self.clock_ms = 0  # all that came before this time has been decided
        self.ended_ms: int | None = None
        self.steps = 0  # applied so far
        self.behind = False  # whether the last `advance` left steps that were due
        # Whoever reads these two resets them.
        self.moved: dict[int, Entry] = {}  # those who have stepped, the longest ago first
        self.has_milestone = False  # whether someone has taken a first step, or picked up a gem
        self._max_recorded_steps = max_recorded_steps
        self._teams: dict[int | None, Side] = {}  # if those are the sides
        self._turns: list[tuple[int, int]] = []  # a heap: when whose next step counts

    @property
    def recorded(self) -> bool:
        """Whether every step has been kept, so that there can be a replay."""
        return self.steps <= self._max_recorded_steps

    @property
    def next_step_ms(self) -> int | None:
        return to_ms(self._turns[0][0], self.rules.speed) if self._turns else None

    @property
    def has_a_result(self) -> bool:
        """Whether it was won or ran out of time, and was not stopped or left by everyone."""
        if self.mode.won_ms is not None:
            return True
        anyone_stepped = any(entry.seq and entry.left_ms is None for entry in self.everyone())
        return self.ended_ms == self.mode.ends_ms and anyone_stepped

    def enter(
        self,
        id: int,
        name: str,
        *,
        bot: bool = False,
        now_ms: int = 0,
        role: Role | None = None,
        head_start: HeadStart = LEVEL,
        team: int | None = None,
        for_fun: bool = False,
    ) -> Entry:
        """With no role it has the mode's usual one."""
        role = role or self.mode.racer
        side = Side(id)
        if self.mode.sides_are_teams:
            side = self._teams.setdefault(team, Side(team or 0))
        maze = replace(self.maze, goals=frozenset(), gems=()) if role.hunts else self.maze
        start = head_start.start or self.mode.start_of(id, role)
        entry = Entry(id, name, maze, self.rules.speed, role, start, side)
        entry.team = team
        entry.bot = bot
        entry.for_fun = for_fun
        entry.joined_ms = max(now_ms, self.clock_ms)
        entry.worth = head_start.worth
        entry.fog = 0 if role.sees_through_fog else self.rules.fog
        side.entries.append(entry)
        self.entries[id] = entry
        if not for_fun:
            self.mode.entered(entry)
        return entry

    def set_away(self, entry: Entry, away: bool) -> None:
        if away != entry.away:
            entry.away_ms.append(max(self.clock_ms, entry.joined_ms))

    def withdraw(self, entry: Entry) -> bool:
        """Take a racer out, unless it has finished. Return whether a record of it is kept."""
        self.mode.withdrawn(entry)
        if entry.time_ms is not None:
            return True
        del self.entries[entry.id]
        self.moved.pop(entry.id, None)
        entry.forget_waiting()
        entry.left_ms = self.clock_ms
        # Where racers meet, even one who stood still has had an effect.
        if entry.for_fun or not (entry.seq or self.mode.racers_meet):
            return False
        if len(self.left) < MAX_PLAYERS:
            self.left.append(entry)
            return True
        if self.mode.racers_meet:
            self._stop_recording()
        return False

    def submit(self, entry: Entry, steps: str, arrival: int) -> None:
        """Queue steps that arrived at this time, in beats. Nothing moves until `advance`."""
        if entry.stopped:
            return
        waiting = entry.waiting
        for step in steps:
            at = entry.pace.take(arrival)
            if not waiting:
                heappush(self._turns, (at, entry.id))
                if not (entry.seq or entry.for_fun) and entry.id in self.entries:
                    entry.began_ms = to_ms(arrival, self.rules.speed)
                    self.mode.set_off(entry)
            waiting.append(step)
            entry.waiting_times.append(at)

    def advance(self, now_ms: int, most: int = sys.maxsize) -> list[Stepped]:
        """Apply the steps that are due, in the order of their times, but no more than `most`."""
        told: list[Stepped] = []
        if self.ended_ms is not None:
            return told
        mode = self.mode
        turns = self._turns
        speed = self.rules.speed
        now = now_ms * speed
        last_step = self.steps + most
        self.behind = False
        while turns and turns[0][0] <= now:
            if mode.racers_meet:  # what came before may have stopped this racer, or the race
                self.placed += mode.settle(to_ms(turns[0][0], speed))
            if turns[0][0] > mode.ends_ms * speed:
                break
            if self.steps >= last_step:
                self.behind = True
                now_ms = to_ms(turns[0][0], speed)  # as far as the race has really got
                break
            at, id = heappop(turns)
            entry = self.entries.get(id)
            # A turn is stale if its racer left, or its waiting steps were forgotten.
            if entry and entry.waiting and entry.waiting_times[0] == at:
                self._apply(entry, told)
        self.placed += mode.settle(now_ms)
        if now_ms > self.clock_ms:
            self.clock_ms = now_ms
        if now_ms > mode.ends_ms or mode.is_decided():
            self.end(now_ms)
        return told

    def end(self, now_ms: int) -> None:
        """End the race as it stands. `now_ms` is no earlier than any step applied."""
        self.ended_ms = max(min(now_ms, self.mode.ends_ms), 0)
        self.behind = False
        self.placed += self.mode.finish(self.ended_ms)

    def _apply(self, entry: Entry, told: list[Stepped]) -> None:
        step = entry.waiting.popleft()
        at = entry.waiting_times.popleft()
        self.steps += 1
        if self.steps <= self._max_recorded_steps:
            entry.steps.append(ord(step))
            entry.waits.append(at - entry.stepped_at)
        elif self._max_recorded_steps >= 0:
            self._stop_recording()
        entry.stepped_at = at
        entry.seq += 1

        racer = entry.racer
        refusal = racer.take(step)
        self.moved[entry.id] = entry
        if refusal or entry.fog:
            told.append(Stepped(entry, entry.seq, racer.tile, refusal))
        if entry.seq == 1 or racer.picked_up:
            self.has_milestone = True
        if self.mode.racers_meet or racer.tile in self.maze.goals:
            self._tell_mode(entry, to_ms(at, self.rules.speed))
        if entry.waiting:
            heappush(self._turns, (entry.waiting_times[0], entry.id))

    def _tell_mode(self, entry: Entry, ms: int) -> None:
        if not entry.for_fun:
            self.mode.stepped(entry, ms)
        elif entry.racer.finished:
            entry.stop(ms)

    def _stop_recording(self) -> None:
        self._max_recorded_steps = -1
        for entry in self.everyone():
            entry.steps = bytearray()
            entry.waits = array("q")

    def everyone(self) -> list[Entry]:
        """All who count, the quitters too, in the order that they joined."""
        counted = (entry for entry in (*self.left, *self.entries.values()) if not entry.for_fun)
        return sorted(counted, key=_by_id)

    def winners(self) -> list[Entry]:
        if self.mode.won_ms is None:
            return []
        winners = [entry for entry in self.entries.values() if entry.place == 1]
        return sorted((entry for entry in winners if entry.left_ms is None), key=_by_id)

    def standings(self) -> list[Standing]:
        """By place, and then in the order that they joined."""
        stayed = [entry for entry in self.everyone() if entry.left_ms is None]
        stayed.sort(key=lambda entry: (entry.place or sys.maxsize, entry.id))
        rows = []
        for entry in stayed:
            row = Standing(entry.id, entry.name, entry.racer.moves, entry.place, team=entry.team)
            if self.mode.ranks_by_score:
                row.score = entry.score
            else:
                row.time_ms = entry.time_ms
            if self.maze.gems:
                row.steps = entry.seq
            rows.append(row)
        return rows

    def results(self, course: Course) -> list[Result]:
        """Best first: those with a place, then the others by what they had left, then quitters."""
        results = [self._result(entry, course) for entry in self.everyone()]
        return sorted(results, key=lambda result: result.rank)

    def _result(self, entry: Entry, course: Course) -> Result:
        racer = entry.racer
        steps_left = course.steps_left(racer.tile, racer.held)
        if entry.left_ms is not None:
            rank = (_QUIT, 0)
        elif entry.place:
            rank = (_PLACED, entry.place)
        else:
            racers = (each.racer for each in entry.side.entries if each.left_ms is None)
            rank = (_ON_THE_WAY, min(course.steps_left(each.tile, each.held) for each in racers))
        until_ms = entry.time_ms or entry.left_ms or self.ended_ms or 0
        return Result(
            entry,
            rank,
            route_steps=course.steps_left(*entry.start),
            steps_left=steps_left,
            progress=course.progress(racer.tile, racer.held),
            seconds=max(until_ms - entry.joined_ms, 1) / 1000,
        )
