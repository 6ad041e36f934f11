"""A bot's steps in words: what it chose, and what it was doing when its time ran out."""

from typing import NamedTuple

from maze_shared.mazes.grid import HEADINGS, WALL, Maze
from maze_shared.rules.step import UNDO, Racer

WAYS = {"N": "north", "E": "east", "S": "south", "W": "west", UNDO: "undo"}
_LAST_STEPS = 200  # the steps that are looked at, unless the run had fewer than twice as many


class Stuck(NamedTuple):
    words: str
    since: int  # the number of the step from which it did nothing else


def how_stuck(maze: Maze, steps: str) -> Stuck | None:
    racer, tiles = Racer(maze), [maze.start]
    for step in steps:
        racer.take(step)
        tiles.append(racer.tile)
    if (count := min(_LAST_STEPS, len(steps) // 2)) < 4:
        return None
    last = set(tiles[-count:])
    since = next((n + 2 for n in reversed(range(len(tiles))) if tiles[n] not in last), 1)
    first, *others = ("{},{}".format(*maze.point(tile)) for tile in sorted(last))
    if not others and (chosen := set(steps[-count:])) == {UNDO}:
        words = f"chose undo at {first}, with nothing left to undo"
    elif not others:
        walls = " and ".join(WAYS[step] for step in sorted(chosen - {UNDO}))
        words = f"pushed at the wall {walls} of {first}"
    elif len(others) == 1:
        words = f"went back and forth between {first} and {others[0]}"
    elif 4 * len(last) <= count:
        words = f"went round the same {len(last)} tiles, near {first}"
    else:
        return None
    return Stuck(f"from step {since} it {words}", since)


def why_late(maze: Maze, steps: str) -> str:
    stuck = how_stuck(maze, steps)
    return f"did not arrive in time{f': {stuck.words}' if stuck else ''}"


def choice_in_words(maze: Maze, tile: int, step: str) -> str:
    """For a debugger. It is empty for no step."""
    blocked = step in HEADINGS and maze.kind(maze.beside(tile, step)) == WALL
    return step and f"Chose {step}, {WAYS[step]}{': a wall' if blocked else ''}"
