"""What a bot makes for, when that is not just the next gem or the goal."""

from collections.abc import Collection, Iterable
from math import atan2

from maze_shared.mazes.grid import Grid, Maze
from maze_shared.rules.entry import Entry
from maze_shared.rules.gem_sight import GemSight
from maze_shared.rules.pace import to_ms
from maze_shared.rules.race import Race
from maze_shared.rules.sight import is_in_sight

AT_WORK_MS = 5000  # a teammate who has stepped within this time is trusted with a share


def prey_in_sight(grid: Grid, tile: int, fog: int, prey: Iterable[int]) -> list[int]:
    others = sorted(set(prey) - {tile})
    return [other for other in others if not fog or is_in_sight(grid, tile, other, fog)]


def own_share(maze: Maze, held: int, id: int, at_work: Collection[int]) -> list[int]:
    """This racer's part of the gems that its team lacks. `at_work` has its teammates' ids.

    The maze is cut like a cake, with a slice for each. That depends on nobody's position, so no
    two bots can dither over one gem. One whose slice is empty helps with what is left, but leaves
    one gem to each teammate who has had none. Near the end, the first of those waits at the goal.
    """
    team = sorted({id, *at_work})
    lacking = maze.gems_left(held)
    start_x, start_y = maze.point(maze.start)

    def angle(gem: int) -> float:
        x, y = maze.point(gem)
        return atan2(y - maze.height / 2, x - maze.width / 2)

    def distance(gem: int) -> int:
        x, y = maze.point(gem)
        return abs(x - start_x) + abs(y - start_y)

    slices: dict[int, list[int]] = {each: [] for each in team}
    for index, gem in enumerate(sorted(maze.gems, key=angle)):
        slices[team[index * len(team) // len(maze.gems)]].append(gem)
    shares = {each: [gem for gem in gems if gem in lacking] for each, gems in slices.items()}
    if shares[id]:
        return shares[id]
    untouched = (gems for each, gems in slices.items() if gems and gems == shares[each])
    left_alone = {min(gems, key=distance) for gems in untouched}
    spare = [gem for gem in lacking if gem not in left_alone]
    waiter = next(each for each in team if not shares[each])
    waits = id == waiter and len(lacking) < len(team)
    return sorted(maze.goals) if waits or not spare else spare


class Targets:
    """For a bot that runs beside the race itself. It is told no more than a client would be."""

    def __init__(self, race: Race, entry: Entry) -> None:
        self._race = race
        self._entry = entry
        self._gem_sight = GemSight(entry)

    def from_tile(self, tile: int, held: int) -> list[int]:
        """A bot that stands on one of them waits there, and is not asked for a step."""
        race = self._race
        entry = self._entry
        if race.mode.sides_are_teams:
            return own_share(race.maze, held, entry.id, self._teammates_at_work())
        if entry.racer.maze.goals:
            return []
        if entry.role.hunts:
            prey = (other.racer.tile for other in race.mode.prey(entry, race.clock_ms))
            return prey_in_sight(race.maze, tile, entry.fog, prey)
        if not entry.fog:
            return list(race.mode.gems)
        self._gem_sight.look([tile], race.mode.gems)
        return list(self._gem_sight.known)

    def _teammates_at_work(self) -> list[int]:
        since_ms = self._race.clock_ms - AT_WORK_MS
        speed = self._race.rules.speed
        here = (each for each in self._entry.side.entries if each.left_ms is None)
        return [each.id for each in here if to_ms(each.stepped_at, speed) > since_ms]
