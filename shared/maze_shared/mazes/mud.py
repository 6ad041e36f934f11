"""Mud: floor that costs more to step onto. It is for searches, and never in a race."""

from collections.abc import Sequence

from maze_shared.mazes.grid import Grid
from maze_shared.mazes.seeded_random import SeededRandom

MUD_COST = 5
_CHANCES = 1000  # a share is rounded to one in this many


def scatter_mud(grid: Grid, share: float, seed: int) -> bytes:
    """The cost of each tile."""
    rng = SeededRandom(seed + 1)
    return bytes(MUD_COST if rng.below(_CHANCES) < _CHANCES * share else 1 for _ in grid.tiles)


def cost_of(route: Sequence[int], costs: bytes) -> int:
    """A route begins with the tile on which it starts, which costs nothing."""
    return sum(costs[tile] for tile in route[1:])
