"""Rush: a few gems are out, the first to reach one takes it, and the highest score wins.

Everything is decided one millisecond at a time, once no step can still fall in that millisecond.
So the outcome depends on the times of the steps alone, and not on when `settle` is called.
"""

from collections import defaultdict
from heapq import heappop, heappush

from maze_shared.mazes.grid import FLOOR, Maze
from maze_shared.mazes.seeded_random import SeededRandom
from maze_shared.rules.entry import Entry
from maze_shared.rules.mode import Mode, Rules
from maze_shared.rules.news import Gem, Scored, Taken
from maze_shared.rules.pace import to_ms
from maze_shared.rules.step import Start

# A gem is shown this long before it can be taken, so that a slow link costs little.
GEM_WARNING_MS = 2000
_TRIES_FOR_A_FREE_TILE = 20


def gems_for(racers: int) -> int:
    """How many gems are out at a time, unless the host has said."""
    return min(3 + racers // 2, 14)


class Rush(Mode):
    def __init__(self, maze: Maze, rules: Rules) -> None:
        super().__init__(maze, rules)
        self.entries: dict[int, Entry] = {}
        self.tiles: dict[int, int] = {}  # where each racer stood before the undecided millisecond
        self.paths: dict[int, list[int]] = {}  # the tiles that racers stepped onto within it
        self._paths_ms = 0
        self._due: list[int] = []  # a heap of the milliseconds that are still to be decided
        self._playing = 0
        self._gems_made = 0
        self._floor = [tile for tile, kind in enumerate(maze.tiles) if kind == FLOOR] or [0]
        self._random = SeededRandom(rules.seed + 1)
        for _ in range(rules.gems_out):
            self._put_gem_out(0)

    def start_of(self, id: int) -> Start:
        return Start(self._floor_tile(SeededRandom(self.rules.seed + 2 + id)))

    def entered(self, entry: Entry) -> None:
        entry.score = 0
        self.entries[entry.id], self.tiles[entry.id] = entry, entry.racer.tile
        self._playing += 1
        self.decide_at(entry.joined_ms)

    def stepped(self, entry: Entry, at: int) -> None:
        ms = to_ms(at, self.rules.speed)
        self.settle(ms)
        if not self.paths:
            self._paths_ms = ms
            self.decide_at(ms)
        self.paths.setdefault(entry.id, []).append(entry.racer.tile)

    def withdrawn(self, entry: Entry) -> None:
        self._playing -= 1

    def settle(self, before_ms: int) -> list[Entry]:
        due = self._due
        while due and due[0] < before_ms and due[0] <= self.ends_ms:
            ms, only_steps = heappop(due), True
            while due and due[0] == ms:
                heappop(due)
                only_steps = False
            paths = self.paths if ms == self._paths_ms else {}
            self.decide(ms, paths, bool(paths) and only_steps)
            for id, path in paths.items():
                self.tiles[id] = path[-1]
            paths.clear()
        return []

    def finish(self, ended_ms: int) -> list[Entry]:
        self.settle(ended_ms + 1)
        stayed = [entry for entry in self.entries.values() if entry.left_ms is None]
        stayed.sort(key=lambda entry: (-(entry.score or 0), entry.id))
        for index, entry in enumerate(stayed):
            tied = index and stayed[index - 1].score == entry.score
            entry.place = stayed[index - 1].place if tied else index + 1
        if stayed and stayed[0].score:
            self.won_ms = ended_ms
        return stayed

    def is_decided(self) -> bool:
        return not self._playing

    def decide_at(self, ms: int) -> None:
        heappush(self._due, ms)

    def decide(self, ms: int, paths: dict[int, list[int]], only_steps: bool) -> None:
        """Decide one millisecond. If `only_steps`, nothing is new for those who stood still."""
        takers: defaultdict[int, list[Entry]] = defaultdict(list)
        for id in paths if only_steps else self.tiles:
            for tile in paths.get(id) or (self.tiles[id],):
                gem, entry = self.gems.get(tile), self.entries[id]
                if gem and gem.live_ms <= ms and entry.is_in_at(ms) and not entry.minotaur:
                    takers[tile] += [] if entry in takers[tile] else [entry]
        for tile in sorted(takers):
            entries = sorted(takers[tile], key=lambda entry: entry.id)
            self.news.append(Taken(self.gems[tile], [entry.id for entry in entries], ms))
            for entry in entries:
                entry.gems_taken += 1
                self.pay(entry, entry.worth, ms)
            self._put_gem_out(ms)  # first, so that the next one is somewhere else
            del self.gems[tile]

    def pay(self, entry: Entry, points: int, ms: int) -> None:
        entry.score = score = (entry.score or 0) + points
        self.news.append(Scored(entry.id, ms, score))

    def _put_gem_out(self, ms: int) -> None:
        for _ in range(_TRIES_FOR_A_FREE_TILE):
            if (tile := self._floor_tile(self._random)) not in self.gems:
                gem = self.gems[tile] = Gem(self._gems_made, tile, ms, ms + GEM_WARNING_MS)
                self._gems_made += 1
                self.news.append(gem)
                self.decide_at(gem.live_ms)
                return

    def _floor_tile(self, random: SeededRandom) -> int:
        """Each is as likely as any other, and all the floor of such a course can be reached."""
        return self._floor[random.below(len(self._floor))]
