"""Making one room's courses, for whatever options it has at the time."""

from contextlib import suppress
from functools import partial

from maze_server.game.seats import Seat
from maze_server.hosting.recorder import Recorder
from maze_server.hosting.workers import Workers
from maze_shared.errors import CommandError
from maze_shared.mazes.grid import Course
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.ghosts import best_ghost, stored_replay
from maze_shared.options.guest_limits import within_limits
from maze_shared.options.race_options import RaceOptions
from maze_shared.records.ghosts import ghost_course
from maze_shared.records.replay import course_id

_LARGE_REPLAY_BYTES = 20_000


class Courses:
    def __init__(self, workers: Workers, recorder: Recorder, *, solo: bool) -> None:
        self._workers, self._recorder, self._solo = workers, recorder, solo
        self._opened: CourseFactory | None = None
        self._same: tuple[RaceOptions, Course] | None = None  # if every race has this course

    def open(self, factory: CourseFactory, course: Course | None) -> None:
        """What the room is opened with. It may hold a file, which is never read again."""
        self._opened = factory
        if course and not factory.varies:
            self._same = factory.options, course

    def at_once(self, options: RaceOptions) -> Course | None:
        same = self._same and self._same[0] == options and not options.ghost_is_own_best
        return self._same[1] if self._same and same else None

    async def factory(self, options: RaceOptions) -> CourseFactory:
        opened = self._opened
        if opened and opened.fixed and options.ghost == opened.options.ghost:
            return CourseFactory.of_ghost(options, opened.fixed)
        if not options.replayed:
            return opened.with_options(options) if opened else CourseFactory.of(options)
        file = await self._recorder.read(partial(stored_replay, id=options.replayed))
        course = await self._workers.run(
            partial(ghost_course, file), large=len(file) > _LARGE_REPLAY_BYTES
        )
        if not self._solo:
            within_limits(CourseFactory.of_ghost(RaceOptions(), course).options)
        return CourseFactory.of_ghost(options, course)

    async def make(self, options: RaceOptions, host: Seat | None) -> tuple[Course, RaceOptions]:
        """A course, and the options with whatever its ghost sets."""
        if self._same and self._same[0] == options:
            course = self._same[1]
        else:
            factory = await self.factory(options)
            options, course = factory.options, factory.fixed or await self._workers.make(factory)
            self._same = self._same if factory.varies else (options, course)
        if options.ghost_is_own_best and host and (self._solo or host.player):
            id = course_id(course.maze, options.speed, options.fog)
            # Solo games from before there were players have only names.
            find = partial(
                best_ghost, course=id, name=host.name, player=None if self._solo else host.player
            )
            with suppress(CommandError):
                best = await self._recorder.read(find)
                course = best or course
        return course, options
