"""The rooms of one server: its own, and those that guests make."""

import logging
from collections.abc import Callable

from maze_server import codes
from maze_server.config import Config
from maze_server.maker import Maker
from maze_server.metrics import Metrics
from maze_server.metronome import Metronome
from maze_server.recorder import Recorder
from maze_server.room import Room
from maze_server.runner import Runner, Services
from maze_shared.clock import now_ms
from maze_shared.guests import guest_options
from maze_shared.mazes.grid import Course
from maze_shared.mazes.plan import Plan
from maze_shared.problems import Problem
from maze_shared.protocol.codec import ProtocolError

log = logging.getLogger("maze")


class Rooms:
    def __init__(
        self, config: Config, recorder: Recorder, metrics: Metrics, server_id: Callable[[], str]
    ) -> None:
        self.guests: dict[str, Runner] = {}
        self.draining = False
        self._config = config
        self._server_id = server_id
        self._being_made = 0
        self._with_bots: set[str] = set()
        self._closed_rooms_steps = 0
        self._services = Services(
            maker=Maker(),
            recorder=recorder,
            metrics=metrics,
            metronome=Metronome(metrics),
            guests_with_bots=lambda: len(self._with_bots),
            new_replay_id=lambda: codes.new_replay_id(server_id()),
            ended=self._ended,
        )
        self._own: Runner | None = None
        self._first_course: Course | None = config.course
        metrics.rooms.set_function(lambda: len(self.guests) + 1)
        metrics.count_steps = lambda: (
            self._closed_rooms_steps + sum(r.room.steps for r in self.all())
        )

    def all(self) -> list[Runner]:
        return [*filter(None, [self._own]), *self.guests.values()]

    @property
    def open_to_guests(self) -> bool:
        return not self.draining and len(self.guests) + self._being_made < self._config.max_rooms

    def find(self, code: str) -> Runner | None:
        if code != codes.MAIN_ROOM:
            return self.guests.get(code)
        if not self._own:
            # After a fault, the room is made anew, and waits for a maze that nobody has seen.
            config, course, self._first_course = self._config, self._first_course, None
            self._own = self._open(code, config.plan, course, config.host_key, config.min_players)
        return self._own

    async def make(self, settings: object) -> Runner:
        """Make a guest's room."""
        if self.draining:
            raise ProtocolError("The server is shutting down, and makes no rooms.", "shutting_down")
        if not self.open_to_guests:
            why = "has all the rooms it can hold" if self._config.max_rooms else "makes no rooms"
            raise ProtocolError(f"This server {why}.", "full")
        if not isinstance(settings, dict | None):
            raise ProtocolError("`settings` must be a map.", "bad_settings")
        self._being_made += 1
        try:
            plan = Plan.of(guest_options(settings or {}))
            course = await self._services.maker.make(plan)
        except Problem as problem:
            raise ProtocolError(f"Bad settings: {problem}.", "bad_settings") from None
        finally:
            self._being_made -= 1
        while (code := codes.new_room_code(self._server_id())) in self.guests:
            pass
        self.guests[code] = self._open(code, plan, course, codes.new_host_key(), 1)
        if plan.options.bots:
            self._with_bots.add(code)
        return self.guests[code]

    def drain(self) -> None:
        self.draining = True
        for runner in self.all():
            runner.room.draining = True

    def _open(
        self, code: str, plan: Plan, course: Course | None, host_key: str, min_players: int
    ) -> Runner:
        room = Room(
            code,
            plan.options,
            course,
            now_ms(),
            new_token=codes.new_token,
            min_players=min_players,
            max_players=self._config.max_players,
        )
        room.draining = self.draining
        return Runner(room, plan, course, host_key, self._services)

    def _ended(self, runner: Runner) -> None:
        self._closed_rooms_steps += runner.room.steps
        self._with_bots.discard(runner.room.code)
        if runner is self._own:
            self._own = None
        else:
            del self.guests[runner.room.code]
            log.info("[%s] closed", runner.room.code)
