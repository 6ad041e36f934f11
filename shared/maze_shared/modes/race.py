"""A plain race: the first to a goal wins, and the others get some time to follow."""

import sys
from collections import deque
from collections.abc import Iterable

from maze_shared.formatting import race_time
from maze_shared.mazes.course import Course
from maze_shared.mazes.grid import Maze
from maze_shared.protocol.messages import Round
from maze_shared.rules.entry import Entry, HeadStart, Result, Role, Side
from maze_shared.rules.mode import Mode, Rules
from maze_shared.rules.pace import to_ms
from maze_shared.rules.step import Start

TRYING_MS = 15_000  # after its last step, a racer is waited for this long
SETTING_OFF_MS = 10_000  # after the start, a racer who has not stepped is waited for this long
LEAST_SHARE = 0.25  # of the route, that a racer with a head start still runs
_LEAST_TILES_GAINED = 0.5  # so that no speed is zero
_ROUNDING = 1e-9


class FirstToGoal(Mode):
    """A racer finishes by standing on a goal with every gem."""

    name = "race"
    label = "Race to the goal"
    title = "Race"
    has_goal = True
    ranks_by_score = False
    racers_meet = False
    can_be_rated = True
    speed_kinds = ("tiles",)  # of the best route, gained in a second
    racer = Role("racer", "Reach the star.")
    end_warning_ms = 30_000
    nobody_won = "Nobody finished"

    def __init__(self, maze: Maze, rules: Rules) -> None:
        super().__init__(maze, rules)
        self._awaited: set[int] = set()
        self._withdrawn: set[int] = set()
        self._unplaced: deque[tuple[int, Side]] = deque()  # finishers, with their times
        self._places: dict[int, int] = {}  # by time, so that ties share one
        self._sides_placed = 0

    @classmethod
    def card(cls, role: Role | None, *, fog: bool, gems: bool) -> Round:
        card = Round(cls.title, "Reach the star first")
        if gems:
            card = Round("Gem hunt", "Collect every gem, and then reach the star")
        elif fog:
            card.name = "Fog race"
        card.text += ", seeing only the walls that are near you." if fog else "."
        return card

    @classmethod
    def head_start(cls, course: Course, ratio: float) -> HeadStart:
        """A racer who is half as fast starts half of the way along the best route."""
        index = int(course.shortest * _share_spared(ratio) + _ROUNDING)
        index = min(index, course.shortest - 1)
        while index > 0 and course.route[index] in course.maze.gems:  # nobody starts on a gem
            index -= 1
        return HeadStart(_start_on_route(course, index))

    @classmethod
    def shown_head_start(cls, ratio: float) -> tuple[int | None, int | None]:
        return round(100 * _share_spared(ratio)) or None, None

    def allows_start(self, entry: Entry, course: Course) -> bool:
        index = course.shortest - course.steps_left(*entry.start)
        is_early_enough = 0 <= index <= course.shortest * (1 - LEAST_SHARE)
        return is_early_enough and entry.start == _start_on_route(course, index)

    def entered(self, entry: Entry) -> None:
        self._withdrawn.discard(entry.id)
        if self.won_ms is None:  # one who comes after the win is awaited only once it sets off
            self._awaited.add(entry.id)

    def set_off(self, entry: Entry) -> None:
        self._awaited.add(entry.id)

    def stepped(self, entry: Entry, ms: int) -> None:
        if entry.racer.finished:
            self.finish_side(entry.side, ms)

    def finish_side(self, side: Side, ms: int) -> None:
        """Only those of its racers who have stepped get the time."""
        for entry in side.entries:
            entry.stop(ms if entry.seq and entry.left_ms is None else None)
            self._awaited.discard(entry.id)
        self._unplaced.append((ms, side))
        if self.won_ms is None:
            self.won_ms = ms
            self.ends_ms = min(self.ends_ms, ms + self.rules.grace_ms)

    def withdrawn(self, entry: Entry) -> None:
        self._awaited.discard(entry.id)
        self._withdrawn.add(entry.id)

    def settle(self, before_ms: int) -> list[Side]:
        placed = []
        while self._unplaced and self._unplaced[0][0] < before_ms:
            time_ms, side = self._unplaced.popleft()
            self._sides_placed += 1
            side.place = self._places.setdefault(time_ms, self._sides_placed)
            placed.append(side)
        return placed

    def finish(self, ended_ms: int) -> list[Side]:
        return self.settle(sys.maxsize)

    def is_decided(self) -> bool:
        return not (self._awaited or self._unplaced)

    def idle_ends_ms(self, entries: Iterable[Entry], *, whole_grace: bool) -> int:
        if self.won_ms is None:
            return self.ends_ms
        ends_ms = self._unplaced[-1][0] + 1 if self._unplaced else 0
        house_is_running = False
        others_took_part = False
        for entry in entries:
            others_took_part |= entry.has_stepped and not entry.house
            if entry.stopped or entry.id in self._withdrawn:
                continue
            if entry.house:
                house_is_running = True
            elif not entry.has_stepped:
                ends_ms = max(ends_ms, SETTING_OFF_MS)
            elif whole_grace or entry.away:
                return self.ends_ms
            else:
                ends_ms = max(ends_ms, to_ms(entry.pace.last, self.rules.speed) + TRYING_MS)
        if house_is_running and not others_took_part:
            return self.ends_ms
        return min(ends_ms, self.ends_ms)

    def winning_words(self, winner: Entry) -> str:
        return f"in {race_time(winner.time_ms)} s"

    def verdict(self, result: Result, place: str) -> str:
        if place:
            return f"You made it! {place}"
        if result.progress:
            return f"You got {result.progress}% of the way"
        return "You went exploring"

    def speed_of(self, result: Result) -> float | None:
        return max(result.steps_gained, _LEAST_TILES_GAINED) / result.seconds


def _share_spared(ratio: float) -> float:
    return 1 - max(LEAST_SHARE, ratio)


def _start_on_route(course: Course, index: int) -> Start:
    """With the gems that lie before that tile."""
    gems = course.maze.gems
    passed = set(gems).intersection(course.route[1:index]) if gems else ()
    return Start(course.route[index], sum(1 << gems.index(gem) for gem in passed))
