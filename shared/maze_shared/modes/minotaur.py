"""Minotaur: a rush in which one racer, in fog, hunts the others for their gems."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from maze_shared.modes.rush import Rush
from maze_shared.protocol.messages import Round
from maze_shared.rules.entry import Entry, Result, Role
from maze_shared.rules.mode import Candidate, Feat

_GEMS_A_CATCH = 2
_LEAST_PEOPLE = 3  # for one of them to hunt
_CATCH = Feat("Mighty Minotaur", "Caught someone {} as the Minotaur.", "time")
_ESCAPE = Feat("Escape artist", "Kept away from the Minotaur for {}, start to end.", "round")


class Minotaur(Rush):
    """The match's leader hunts. Outside a match, people take turns."""

    name = "minotaur"
    label = "Minotaur"
    title = "Minotaur"
    defaults: ClassVar[Mapping[str, Any]] = {
        **Rush.defaults,
        "size": (27, 19),
        "speed": 8,
        "fog": 2,
    }
    racer = Role("racer", "Grab the gems.", sees_through_fog=True)
    hunter = Role("Minotaur", "Catch them!", hunts=True)
    blind_words = "The Minotaur might be looking, so this screen shows only scores and catches."

    @classmethod
    def card(cls, role: Role | None, *, fog: bool, gems: bool) -> Round:
        if role is None:
            return Round(cls.title, "One racer hunts the others, and steals the gems they grab.")
        if role.hunts:
            sight = " You see only what is near." if fog else ""
            return Round("You are the Minotaur", f"Run into the others to steal their gems.{sight}")
        how = "hunts half blind" if fog else "hunts you"
        text = f"Grab gems, and keep away from the Minotaur, who {how} and steals them."
        return Round(cls.title, text)

    @classmethod
    def choose_hunter(cls, people: Sequence[Candidate]) -> Candidate | None:
        if len(people) < _LEAST_PEOPLE:
            return None
        return min(people, key=lambda person: (-person.points, person.hunted_in))

    def caught(self, hunter: Entry, prey: Entry, ms: int) -> None:
        stolen = min(prey.score, _GEMS_A_CATCH * prey.worth)
        self.pay(prey, -stolen, ms)
        self.pay(hunter, max(stolen, hunter.worth), ms)

    def leaving_words(self, entry: Entry) -> str:
        return "The Minotaur has left, so the gems are safe." if entry.role.hunts else ""

    def feats(self, result: Result) -> Mapping[Feat, int]:
        entry = result.entry
        if entry.role.hunts:
            return {_CATCH: entry.catches}
        was_hunted = any(
            _played_throughout(hunter) and not hunter.is_teammate_of(entry)
            for hunter in self.hunters
        )
        escaped = was_hunted and _played_throughout(entry) and not entry.catches
        return {_ESCAPE: int(escaped)}


def _played_throughout(entry: Entry) -> bool:
    return bool(entry.seq) and not (entry.joined_ms or entry.away_ms) and entry.left_ms is None
