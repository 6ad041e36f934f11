"""What modes that rank by score have in common: shared gems, catches and the final places.

Everything is decided one millisecond at a time, once no step can still fall in that millisecond.
So the outcome depends on the times of the steps alone, and not on when `settle` is called.
"""

from collections import defaultdict
from collections.abc import Collection
from heapq import heappop, heappush

from maze_shared.formatting import count
from maze_shared.mazes.grid import FLOOR, Maze
from maze_shared.mazes.seeded_random import SeededRandom
from maze_shared.names import isolated
from maze_shared.rules.entry import Entry, Result, Side
from maze_shared.rules.mode import Caught, Gem, Mode, Rules, Scored, Taken

# A gem is shown this long before it can be taken, so that a slow link costs little.
GEM_WARNING_MS = 2000
SAFE_MS = 3000  # from a hunter, after a catch and after joining
_TRIES_FOR_A_FREE_TILE = 20

Paths = dict[int, list[int]]  # the tiles that each racer stepped onto within one millisecond


class ScoredMode(Mode):
    """A subclass says what a gem, a catch and the goal are worth."""

    ranks_by_score = True
    racers_meet = True
    end_warning_ms = 10_000
    nobody_won = "Nobody scored"

    def __init__(self, maze: Maze, rules: Rules) -> None:
        super().__init__(maze, rules)
        self.entries: dict[int, Entry] = {}  # with those who have quit
        self.hunters: list[Entry] = []
        self._playing: set[int] = set()
        self._tiles: dict[int, int] = {}  # where each racer stood before the undecided millisecond
        self._paths: Paths = {}
        self._paths_ms = 0
        self._due_ms: list[int] = []  # a heap of the milliseconds that are still to be decided
        self._safe_until_ms: dict[int, int] = {}
        self._unmoved: set[int] = set()  # caught, and on the same tile ever since
        self._gems_made = 0
        self._floor = [tile for tile, kind in enumerate(maze.tiles) if kind == FLOOR] or [0]
        self._random = SeededRandom(rules.seed + 1)
        for _ in range(rules.gems_out):
            self._put_gem_out(0)

    def took_gem(self, entry: Entry, ms: int) -> None:
        self.pay(entry, entry.worth, ms)

    def caught(self, hunter: Entry, prey: Entry, ms: int) -> None:
        self.pay(hunter, hunter.worth, ms)

    def reached_goal(self, entry: Entry, ms: int) -> None:
        """It takes no more steps."""
        self.pay(entry, entry.worth, ms)

    def pay(self, entry: Entry, points: int, ms: int) -> None:
        entry.score += points
        self.news.append(Scored(entry.id, ms, entry.score))

    def floor_tile(self, random: SeededRandom) -> int:
        """Each is as likely as any other."""
        return self._floor[random.below(len(self._floor))]

    def entered(self, entry: Entry) -> None:
        self.entries[entry.id] = entry
        self._tiles[entry.id] = entry.racer.tile
        self._decide_at(entry.joined_ms)
        if entry.role.hunts:
            self.hunters.append(entry)
        elif self.hunter:
            self._make_safe(entry, entry.joined_ms)
        # With a goal, the race is over when only hunters are left.
        if not (entry.role.hunts and self.has_goal):
            self._playing.add(entry.id)

    def stepped(self, entry: Entry, ms: int) -> None:
        if not self._paths:
            self._paths_ms = ms
            self._decide_at(ms)
        self._paths.setdefault(entry.id, []).append(entry.racer.tile)
        if entry.racer.finished:
            entry.stop(ms)
            self._playing.discard(entry.id)
            self.reached_goal(entry, ms)
            if not self._playing:
                self.ends_ms = ms

    def withdrawn(self, entry: Entry) -> None:
        self._playing.discard(entry.id)

    def settle(self, before_ms: int) -> list[Side]:
        due = self._due_ms
        while due and due[0] < before_ms and due[0] <= self.ends_ms:
            ms = heappop(due)
            paths = self._paths if ms == self._paths_ms else {}
            # If steps are all that happened, nothing is new for those who stood still.
            only_steps = bool(paths) and not (due and due[0] == ms)
            while due and due[0] == ms:
                heappop(due)
            affected = paths if only_steps else self._tiles
            self._share_gems(ms, paths, affected)
            if self.hunters:
                self._make_catches(ms, paths, affected)
            for id, path in paths.items():
                self._tiles[id] = path[-1]
            paths.clear()
        return []

    def finish(self, ended_ms: int) -> list[Side]:
        self.settle(ended_ms + 1)
        stayed = {entry.side for entry in self.entries.values() if entry.left_ms is None}
        sides = sorted(stayed, key=lambda side: (-side.score, side.id))
        places: dict[int, int] = {}  # by score, so that ties share one
        for place, side in enumerate(sides, 1):
            side.place = places.setdefault(side.score, place)
        if sides and sides[0].score:
            self.won_ms = ended_ms
        return sides

    def is_decided(self) -> bool:
        return not self._playing

    def prey(self, hunter: Entry, ms: int) -> list[Entry]:
        return [entry for entry in self.entries.values() if self._can_catch(hunter, entry, ms)]

    def catch_words(self, caught: Entry, reader: Entry | None) -> str:
        if reader is caught:
            return "You are caught! Run!"
        if reader and reader.role.hunts:
            return f"You caught {isolated(caught.name)}!"
        return f"{isolated(caught.name)} is caught!"

    def winning_words(self, winner: Entry) -> str:
        return f"with a score of {winner.side.score}"

    def verdict(self, result: Result, place: str) -> str:
        entry = result.entry
        if entry.role.hunts and entry.catches:
            return f"You caught someone {count(entry.catches, 'time')}, and came {place}"
        if entry.role.hunts:
            return "No catch this time"
        if entry.gems_taken:
            return f"You took {count(entry.gems_taken, 'gem')}, and came {place}"
        return "No gem this time" if self.rules.gems_out else f"You came {place}"

    def _decide_at(self, ms: int) -> None:
        heappush(self._due_ms, ms)

    def _share_gems(self, ms: int, paths: Paths, affected: Collection[int]) -> None:
        takers: defaultdict[int, set[int]] = defaultdict(set)  # by tile
        for id in affected:
            for tile in paths.get(id) or (self._tiles[id],):
                gem = self.gems.get(tile)
                if gem and gem.live_ms <= ms and self._is_a_runner(self.entries[id], ms):
                    takers[tile].add(id)
        for tile in sorted(takers):
            ids = sorted(takers[tile])
            self.news.append(Taken(self.gems[tile], ids, ms))
            for id in ids:
                self.entries[id].gems_taken += 1
                self.took_gem(self.entries[id], ms)
            self._put_gem_out(ms)  # first, so that the next one is somewhere else
            del self.gems[tile]

    def _put_gem_out(self, ms: int) -> None:
        for _ in range(_TRIES_FOR_A_FREE_TILE):
            tile = self.floor_tile(self._random)
            if tile not in self.gems:
                gem = Gem(self._gems_made, tile, ms, ms + GEM_WARNING_MS)
                self._gems_made += 1
                self.gems[tile] = gem
                self.news.append(gem)
                self._decide_at(gem.live_ms)
                return

    def _make_catches(self, ms: int, paths: Paths, affected: Collection[int]) -> None:
        tiles = self._tiles
        self._unmoved -= {id for id, path in paths.items() if set(path) != {tiles[id]}}
        for hunter in self.hunters:
            if not hunter.is_in_at(ms) or hunter.is_away_at(ms):
                continue
            hunt = [tiles[hunter.id], *paths.get(hunter.id, ())]
            for id in sorted(tiles if hunter.id in paths else affected):
                if id not in paths and tiles[id] not in hunt:
                    continue
                prey = self.entries[id]
                if _meet(hunt, [tiles[id], *paths.get(id, ())]) and self._can_catch(
                    hunter, prey, ms
                ):
                    self._catch(hunter, prey, ms)

    def _is_a_runner(self, entry: Entry, ms: int) -> bool:
        return not entry.role.hunts and entry.time_ms is None and entry.is_in_at(ms)

    def _can_catch(self, hunter: Entry, entry: Entry, ms: int) -> bool:
        if not self._is_a_runner(entry, ms) or entry.is_away_at(ms) or entry.is_teammate_of(hunter):
            return False
        return entry.id not in self._unmoved and ms >= self._safe_until_ms[entry.id]

    def _catch(self, hunter: Entry, prey: Entry, ms: int) -> None:
        self._make_safe(prey, ms)
        self._unmoved.add(prey.id)
        self.news.append(Caught(prey.id, ms, ms + SAFE_MS))
        hunter.catches += 1
        prey.catches += 1
        self.caught(hunter, prey, ms)

    def _make_safe(self, entry: Entry, ms: int) -> None:
        self._safe_until_ms[entry.id] = ms + SAFE_MS
        self._decide_at(ms + SAFE_MS)


def _meet(one: list[int], other: list[int]) -> bool:
    """Whether two racers come onto one tile, or swap tiles. Each path begins where it stood."""
    length = max(len(one), len(other), 2)
    one = one + one[-1:] * (length - len(one))
    other = other + other[-1:] * (length - len(other))
    for now in range(1, length):
        swapped = one[now] == other[now - 1] and other[now] == one[now - 1]
        if swapped or one[now] == other[now]:
            return True
    return False
