"""The courses that a command line asks for."""

from maze_shared.cli.run import tell
from maze_shared.errors import BadInput
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import RaceOptions


def course_factory(options: RaceOptions, *, any_mode: bool = False) -> CourseFactory:
    """If the reading of a maze file is a guess, it is shown before anything can fail by it."""
    if options.mode_type.racers_meet and not any_mode:
        raise BadInput(f"--mode {options.mode} is only for servers and the arena")
    factory = CourseFactory.of(options)
    for line in factory.file.guess_lines() if factory.file else ():
        tell(line)
    return factory
