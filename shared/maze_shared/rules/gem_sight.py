"""What a racer in fog knows of the shared gems: only what it has seen."""

from collections.abc import Collection, Mapping

from maze_shared.mazes.limits import MAX_GEMS
from maze_shared.rules.entry import Entry
from maze_shared.rules.mode import Gem
from maze_shared.rules.sight import is_in_sight


class GemSight:
    """A gem stays on a racer's map until the racer sees that it has gone.

    To be told any sooner would be to learn where a rival is. A hunter has no use for gems, and
    forgets each as it goes out of sight.
    """

    def __init__(self, entry: Entry) -> None:
        self.known: dict[int, Gem] = {}  # by tile, the longest known first
        self._entry = entry

    def look(self, tiles: Collection[int], out: Mapping[int, Gem]) -> tuple[list[Gem], list[Gem]]:
        """Look from these tiles. Return the gems that come onto the map, and those that go."""
        found = [
            gem
            for gem in out.values()
            if self._can_see(tiles, gem) and self.known.get(gem.tile) != gem
        ]
        lost = []
        remembered = []
        for gem in self.known.values():
            if self._can_see(tiles, gem):
                if out.get(gem.tile) != gem:
                    lost.append(gem)
            elif self._entry.role.hunts:
                lost.append(gem)
            else:
                remembered.append(gem)
        too_many = len(self.known) + len(found) - len(lost) - MAX_GEMS
        lost += remembered[: max(too_many, 0)]
        for gem in lost:
            del self.known[gem.tile]
        for gem in found:
            self.known[gem.tile] = gem
        return found, lost

    def _can_see(self, tiles: Collection[int], gem: Gem) -> bool:
        maze = self._entry.racer.maze
        return any(is_in_sight(maze, tile, gem.tile, self._entry.fog) for tile in tiles)
