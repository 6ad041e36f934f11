"""A bot's steps in words: what it chose, and what it was doing when its time ran out."""

from typing import NamedTuple

from maze_shared.bots.failure import Late
from maze_shared.mazes.grid import HEADINGS, WALL, Maze
from maze_shared.rules.step import UNDO, Racer

WAYS = {"N": "north", "E": "east", "S": "south", "W": "west", UNDO: "undo"}
_LAST_STEPS = 200  # the steps that are looked at, unless the run had fewer than twice as many
_FEWEST_STEPS = 4  # that can show a pattern
_LAPS = 4  # of the same tiles, which make it going round


class Stuck(NamedTuple):
    """What a bot did over and over."""

    words: str
    since: int  # the number of the step from which it did nothing else


def point_in_words(maze: Maze, tile: int) -> str:
    x, y = maze.point(tile)
    return f"{x},{y}"


def how_stuck(maze: Maze, steps: str) -> Stuck | None:
    count = min(_LAST_STEPS, len(steps) // 2)
    if count < _FEWEST_STEPS:
        return None
    racer = Racer(maze)
    tiles = [maze.start]
    for step in steps:
        racer.take(step)
        tiles.append(racer.tile)
    last_tiles = set(tiles[-count:])
    last_steps = set(steps[-count:])
    first, *others = (point_in_words(maze, tile) for tile in sorted(last_tiles))
    if not others and last_steps == {UNDO}:
        words = f"chose undo at {first}, with nothing left to undo"
    elif not others:
        walls = " and ".join(WAYS[step] for step in sorted(last_steps - {UNDO}))
        words = f"pushed at the wall {walls} of {first}"
    elif len(others) == 1:
        words = f"went back and forth between {first} and {others[0]}"
    elif _LAPS * len(last_tiles) <= count:
        words = f"went round the same {len(last_tiles)} tiles, near {first}"
    else:
        return None
    while tiles and tiles[-1] in last_tiles:
        tiles.pop()
    since = len(tiles) + 1
    return Stuck(f"from step {since} it {words}", since)


def late(maze: Maze, steps: str) -> Late:
    advice = (
        "Step through the run to see where it goes wrong. view.visits(point) tells a bot where it "
        "has been before."
    )
    reason = "did not arrive in time"
    if stuck := how_stuck(maze, steps):
        reason += f": {stuck.words}"
    return Late(reason, advice=advice)


def choice_in_words(maze: Maze, tile: int, step: str) -> str:
    """For a debugger. It is empty for no step."""
    if not step:
        return ""
    if step in HEADINGS and maze.kind(maze.beside(tile, step)) == WALL:
        return f"Chose {step}, {WAYS[step]}: a wall"
    return f"Chose {step}, {WAYS[step]}"
