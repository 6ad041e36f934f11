"""The rooms of one server: its own, and those that guests make."""

import logging
from collections.abc import Callable, Sequence
from functools import partial

from maze_server.config import Config
from maze_server.hosting import ids
from maze_server.hosting.courses import Courses
from maze_server.hosting.recorder import Recorder
from maze_server.hosting.room_files import RoomFolder, StoredRoom
from maze_server.hosting.room_runner import RoomRunner, Services
from maze_server.hosting.scheduler import Scheduler
from maze_server.hosting.turns import ANYONE, Asker
from maze_server.hosting.workers import Workers
from maze_server.net.fair_share import Cpu
from maze_server.net.metrics import Metrics
from maze_server.net.slots import most_for_one_address
from maze_server.programmes.plain import RunScripts
from maze_server.room.greeting import player_of
from maze_server.room.kept import KeptRoom
from maze_server.room.room import Room
from maze_server.settings.setup import Setup
from maze_shared.clock import now_ms, utc_ms
from maze_shared.mazes.course import Course
from maze_shared.names import clean_name
from maze_shared.options.settings import guest_options
from maze_shared.protocol import messages as m
from maze_shared.protocol.codec import ProtocolError
from maze_shared.protocol.limits import TICK_MS
from maze_shared.protocol.links import MAIN_ROOM

log = logging.getLogger("maze")


class Rooms:
    """It opens rooms, reopens those that an earlier run kept, and holds guests to their limits."""

    def __init__(
        self,
        config: Config,
        recorder: Recorder,
        metrics: Metrics,
        server_id: Callable[[], str],
        run_scripts: RunScripts | None,
    ) -> None:
        self.host_key = config.host_key  # of the server's own room
        self.folder = RoomFolder(config.own_folder, config.unsaved_folder)
        self.guests: dict[str, RoomRunner] = {}
        self.draining = False
        self.run = ids.new_token()  # by which a client that comes back learns of a restart
        self.workers = Workers()
        self._config = config
        self._server_id = server_id
        self._run_scripts = run_scripts
        self._makers: dict[str, str] = {}  # the network that each guest's room was made from
        self._being_made: list[str] = []  # likewise
        self._with_bots = (0, 0)  # the tick in which they were counted, and the count
        self._closed_rooms_steps = 0
        self._new_courses = partial(Courses, self.workers, recorder, solo=config.solo)
        self._new_setup = partial(
            Setup,
            new_token=ids.new_token,
            utc_ms=utc_ms,
            run=self.run,
            max_players=config.max_players,
            solo=config.solo,
        )
        self._services = Services(
            recorder=recorder,
            metrics=metrics,
            cpu=Cpu(),
            scheduler=Scheduler(metrics),
            guests_with_bots=self._guests_with_bots,
            new_replay_id=lambda: ids.new_replay_id(server_id()),
            ended=self._ended,
        )
        self._own: RoomRunner | None = None
        self._first_course: Course | None = config.course
        metrics.rooms.set_function(lambda: len(self.guests) + 1)
        metrics.count_steps = lambda: (
            self._closed_rooms_steps + sum(r.room.races.steps for r in self.all())
        )

    def all(self) -> list[RoomRunner]:
        return [*filter(None, [self._own]), *self.guests.values()]

    @property
    def in_use(self) -> int | None:
        """How many guests' rooms are not empty, or None if no more can be made."""
        rooms = sum(runner.room.empty_since_ms is None for runner in self.guests.values())
        is_open = not self.draining and rooms + len(self._being_made) < self._config.max_rooms
        return rooms if is_open else None

    def reopen(self, rooms: Sequence[StoredRoom]) -> None:
        """Open the server's own room, and the guests' rooms that were kept."""
        for stored in rooms:
            try:
                if stored.code == MAIN_ROOM:
                    self._reopen_own(stored)
                elif len(self.guests) < self._config.max_rooms:
                    setup = self._new_setup(
                        stored.code, stored.race, stored.room, host_key=stored.host_key or ""
                    )
                    courses = self._new_courses(Asker(stored.network, None))
                    self._open_guests(setup, courses, None, stored.network, stored.state)
            except Exception as error:
                log.warning("room %s cannot be reopened, and is left out: %r", stored.code, error)
        if reopened := len(self.all()):
            log.info("rooms that are back as they were: %d", reopened)
        self.find(MAIN_ROOM)

    def find(self, code: str) -> RoomRunner | None:
        if code != MAIN_ROOM:
            return self.guests.get(code)
        return self._own or self._open_own(None)

    async def make(self, settings: object, asker: Asker, *, limited: bool) -> RoomRunner:
        """Make a guest's room. `limited` says that the limit for one address applies."""
        if self.draining:
            raise ProtocolError("The server is shutting down, and makes no rooms.", "shutting_down")
        options, room_options = guest_options({} if settings is None else settings)
        self._check_space(asker.network, limited, evict=False)
        courses = self._new_courses(asker)
        self._being_made.append(asker.network)
        try:
            options, course = await courses.first(options)
        finally:
            self._being_made.remove(asker.network)
        self._check_space(asker.network, limited, evict=True)
        while (code := ids.new_room_code(self._server_id())) in self.guests:
            pass
        setup = self._new_setup(code, options, room_options, host_key=ids.new_host_key())
        return self._open_guests(setup, courses, course, asker.network)

    def is_second_person(self, hello: m.Hello) -> bool:
        """Whether its player is here now under other names only, as when two share a phone."""
        name = clean_name(hello.name, "")
        if not name or hello.bot or hello.claim:
            return False
        player = player_of(hello)
        seats = (runner.room.seats.first_seat(player) for runner in self.all())
        in_use = [seat for seat in seats if seat and seat.member]
        return bool(in_use) and not any(seat.goes_by(name) for seat in in_use)

    def drain(self) -> None:
        self.draining = True
        for runner in self.all():
            runner.drain()

    def _check_space(self, network: str, limited: bool, *, evict: bool) -> None:
        """Raise unless a room can be added. The one that has been empty longest gives way."""
        most = self._config.max_rooms
        if limited and most:
            own = [self.guests[code] for code, maker in self._makers.items() if maker == network]
            space = most_for_one_address(most) - self._being_made.count(network)
            if not _fits(own, space, evict=evict):
                raise ProtocolError("Your address has all the rooms that one may hold.", "full")
        if not _fits(list(self.guests.values()), most - len(self._being_made), evict=evict):
            why = "has all the rooms it can hold" if most else "makes no rooms"
            raise ProtocolError(f"This server {why}.", "full")

    def _guests_with_bots(self) -> int:
        # Each of those rooms asks on each tick, so they are counted only once in it.
        if (tick := now_ms() // TICK_MS) != self._with_bots[0]:
            races = (runner.room.races.running for runner in self.guests.values())
            self._with_bots = tick, sum(1 for live in races if live and live.house_bots)
        return self._with_bots[1]

    def _reopen_own(self, stored: StoredRoom) -> None:
        config = self._config
        if (stored.race, stored.room) != (config.factory.options, config.room):
            log.info("the options have changed, so the server's own room starts anew")
            return
        if config.host_key_is_made_up and stored.host_key:
            self.host_key = stored.host_key
        else:  # the key may have been changed to shut someone out, so hosts must give it again
            stored.state.people.hosts.seat_ids = []
        self._open_own(stored.state)

    def _open_own(self, kept: KeptRoom | None) -> RoomRunner:
        config = self._config
        course = self._first_course
        self._first_course = None  # after a fault, the room waits for a maze that nobody has seen
        courses = self._new_courses(ANYONE)
        courses.open(config.factory, course)
        setup = self._new_setup(
            MAIN_ROOM,
            config.factory.options,
            config.room,
            host_key=self.host_key,
            min_players=config.min_players,
        )
        room = Room(setup, course, now_ms(), kept, self._run_scripts)
        self._own = self._run(room, courses, keeps_key=config.host_key_is_made_up)
        return self._own

    def _open_guests(
        self,
        setup: Setup,
        courses: Courses,
        course: Course | None,
        network: str,
        kept: KeptRoom | None = None,
    ) -> RoomRunner:
        room = Room(setup, course, now_ms(), kept)
        self._makers[setup.code] = network
        self.guests[setup.code] = self._run(room, courses, keeps_key=True)
        return self.guests[setup.code]

    def _run(self, room: Room, courses: Courses, *, keeps_key: bool) -> RoomRunner:
        setup = room.setup
        key = setup.host_key if keeps_key else None
        network = self._makers.get(setup.code, "")

        def snapshot() -> StoredRoom:
            return StoredRoom(setup.code, setup.race, setup.room, key, network, room.keep(now_ms()))

        runner = RoomRunner(room, courses, self._services)
        runner.file = self.folder.file_for(setup.code, snapshot)
        if self.draining:
            runner.drain()
        return runner

    def _ended(self, runner: RoomRunner) -> None:
        self._closed_rooms_steps += runner.room.races.steps
        if runner is self._own:
            self._own = None
        else:
            code = runner.room.setup.code
            del self.guests[code], self._makers[code]
            log.info("[%s] closed", code)


def _fits(rooms: list[RoomRunner], most: int, *, evict: bool) -> bool:
    """Whether one more can join these rooms, if need be in place of an empty one."""
    since = {each: ms for each in rooms if (ms := each.room.empty_since_ms) is not None}
    if len(rooms) - len(since) >= most:
        return False
    if evict and len(rooms) >= most:
        min(since, key=since.__getitem__).close()
    return True
