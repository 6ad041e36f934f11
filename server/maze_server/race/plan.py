"""All that is settled about a race before it starts."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from maze_server.people.seats import Seat
from maze_shared.mazes.course import Course
from maze_shared.options.race_options import RaceOptions
from maze_shared.protocol.messages import Round
from maze_shared.rules.entry import HeadStart, Role
from maze_shared.rules.mode import Rules


class Stakes(NamedTuple):
    """What a race counts for."""

    rated: bool = False
    promised_rating: bool = False  # whether the lobby said so, which also needs two players
    for_month: bool = False  # whether a match of such races enters the month's table
    timed: bool = False  # whether its times may be best times
    listed: bool = False  # whether anyone could have found the room
    # If so, it counts once a person has stepped, however it ends. If none does, it is void: it is
    # not stored, and gives nothing of its course away.
    from_first_step: bool = False


@dataclass
class Plan:
    """A programme makes one for each race."""

    number: int
    course: Course
    options: RaceOptions
    rules: Rules
    zero_ms: int  # the room's time when the race clock reads 0
    zero_utc_ms: int  # the same moment, since 1970
    stakes: Stakes
    cards: Mapping[Role | None, Round] | None = None  # for the countdown. None is a watcher's role
    head_start: Callable[[Seat], HeadStart] | None = None
    hunter: Seat | None = None  # a house bot that hunts has no seat in the room
    only_server_run_count: bool = False  # if so, anyone else races for fun
    closed_words: str = ""  # if there are any, a racer who comes late is told them, and waits
    # What a watcher with no key is told in place of the maze, under fog. With None, it sees all.
    blind_words: str | None = None
