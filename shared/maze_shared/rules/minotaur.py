"""Minotaur: a rush in which one racer, in fog, hunts the others for their gems."""

from maze_shared.mazes.grid import Maze
from maze_shared.rules.entry import Entry
from maze_shared.rules.mode import Rules
from maze_shared.rules.news import Caught
from maze_shared.rules.rush import Rush

SAFE_MS = 3000  # after a catch, and after joining
_GEMS_A_CATCH = 2


class Minotaur(Rush):
    def __init__(self, maze: Maze, rules: Rules) -> None:
        super().__init__(maze, rules)
        self._hunter: Entry | None = None
        self._safe_until_ms: dict[int, int] = {}
        self._unmoved: set[int] = set()  # caught, and on the same tile ever since

    def is_in_fog(self, entry: Entry) -> bool:
        return entry.minotaur and self.rules.fog > 0

    def prey(self, ms: int) -> list[Entry]:
        return [entry for entry in self.entries.values() if self._can_be_caught(entry, ms)]

    def entered(self, entry: Entry) -> None:
        super().entered(entry)
        if entry.minotaur:
            self._hunter = entry
        else:
            self._make_safe(entry, entry.joined_ms)

    def decide(self, ms: int, paths: dict[int, list[int]], only_steps: bool) -> None:
        super().decide(ms, paths, only_steps)
        hunter, tiles = self._hunter, self.tiles
        self._unmoved -= {id for id, path in paths.items() if set(path) != {tiles[id]}}
        if not hunter or not hunter.is_in_at(ms) or hunter.is_away_at(ms):
            return
        hunt = [tiles[hunter.id], *paths.get(hunter.id, ())]
        for id in sorted(paths if only_steps and hunter.id not in paths else tiles):
            if id not in paths and tiles[id] not in hunt:
                continue
            entry = self.entries[id]
            if _meet(hunt, [tiles[id], *paths.get(id, ())]) and self._can_be_caught(entry, ms):
                self._catch(hunter, entry, ms)

    def _can_be_caught(self, entry: Entry, ms: int) -> bool:
        if entry.minotaur or entry.id in self._unmoved or ms < self._safe_until_ms[entry.id]:
            return False
        return entry.is_in_at(ms) and not entry.is_away_at(ms)

    def _catch(self, hunter: Entry, entry: Entry, ms: int) -> None:
        lost = min(entry.score or 0, _GEMS_A_CATCH * entry.worth)
        self._make_safe(entry, ms)
        self._unmoved.add(entry.id)
        self.news.append(Caught(entry.id, ms, ms + SAFE_MS))
        hunter.catches, entry.catches = hunter.catches + 1, entry.catches + 1
        self.pay(entry, -lost, ms)
        self.pay(hunter, max(lost, hunter.worth), ms)

    def _make_safe(self, entry: Entry, ms: int) -> None:
        self._safe_until_ms[entry.id] = ms + SAFE_MS
        self.decide_at(ms + SAFE_MS)


def _meet(one: list[int], other: list[int]) -> bool:
    """Whether two racers come onto one tile, or swap tiles. Each path begins where it stood."""
    steps = max(len(one), len(other), 2)
    one, other = one + one[-1:] * (steps - len(one)), other + other[-1:] * (steps - len(other))
    return any(
        one[n] == other[n] or (one[n] == other[n - 1] and other[n] == one[n - 1])
        for n in range(1, steps)
    )
