"""The show after a race: everyone's trails, played together."""

from collections.abc import Iterator

from maze_shared.mazes.grid import NOWHERE, Maze
from maze_shared.protocol.messages import TrailShown
from maze_shared.rules.step import Racer, Start

SHOW_MS = 6000


def trails_at(maze: Maze, trails: list[TrailShown], ms: int) -> Iterator[tuple[int, list[int]]]:
    """Each racer's id, and every tile that it has stood on this far into the show."""
    for trail in trails:
        if (start := maze.tile_at(trail.start.x, trail.start.y)) == NOWHERE or not trail.counts:
            continue
        part, within = divmod(min(ms, SHOW_MS) * len(trail.counts), SHOW_MS)
        before, after = [0, *trail.counts, trail.counts[-1]][part : part + 2]
        racer = Racer(maze, Start(start))
        tiles = [start]
        for step in trail.steps[: before + (after - before) * within // SHOW_MS]:
            racer.take(step)
            tiles.append(racer.tile)
        yield trail.id, tiles
