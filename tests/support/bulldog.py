"""Bulldog: runners dash for the star, past a guard in fog who scores for each one that it tags."""

from typing import ClassVar

from maze_shared.protocol.messages import Round
from maze_shared.rules.entry import Role
from maze_shared.rules.scored import ScoredMode
from maze_shared.rules.step import Start


class Bulldog(ScoredMode):
    name = "bulldog"
    label = "Get past the guard"
    title = "Bulldog"
    defaults: ClassVar = {"size": (15, 11), "loops": 1, "fog": 3, "time_limit": 30}
    has_goal = True
    racer = Role("runner", "Run for the star.", sees_through_fog=True)
    hunter = Role("guard", "Tag them!", hunts=True)

    @classmethod
    def card(cls, role, *, fog, gems):
        if role and role.hunts:
            return Round("You are the guard", "Each runner that you tag is a point.")
        return Round(cls.title, "The star is worth 3, and each tag costs 1.")

    @classmethod
    def choose_hunter(cls, people):
        return min(people, key=lambda person: person.hunted_in) if people[1:] else None

    def start_of(self, id, role):
        return Start(min(self.maze.goals) if role.hunts else self.maze.start)

    def reached_goal(self, entry, ms):
        self.pay(entry, max(3 - entry.catches, 1), ms)
