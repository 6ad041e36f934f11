"""The rooms of one server: its own, and those that guests make."""

import logging
from collections.abc import Callable
from functools import partial

from maze_server.config import Config
from maze_server.game.room import Room
from maze_server.hosting import ids
from maze_server.hosting.courses import Courses
from maze_server.hosting.recorder import Recorder
from maze_server.hosting.room_runner import RoomRunner, Services
from maze_server.hosting.scheduler import Scheduler
from maze_server.hosting.workers import Workers
from maze_server.net.fair_share import Core
from maze_server.net.metrics import Metrics
from maze_shared.clock import now_ms
from maze_shared.errors import CommandError, StoreError
from maze_shared.mazes.grid import Course
from maze_shared.options import daily
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.guest_limits import guest_options, split_settings, without_nils
from maze_shared.options.room_options import RoomOptions
from maze_shared.protocol.codec import ProtocolError
from maze_shared.protocol.limits import TICK_MS
from maze_shared.protocol.links import MAIN_ROOM

log = logging.getLogger("maze")


class Rooms:
    def __init__(
        self, config: Config, recorder: Recorder, metrics: Metrics, server_id: Callable[[], str]
    ) -> None:
        self.guests: dict[str, RoomRunner] = {}
        self.draining = False
        self._config = config
        self._server_id = server_id
        self._being_made = 0
        self._with_bots = (0, 0)  # the tick in which they were counted, and the count
        self._closed_rooms_steps = 0
        self._workers = Workers()
        self._new_courses = partial(Courses, self._workers, recorder, solo=config.solo)
        self._services = Services(
            recorder=recorder,
            metrics=metrics,
            core=Core(),
            scheduler=Scheduler(metrics),
            guests_with_bots=self._guests_with_bots,
            new_replay_id=lambda: ids.new_replay_id(server_id()),
            ended=self._ended,
        )
        self._own: RoomRunner | None = None
        self._first_course: Course | None = config.course
        metrics.rooms.set_function(lambda: len(self.guests) + 1)
        metrics.count_steps = lambda: (
            self._closed_rooms_steps + sum(r.room.phases.steps for r in self.all())
        )

    def all(self) -> list[RoomRunner]:
        return [*filter(None, [self._own]), *self.guests.values()]

    @property
    def open_to_guests(self) -> bool:
        return not self.draining and len(self.guests) + self._being_made < self._config.max_rooms

    def find(self, code: str) -> RoomRunner | None:
        if code != MAIN_ROOM:
            return self.guests.get(code)
        if not self._own:
            # After a fault, the room is made anew, and waits for a maze that nobody has seen.
            config, course, self._first_course = self._config, self._first_course, None
            self._own = self._open(
                code, config.factory, course, config.room, config.host_key, config.min_players
            )
        return self._own

    async def make(self, settings: object) -> RoomRunner:
        """Make a guest's room."""
        if self.draining:
            raise ProtocolError("The server is shutting down, and makes no rooms.", "shutting_down")
        if not self.open_to_guests:
            why = "has all the rooms it can hold" if self._config.max_rooms else "makes no rooms"
            raise ProtocolError(f"This server {why}.", "full")
        settings = {} if settings is None else settings
        self._being_made += 1
        try:
            factory = await self._new_courses().factory(guest_options(settings))
            room_options = RoomOptions(**without_nils(split_settings(settings)[1]))
            course = factory.fixed or await self._workers.make(factory)
        except StoreError:
            raise ProtocolError(
                "The server cannot read its store just now.", "server_error"
            ) from None
        except CommandError as error:
            raise ProtocolError(f"Bad settings: {error}.", "bad_settings") from None
        finally:
            self._being_made -= 1
        while (code := ids.new_room_code(self._server_id())) in self.guests:
            pass
        self.guests[code] = self._open(code, factory, course, room_options, ids.new_host_key(), 1)
        return self.guests[code]

    def drain(self) -> None:
        self.draining = True
        for runner in self.all():
            runner.room.lobby.draining = True

    def _guests_with_bots(self) -> int:
        # Each of those rooms asks on each tick, so they are counted only once in it.
        if (tick := now_ms() // TICK_MS) != self._with_bots[0]:
            races = (runner.room.phases.running for runner in self.guests.values())
            self._with_bots = tick, sum(1 for live in races if live and live.options.bots)
        return self._with_bots[1]

    def _open(
        self,
        code: str,
        factory: CourseFactory,
        course: Course | None,
        room_options: RoomOptions,
        host_key: str,
        min_players: int,
    ) -> RoomRunner:
        room = Room(
            code,
            factory.options,
            course,
            now_ms(),
            new_token=ids.new_token,
            min_players=min_players,
            max_players=self._config.max_players,
            room_options=room_options,
            solo=self._config.solo,
            today=daily.today,
        )
        room.lobby.draining = self.draining
        courses = self._new_courses()
        courses.open(factory, course)
        return RoomRunner(room, courses, host_key, self._services)

    def _ended(self, runner: RoomRunner) -> None:
        self._closed_rooms_steps += runner.room.phases.steps
        if runner is self._own:
            self._own = None
        else:
            del self.guests[runner.room.code]
            log.info("[%s] closed", runner.room.code)
