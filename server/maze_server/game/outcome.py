"""How each racer did in a race that has ended, whether or not it finished."""

from collections.abc import Iterable
from typing import NamedTuple

from maze_shared.mazes.course import Course
from maze_shared.protocol.messages import Standing
from maze_shared.rules.entry import Entry
from maze_shared.rules.race import Race

_PLACED, _ON_THE_WAY, _QUIT = range(3)


class Showing(NamedTuple):
    entry: Entry
    rank: tuple[int, int]  # lower is ahead, and equal is a tie
    route: int  # the steps of the best route from its start
    left: int  # and from where it got to
    seconds: float  # for which it raced


def showings(race: Race, course: Course) -> list[Showing]:
    """Best first: those with a place, then the others by what they had left, then quitters."""
    found = []
    for entry in race.everyone():
        racer = entry.racer
        route, left = course.steps_left(*entry.start), course.steps_left(racer.tile, racer.held)
        rank = (_PLACED, entry.place) if entry.place else (_ON_THE_WAY, left)
        if entry.left_ms is not None:
            rank = _QUIT, 0
        until_ms = entry.time_ms or entry.left_ms or race.ended_ms or 0
        found.append(Showing(entry, rank, route, left, max(until_ms - entry.joined_ms, 1) / 1000))
    return sorted(found, key=lambda showing: showing.rank)


def counts(race: Race) -> bool:
    """Whether it was run to a result, and not stopped before that or left by everyone."""
    timed_out = race.ended_ms == race.mode.ends_ms and any(e.seq for e in race.entries.values())
    return race.mode.won_ms is not None or timed_out


def standings(race: Race, course: Course, best_first: Iterable[Showing]) -> list[Standing]:
    """A replay's standings, with how far each racer got, and in that order."""
    rows, found = {row.id: row for row in race.standings()}, []
    for entry, *_ in best_first:
        if row := rows.get(entry.id):
            racer = entry.racer
            row.progress = course.progress(racer.tile, racer.held) if race.maze.goals else None
            found.append(row)
    return found
