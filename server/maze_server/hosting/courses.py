"""Making one room's courses, for whatever options it has at the time."""

from contextlib import suppress
from functools import partial

from maze_server.hosting.recorder import Recorder
from maze_server.hosting.turns import Asker
from maze_server.hosting.workers import Workers
from maze_server.people.seats import Seat
from maze_shared.errors import BadOption, CommandError, StoreError
from maze_shared.mazes.built_in import BUILT_IN
from maze_shared.mazes.course import Course
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.ghosts import best_ghost, stored_replay
from maze_shared.options.race_options import RaceOptions
from maze_shared.options.settings import check_guest_limits
from maze_shared.options.sources import FromReplay
from maze_shared.replays.ghosts import ghost_course
from maze_shared.replays.replay import course_id

_LARGE_REPLAY_BYTES = 20_000


class Courses:
    """It remembers the room's maze file, and any course that never varies."""

    def __init__(self, workers: Workers, recorder: Recorder, asker: Asker, *, solo: bool) -> None:
        self._workers = workers
        self._recorder = recorder
        self._asker = asker
        self._solo = solo
        self._opened: CourseFactory | None = None
        self._same: tuple[object, Course] | None = None  # if every race with this key has it

    def open(self, factory: CourseFactory, course: Course | None) -> None:
        """What the room is opened with. It may hold a file, which is never read again."""
        self._opened = factory
        if course and not factory.varies:
            self._same = factory.options.course_key, course

    async def first(self, options: RaceOptions) -> tuple[RaceOptions, Course]:
        """Open a guest's room. Return its options, with whatever a replay sets, and its course."""
        factory = await self._factory(options)
        course = factory.fixed or await self._workers.make(factory, self._asker)
        self.open(factory, course)
        return factory.options, course

    async def make(self, options: RaceOptions, host: Seat | None) -> Course | CommandError:
        """An error says why there is no course, in words that any guest may see."""
        try:
            course = await self._make(options)
        except StoreError:
            return CommandError("the server cannot read its store just now")
        except CommandError as error:
            if options.maze and options.maze not in BUILT_IN:
                return BadOption(str(error).replace(options.maze, "the server's maze"), "maze")
            return error
        if not (options.ghost_is_own_best and host and (self._solo or host.player)):
            return course
        options = options.with_replay(course)
        id = course_id(course.maze, options.speed, options.fog)
        player = None if self._solo else host.player  # some stored solo games have only names
        with suppress(CommandError):
            find = partial(best_ghost, course=id, name=host.name, player=player)
            return await self._recorder.read(find) or course
        return course

    async def _make(self, options: RaceOptions) -> Course:
        if self._same and self._same[0] == options.course_key:
            return self._same[1]
        factory = await self._factory(options)
        course = factory.fixed or await self._workers.make(factory, self._asker)
        if not factory.varies:
            self._same = factory.options.course_key, course
        return course

    async def _factory(self, options: RaceOptions) -> CourseFactory:
        opened = self._opened
        if opened and opened.fixed and options.ghost == opened.options.ghost:
            return CourseFactory.of_ghost(options, opened.fixed)
        if not isinstance(source := options.source, FromReplay):
            return opened.with_options(options) if opened else CourseFactory.of(options)
        file = await self._recorder.read(partial(stored_replay, id=source.replay))
        large = len(file) > _LARGE_REPLAY_BYTES
        job = partial(ghost_course, file)
        course = await self._workers.run(job, large=large, asker=self._asker, cost=len(file))
        factory = CourseFactory.of_ghost(options, course)
        if not self._solo:
            check_guest_limits({"size": factory.options.size, "gems": factory.options.gems})
        return factory
