"""The running rule: a run follows its corridor, round bends, to a junction, dead end or gem."""

from maze_shared.mazes.grid import HEADINGS, OPPOSITE, UNSEEN, WALL
from maze_shared.rules.step import Racer

STOP = "stop"
WAIT = "wait"


def run_on(racer: Racer, last_step: str) -> str:
    """The next step of a run, or STOP, or WAIT while fog hides a tile beside this one."""
    if racer.picked_up:
        return STOP
    grid = racer.maze
    tile = racer.tile
    ahead = {heading: grid.kind(grid.beside(tile, heading)) for heading in HEADINGS}
    if UNSEEN in ahead.values():
        return WAIT
    back = OPPOSITE.get(last_step)
    ways = [way for way, kind in ahead.items() if kind != WALL and way != back]
    return ways[0] if len(ways) == 1 else STOP
