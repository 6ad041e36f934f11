"""Expedition: a race for gems in fog, in which a gem that anyone takes counts for the whole team.

The goal opens when the team has them all, and the first member to stand on it finishes for all
who have stepped. Each millisecond is decided as a whole, so only the times of the steps matter.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from maze_shared.formatting import count, race_time, teams_win, time_against
from maze_shared.mazes.course import Course
from maze_shared.mazes.grid import Maze
from maze_shared.modes.race import FirstToGoal
from maze_shared.protocol.looks import TEAMS
from maze_shared.protocol.messages import Round
from maze_shared.rules.entry import Entry, HeadStart, Result, Role, Side
from maze_shared.rules.mode import Fetched, Rules
from maze_shared.rules.step import Start

# Of the gems. A team starts with this share, times the part of the strongest team that it lacks.
_MOST_SHARE_HELD = 0.75


class Expedition(FirstToGoal):
    """With no teams, everyone is one team against the clock."""

    name = "expedition"
    label = "Expedition, as a team"
    title = "Expedition"
    defaults: ClassVar[Mapping[str, Any]] = {
        "size": (31, 21),
        "algorithm": "kruskal",
        "loops": 1,
        "start": "centre",
        "gems": 8,
        "fog": 3,
        "speed": 7,  # slow enough that three together outrun one who is quick at the keys
    }
    racers_meet = True
    sides_are_teams = True
    can_be_rated = False
    racer = Role("explorer", "Split up, and fetch the gems.")
    nobody_won = "Nobody got home"

    def __init__(self, maze: Maze, rules: Rules) -> None:
        super().__init__(maze, rules)
        self._held: dict[Side, int] = {}
        self._home: set[Side] = set()
        # Who stepped onto which tiles, within the millisecond that is still to be decided.
        self._paths: defaultdict[Entry, list[int]] = defaultdict(list)
        self._paths_ms = 0

    @classmethod
    def card(cls, role: Role | None, *, fog: bool, gems: bool) -> Round:
        text = "Split up! A gem that anyone takes counts for all. Then one of you reaches the star."
        return Round(cls.title, text)

    @classmethod
    def head_start(cls, course: Course, ratio: float) -> HeadStart:
        """A weaker team starts with the gems that lie farthest out of the way."""
        maze = course.maze
        gems = [1 << index for index in range(len(maze.gems))]
        gems.sort(key=lambda gem: -course.steps_left(maze.start, maze.all_gems & ~gem))
        how_many = min(round(len(gems) * _MOST_SHARE_HELD * (1 - ratio)), len(gems) - 1)
        return HeadStart(Start(maze.start, sum(gems[: max(how_many, 0)])))

    @classmethod
    def shown_head_start(cls, ratio: float) -> tuple[int | None, int | None]:
        return None, None

    def allows_start(self, entry: Entry, course: Course) -> bool:
        has_work_to_do = not entry.start.held or entry.start.held != self.maze.all_gems
        is_with_its_team = entry.start == entry.side.entries[0].start
        return entry.start.tile == self.maze.start and has_work_to_do and is_with_its_team

    def entered(self, entry: Entry) -> None:
        entry.racer.held = self._held.setdefault(entry.side, entry.start.held)
        if entry.side in self._home:
            entry.stop()
        else:
            super().entered(entry)

    def stepped(self, entry: Entry, ms: int) -> None:
        self._paths[entry].append(entry.racer.tile)
        self._paths_ms = ms

    def settle(self, before_ms: int) -> list[Side]:
        if self._paths and self._paths_ms < before_ms:
            sides = {entry.side for entry in self._paths}
            for side in sorted(sides, key=lambda side: side.id):
                self._share_gems(side)
                self._finish_if_home(side)
            self._paths.clear()
        return super().settle(before_ms)

    def is_decided(self) -> bool:
        return not self._paths and super().is_decided()

    def who_won(self, winners: Sequence[Entry]) -> str:
        teams = sorted({entry.team for entry in winners if entry.team is not None})
        return teams_win([TEAMS[team] for team in teams]) if teams else "Everyone is home"

    def verdict(self, result: Result, place: str) -> str:
        entry = result.entry
        took = f"You took {count(entry.gems_taken, 'gem')}"
        if entry.time_ms is not None:
            return f"{took}, and your team was home in {race_time(entry.time_ms)} s"
        lacking = len(self.maze.gems_left(entry.racer.held))
        if lacking:
            return f"{took}, and your team had {lacking} to go"
        return f"{took}, but nobody reached the open star"

    def time_words(self, behind_ms: int) -> str:
        return time_against(behind_ms, "a perfect run alone", "Together you beat a perfect run")

    def speed_of(self, result: Result) -> float | None:
        return None

    def _share_gems(self, side: Side) -> None:
        steppers = sorted(self._paths, key=lambda entry: entry.id)
        for index, tile in enumerate(self.maze.gems):
            if self._held[side] >> index & 1:
                continue
            takers = [each for each in steppers if each.side is side and tile in self._paths[each]]
            if not takers:
                continue
            self._held[side] |= 1 << index
            takers[0].gems_taken += 1
            self.news.append(Fetched(side.id, index, takers[0].id, self._paths_ms))
            for entry in side.entries:
                entry.racer.held = self._held[side]

    def _finish_if_home(self, side: Side) -> None:
        if self._held[side] != self.maze.all_gems or side in self._home:
            return
        for entry in side.entries:
            tiles = self._paths.get(entry) or [entry.racer.tile]
            if entry.left_ms is None and not self.maze.goals.isdisjoint(tiles):
                self._home.add(side)
                self.finish_side(side, self._paths_ms)
                return
