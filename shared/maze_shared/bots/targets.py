"""What a bot makes for when its maze has no goal: the shared gems, or the racers that it hunts."""

from collections.abc import Iterable

from maze_shared.mazes.grid import Grid
from maze_shared.rules.entry import Entry
from maze_shared.rules.gem_sight import GemSight
from maze_shared.rules.race import Race
from maze_shared.rules.sight import is_in_sight


def prey_in_sight(grid: Grid, tile: int, fog: int, prey: Iterable[int]) -> list[int]:
    others = sorted(set(prey) - {tile})
    return [other for other in others if not fog or is_in_sight(grid, tile, other, fog)]


class Targets:
    """For a bot that runs beside the race itself. It is told no more than a client would be."""

    def __init__(self, race: Race, entry: Entry) -> None:
        self._race = race
        self._entry = entry
        self._gem_sight = GemSight(entry)

    def from_tile(self, tile: int) -> list[int]:
        """A bot that stands on one of them waits there, and is not asked for a step."""
        race = self._race
        entry = self._entry
        if entry.racer.maze.goals:
            return []
        if entry.role.hunts:
            prey = (other.racer.tile for other in race.mode.prey(race.clock_ms))
            return prey_in_sight(race.maze, tile, entry.fog, prey)
        if not entry.fog:
            return list(race.mode.gems)
        self._gem_sight.look(tile, race.mode.gems)
        return list(self._gem_sight.known)
