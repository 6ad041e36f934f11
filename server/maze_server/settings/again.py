"""What `again` means: the last race's maze once more, a new one, or a bigger one."""

import math
from typing import Any

from maze_server.people.audience import Member
from maze_server.settings.room_settings import RoomSettings
from maze_shared.mazes.course import Course
from maze_shared.mazes.grid import Point
from maze_shared.mazes.limits import MAX_SIDE
from maze_shared.options import values
from maze_shared.options.race_options import BEST, MAX_GUEST_SIDE, SIZES, RaceOptions
from maze_shared.options.sources import FromFile, Generated


def race_again(
    settings: RoomSettings, host: Member, last: RaceOptions, course: Course, maze: str
) -> None:
    """`last` and `course` are those of the last race."""
    if maze == "same":
        settings.edit(host, lambda options: _retry(options, last, course), once=True)
        return
    if maze == "bigger" or not isinstance(settings.race.source, Generated):
        width, height = course.maze.width, course.maze.height
        if maze == "bigger":
            width, height = _size_above((width, height))
        most = MAX_GUEST_SIDE if settings.limited else MAX_SIDE
        size = min(max(width | 1, 5), most), min(max(height | 1, 3), most)
        settings.edit(host, lambda options: options.changed({"size": size}), once=False)
    settings.edit(host, lambda options: options.changed({"seed": None}), once=True)


def _retry(options: RaceOptions, last: RaceOptions, course: Course) -> RaceOptions:
    """The last race's course, against the ghost of the host's best run on it."""
    changes: dict[str, Any] = {}
    if last.allows_a_ghost:
        changes["ghost"] = last.ghost or BEST
    if isinstance(last.source, Generated | FromFile):
        changes["seed"] = course.seed
    return options.with_course_of(last).changed(changes)


def _size_above(size: Point) -> Point:
    """The next of the sizes that are offered, or past them half as large again."""
    larger = (each for each in map(values.size, SIZES) if math.prod(each) > math.prod(size))
    return next(larger, (size[0] * 3 // 2, size[1] * 3 // 2))
