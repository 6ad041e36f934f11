"""What a bot makes for in a mode that has no goal."""

from collections.abc import Iterable

from maze_shared.mazes.grid import Grid
from maze_shared.rules.entry import Entry
from maze_shared.rules.race import Race


def prey_in_sight(grid: Grid, tile: int, fog: int, prey: Iterable[int]) -> list[int]:
    x, y = grid.point(tile)
    others = ((other, *grid.point(other)) for other in sorted({*prey} - {tile}))
    return [other for other, a, b in others if not fog or max(abs(a - x), abs(b - y)) <= fog]


def targets_in(race: Race, entry: Entry, tile: int) -> list[int]:
    """For a bot on this tile. A bot that stands on one of them waits there, and is not asked."""
    if not entry.minotaur:
        return list(race.mode.gems)
    prey = (other.racer.tile for other in race.mode.prey(race.clock_ms))
    return prey_in_sight(race.maze, tile, race.rules.fog, prey)
