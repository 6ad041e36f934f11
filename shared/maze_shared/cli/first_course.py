"""The first course of a command that has a store of its own, where a ghost may be."""

import re
from pathlib import Path

from maze_shared.cli.courses import course_factory
from maze_shared.errors import BadInput
from maze_shared.mazes.course import Course
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.ghosts import best_ghost, stored_replay
from maze_shared.options.race_options import LATEST_BEST, RaceOptions
from maze_shared.options.sources import FromReplay
from maze_shared.protocol.links import REPLAY_ID
from maze_shared.replays.ghosts import ghost_course
from maze_shared.replays.replay import course_id, read_replay_file
from maze_shared.store.store import Store


def first_course(
    options: RaceOptions, store: Store, name: str = ""
) -> tuple[CourseFactory, Course]:
    """The factory for options from a command line, and its first course. `name` is for BEST."""
    if isinstance(options.source, FromReplay):
        source = options.source.replay
        is_file = Path(source).exists() or not re.fullmatch(REPLAY_ID, source)
        course = ghost_course(
            read_replay_file(Path(source)) if is_file else stored_replay(store, source)
        )
        return CourseFactory.of_ghost(options, course), course
    factory = course_factory(options, any_mode=True)
    course = factory.course(factory.next_seed())
    if not options.ghost:
        return factory, course
    if factory.varies and not options.daily:  # no course was chosen, so take the last one raced
        if not (latest := best_ghost(store, None, name, None)):
            raise BadInput("--ghost best needs a race that you have finished: run one first")
        return CourseFactory.of_ghost(options.changed({"ghost": LATEST_BEST}), latest), latest
    id = course_id(course.maze, options.speed, options.fog)
    return factory, best_ghost(store, id, name, None) or course
