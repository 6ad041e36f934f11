"""Running one room on the event loop: its timer, its connections, and what its events ask for."""

import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from time import perf_counter
from typing import Any

from maze_server.game import events as e
from maze_server.game.events import Event, Member, RaceEnded, Saved
from maze_server.game.room import Room
from maze_server.hosting.bot_budget import BotBudget
from maze_server.hosting.courses import Courses
from maze_server.hosting.recorder import Recorder
from maze_server.hosting.scheduler import Scheduler
from maze_server.net.connection import Connection
from maze_server.net.fair_share import Cpu, WorkQueue
from maze_server.net.framing import Frames
from maze_server.net.metrics import Metrics
from maze_server.net.tasks import BackgroundTasks
from maze_shared.clock import now_ms
from maze_shared.errors import CommandError
from maze_shared.options.race_options import RaceOptions
from maze_shared.protocol import messages as m
from maze_shared.protocol.limits import SPARE_MESSAGES_A_SECOND
from maze_shared.store.details import Attendance, Rating
from maze_shared.store.store import Store

log = logging.getLogger("maze")
_NEVER, _AWAKE = 2**62, -(2**62)  # in place of a time to wake


@dataclass(frozen=True)
class Services:
    """What all the rooms of one server share."""

    recorder: Recorder
    run_class: Callable[[e.ClassWanted], Awaitable[list[e.ClassBot]]] | None
    metrics: Metrics
    cpu: Cpu
    scheduler: Scheduler
    guests_with_bots: Callable[[], int]
    new_replay_id: Callable[[], str]
    ended: Callable[["RoomRunner"], None]


class RoomRunner:
    def __init__(self, room: Room, courses: Courses, services: Services) -> None:
        self.room = room
        self.saves = BackgroundTasks()
        self._courses = courses
        self._services = services
        self._connections: dict[Member, Connection] = {}
        self._making = BackgroundTasks()
        self._bot_budget = BotBudget(None if room.setup.is_main else services.guests_with_bots)
        self._queue = WorkQueue(services.cpu)
        self._stopped = False
        self._saved_race = 0  # the number of the last one that was handed to the store
        self._wake_ms = now_ms()
        services.scheduler.set(self._wake_ms, self._wake)

    def join(self, connection: Connection, member: Member, hello: m.Hello, *, maker: bool) -> None:
        self._connections[member] = connection
        connection.inbox.queue = self._queue
        connection.reader.messages_a_second = self.room.speed + SPARE_MESSAGES_A_SECOND
        self._queue.catch_up()
        self._apply(lambda: self.room.join(member, hello, now_ms(), maker=maker))

    def receive(self, member: Member, message: m.FromClient, now_ms: int) -> None:
        self._apply(self.room.receive, member, message, now_ms)

    def drop(self, member: Member, *, for_good: bool) -> None:
        """Forget a member once the moves that came before its leaving have been received."""
        self._queue.run(partial(self._drop, member, now_ms(), for_good))

    def _drop(self, member: Member, now: int, for_good: bool) -> None:
        if member in self._connections:
            # The room catches up before it forgets a member, and may still address it.
            self._apply(lambda: self.room.drop(member, now, for_good=for_good))
            self._connections.pop(member, None)

    def drain(self) -> None:
        self._apply(self.room.drain)

    def close_race(self) -> None:
        """Store the race under way, if it has been won."""
        self._queue.catch_up()
        self._apply(self.room.close, now_ms())

    def close(self) -> None:
        """End a guest's room that nobody is in."""
        self.close_race()
        if not self._stopped:
            self.stop()
            self._services.ended(self)

    def stop(self) -> None:
        if self._stopped:
            return
        self._stopped = True
        self._queue.close()
        self._services.scheduler.cancel(self._wake_ms, self._wake)
        self._making.cancel()

    def _apply(self, change: Callable[..., list[Event]], *arguments: object) -> None:
        """Call into the game, so that a fault ends only this room."""
        if self._stopped:
            return
        try:
            if events := change(*arguments):
                self._dispatch(events)
            if self._wake_ms == _AWAKE or self._stopped:
                return
            if (wake_ms := self.room.wake_ms) < self._wake_ms:
                self._services.scheduler.cancel(self._wake_ms, self._wake)
                self._services.scheduler.set(wake_ms, self._wake)
                self._wake_ms = wake_ms
        except Exception:
            self._fail()

    def _wake(self) -> None:
        self._wake_ms = _AWAKE
        # Stamp a job when it is queued, so that it runs in order with the moves around it.
        self._queue.run(partial(self._advance, now_ms()))

    def _advance(self, now: int) -> None:
        self._wake_ms = _NEVER
        self._apply(self.room.advance, now, lambda: self._bot_budget.may_think(now))
        self._queue.works_soon = self.room.moves_can_wait and not self._stopped

    def _dispatch(self, events: list[Event]) -> None:
        match events:
            case [e.Send(to, m.Tick() as tick)]:  # most of a race
                self._services.scheduler.after_the_others(partial(self._write, to, Frames(tick)))
                return
        # A connection gets all its frames in one write: system calls are most of the cost.
        frames: defaultdict[Connection, bytes] = defaultdict(bytes)
        others = []
        for event in events:
            if not isinstance(event, e.Send):
                others.append(event)
                continue
            framed = Frames(event.message)
            for member in event.to:
                connection = self._connections[member]
                frames[connection] += framed[connection.format]
            if isinstance(event.message, m.Refused):
                self._services.metrics.refusals.labels(event.message.reason).inc()
        for connection, data in frames.items():
            connection.send(data)
        for other in others:
            self._handle(other)

    def _write(self, members: Sequence[Member], framed: Frames) -> None:
        began, connections = perf_counter(), self._connections
        for member in members:
            if connection := connections.get(member):
                connection.send(framed[connection.format])
        self._queue.charge(began)

    def _handle(self, event: Event) -> None:
        services, setup = self._services, self.room.setup
        match event:
            case e.Dismiss(member, code, message):
                self._connections.pop(member).dismiss(code, message)
            case e.Backlog(member, full) if member in self._connections:
                self._connections[member].inbox.set_backlogged(full)
            case e.Log(text):
                log.info("%s%s", "" if setup.is_main else f"[{setup.code}] ", text)
            case e.CourseWanted(options):
                self._making.start(self._guarded(partial(self._make_course, options)))
            case e.ClassWanted():
                self._making.start(self._guarded(partial(self._run_class, event)))
            case e.PlayerWanted(player):
                self._making.start(self._guarded(partial(self._look_up, player)))
            case e.DailyBegun(attendance) if attendance.players:
                services.recorder.save_attendance(services.new_replay_id(), attendance)
            case e.MatchShortened(end):
                attendance = Attendance(match_end=end)
                saving = services.recorder.save_attendance(services.new_replay_id(), attendance)
                self.saves.start(self._guarded(partial(self._announce_match, end.id, saving)))
            case RaceEnded():
                self.saves.start(self._guarded(partial(self._announce, self._save(event))))
            case e.Deserted():
                self.close()

    async def _make_course(self, options: RaceOptions) -> None:
        made = await self._courses.make(options, self.room.host_seat)
        self._apply(self.room.course_made, options, made, now_ms())
        self._follow_speed()

    async def _run_class(self, wanted: e.ClassWanted) -> None:
        assert self._services.run_class
        self._apply(self.room.class_ran, await self._services.run_class(wanted), now_ms())

    async def _look_up(self, player: str) -> None:
        def find(store: Store) -> tuple[str | None, Rating | None]:
            return store.leaderboards.name(player), store.leaderboards.rating(player)

        with suppress(CommandError):
            self._apply(self.room.player_found, player, *await self._services.recorder.read(find))

    def _follow_speed(self) -> None:
        for connection in self._connections.values():
            connection.reader.messages_a_second = self.room.speed + SPARE_MESSAGES_A_SECOND

    def _save(self, ended: RaceEnded) -> Awaitable[Saved] | None:
        self._saved_race = ended.terms.number
        if ended.race.entries:
            self._services.metrics.races.inc()
        if not ended.worth_saving:
            return None
        id, code = self._services.new_replay_id(), self.room.setup.code
        return self._services.recorder.save(id, code, ended)

    async def _announce(self, saving: Awaitable[Saved] | None) -> None:
        self._apply(self.room.race_saved, await saving if saving else Saved(), now_ms())
        self._follow_speed()

    async def _announce_match(self, id: str, saving: Awaitable[Saved]) -> None:
        self._apply(self.room.match_saved, id, await saving)

    async def _guarded(self, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        try:
            await work()
        except Exception:
            self._fail()

    def _fail(self) -> None:
        log.exception("a fault has closed room %s", self.room.setup.code)
        if self._stopped:
            return
        self.stop()
        self._salvage()
        connections, self._connections = self._connections, {}
        why = "A fault in the server closed the room, and its match points are lost."
        for connection in connections.values():
            connection.dismiss("server_error", why)
        self._services.ended(self)

    def _salvage(self) -> None:
        """Store a race that had been won, unless the store has it already."""
        live = self.room.races.latest
        if not live or live.race.mode.won_ms is None or live.terms.number == self._saved_race:
            return
        try:
            self._save(live.salvage())
        except Exception:
            log.exception("a second fault has lost race %d", live.terms.number)
            self._services.recorder.lost += 1
