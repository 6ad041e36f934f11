"""House bots in a race. They hand in steps like any racer, and the rules treat them alike."""

from collections import deque
from collections.abc import Callable

from maze_shared.bots.strategies import STRATEGIES
from maze_shared.bots.targets import Targets
from maze_shared.bots.view import Knowledge, visible_tiles
from maze_shared.options.values import HouseBot
from maze_shared.protocol.limits import TICK_MS
from maze_shared.rules.entry import Entry
from maze_shared.rules.pace import gap_for
from maze_shared.rules.race import Race
from maze_shared.rules.step import Racer

# Steps are handed in this far ahead of their time, so that a late tick does not slow a bot.
_AHEAD_MS = 2 * TICK_MS


class HouseRacer:
    """One house bot in one race."""

    def __init__(self, bot: HouseBot, entry: Entry, race: Race) -> None:
        self._strategy = STRATEGIES[bot.strategy]
        self._entry = entry
        self._race = race
        self._racer = Racer(entry.racer.maze, entry.start)  # where its steps so far will leave it
        self._knowledge = Knowledge(entry.racer.maze, entry.fog)
        self._targets = Targets(race, entry)
        self._gap = gap_for(bot.speed, race.rules.speed)
        self._due = self._gap
        self._step = ""

    def work(self, clock_ms: int) -> bool:
        """Think or step once. Return whether there is more to do at this time."""
        race = self._race
        racer = self._racer
        racer.held |= self._entry.racer.held  # with any that a teammate has taken
        if racer.finished or self._entry.stopped or self._entry.id not in race.entries:
            return False
        if not self._step:
            targets = self._targets.from_tile(racer.tile, racer.held)
            if racer.tile in targets:
                return False
            seen = visible_tiles(race.maze, racer.tile, self._entry.fog)
            self._knowledge.arrive(racer.tile, seen, racer.held, targets)
            self._step = self._strategy(self._knowledge.view)
            return True
        arrival = max(self._due, clock_ms * race.rules.speed)
        if arrival > (clock_ms + _AHEAD_MS) * race.rules.speed:
            return False
        race.submit(self._entry, self._step, arrival)
        racer.take(self._step)
        self._step = ""
        self._due = arrival + self._gap
        return True


def run_house(bots: deque[HouseRacer], clock_ms: int, may_think: Callable[[], bool]) -> None:
    """Let the bots take turns until none has anything to do, or their time is up."""
    idle = 0
    while idle < len(bots) and may_think():
        idle = 0 if bots[0].work(clock_ms) else idle + 1
        bots.rotate(-1)
