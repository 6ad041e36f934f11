"""Running one room on the event loop: its timer, its connections, and what its events ask for."""

import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from time import perf_counter
from typing import Any

from maze_server.hosting.bot_budget import BotBudget
from maze_server.hosting.courses import Courses
from maze_server.hosting.recorder import Recorder
from maze_server.hosting.room_files import RoomFile
from maze_server.hosting.scheduler import Scheduler
from maze_server.net.connection import Connection
from maze_server.net.fair_share import Cpu, WorkQueue
from maze_server.net.framing import Frames
from maze_server.net.metrics import Metrics
from maze_server.net.tasks import BackgroundTasks
from maze_server.people.audience import Dismiss, Event, Log, Member, Send
from maze_server.people.entrance import PlayerWanted
from maze_server.people.seats import PlayerFacts
from maze_server.programmes.plain import Job
from maze_server.race.live_race import Backlog
from maze_server.race.record import RaceEnded, Saved, SavePlayers
from maze_server.room.room import Deserted, MayHaveChanged, Room
from maze_server.settings.room_settings import CourseWanted
from maze_shared.clock import now_ms
from maze_shared.errors import CommandError
from maze_shared.options.daily import today
from maze_shared.options.race_options import RaceOptions
from maze_shared.protocol import messages as m
from maze_shared.protocol.limits import SPARE_MESSAGES_A_SECOND
from maze_shared.store.store import Store

log = logging.getLogger("maze")
# In place of a time to wake.
_NEVER = 2**62
_AWAKE = -(2**62)


@dataclass(frozen=True)
class Services:
    """What all the rooms of one server share."""

    recorder: Recorder
    metrics: Metrics
    cpu: Cpu
    scheduler: Scheduler
    guests_with_bots: Callable[[], int]
    new_replay_id: Callable[[], str]
    ended: Callable[["RoomRunner"], None]


class RoomRunner:
    """It is the only caller of its room, so that a fault in the game ends only this room."""

    def __init__(self, room: Room, courses: Courses, services: Services) -> None:
        self.room = room
        self.file: RoomFile | None = None  # if the room is kept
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
        """This is `_apply`, with a short cut for a move that only has to wait for the next tick."""
        if self._stopped:
            return
        try:
            events = self.room.receive(member, message, now_ms)
            if events or not (self._queue.works_soon and type(message) is m.Move):
                self._carry_out(events)
        except Exception:
            self._fail()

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
            self._end()

    def stop(self) -> None:
        if self._stopped:
            return
        self._stopped = True
        self._queue.close()
        self._services.scheduler.cancel(self._wake_ms, self._wake)
        self._making.cancel()

    def _apply(self, change: Callable[..., list[Event]], *arguments: object) -> None:
        if self._stopped:
            return
        try:
            self._carry_out(change(*arguments))
        except Exception:
            self._fail()

    def _carry_out(self, events: list[Event]) -> None:
        if events:
            self._dispatch(events)
        if self._wake_ms == _AWAKE or self._stopped:
            return
        wake_ms = self.room.wake_ms
        if wake_ms < self._wake_ms:
            if self._wake_ms != _NEVER:
                self._services.scheduler.cancel(self._wake_ms, self._wake)
            self._services.scheduler.set(wake_ms, self._wake)
            self._wake_ms = wake_ms

    def _end(self) -> None:
        self.stop()
        if self.file:
            self.file.delete()
        self._services.ended(self)

    def _wake(self) -> None:
        self._wake_ms = _AWAKE
        # Stamp a job when it is queued, so that it runs in order with the moves around it.
        self._queue.run(partial(self._advance, now_ms()))

    def _advance(self, now: int) -> None:
        self._wake_ms = _NEVER
        self._apply(self.room.advance, now, partial(self._bot_budget.may_think, now))
        live = self.room.races.running
        self._queue.works_soon = not (live is None or live.answers_each_step or self._stopped)

    def _dispatch(self, events: list[Event]) -> None:
        first = events[0]
        if len(events) == 1 and type(first) is Send and type(first.message) is m.Tick:
            write = partial(self._write, first.to, Frames(first.message))  # most of a race
            self._services.scheduler.after_the_others(write)
            return
        # A connection gets all its frames in one write: system calls are most of the cost.
        frames: defaultdict[Connection, bytes] = defaultdict(bytes)
        others = []
        for event in events:
            if not isinstance(event, Send):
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
        began = perf_counter()
        connections = self._connections
        for member in members:
            if connection := connections.get(member):
                connection.send(framed[connection.format])
        self._queue.charge(began)

    def _handle(self, event: Event) -> None:
        setup = self.room.setup
        match event:
            case MayHaveChanged() if self.file:
                self.file.note_change()
            case Dismiss(member, code, message):
                self._connections.pop(member).dismiss(code, message)
            case Backlog(member, full) if member in self._connections:
                self._connections[member].inbox.set_backlogged(full)
            case Log(text):
                log.info("%s%s", "" if setup.is_main else f"[{setup.code}] ", text)
            case CourseWanted(options):
                self._making.start(self._guarded(partial(self._make_course, options)))
            case Job(work, done):
                self._making.start(self._guarded(partial(self._call_back, work, done)))
            case PlayerWanted(player):
                self._making.start(self._guarded(partial(self._look_up, player)))
            case SavePlayers():
                self._save_players(event)
            case RaceEnded():
                self.saves.start(self._guarded(partial(self._announce, self._save(event))))
            case Deserted():
                self.close()

    async def _make_course(self, options: RaceOptions) -> None:
        made = await self._courses.make(options, self.room.host_seat)
        self._apply(self.room.course_made, options, made, now_ms())
        self._follow_speed()

    async def _call_back(
        self, work: Callable[[], Awaitable[object]], done: Callable[[Any, int], None]
    ) -> None:
        result = await work()
        self._apply(self.room.call, done, result, now_ms())

    async def _look_up(self, player: str) -> None:
        def find(store: Store) -> PlayerFacts:
            tables = store.leaderboards
            date = today()
            day = tables.day_of(player, date)
            return PlayerFacts(tables.name(player), tables.rating(player), date, *day)

        with suppress(CommandError):
            self._apply(self.room.player_found, player, await self._services.recorder.read(find))

    def _follow_speed(self) -> None:
        for connection in self._connections.values():
            connection.reader.messages_a_second = self.room.speed + SPARE_MESSAGES_A_SECOND

    def _save(self, ended: RaceEnded) -> Awaitable[Saved] | None:
        self._saved_race = ended.plan.number
        if ended.race.entries:
            self._services.metrics.races.inc()
        if not ended.worth_saving:
            return None
        id = self._services.new_replay_id()
        return self._services.recorder.save(id, self.room.setup.code, ended, self.file)

    def _save_players(self, event: SavePlayers) -> None:
        id = self._services.new_replay_id()
        saving = self._services.recorder.save_who_raced(id, event.who_raced, self.file)
        if event.done:
            self.saves.start(self._guarded(partial(self._call_back, lambda: saving, event.done)))

    async def _announce(self, saving: Awaitable[Saved] | None) -> None:
        self._apply(self.room.race_saved, await saving if saving else Saved(), now_ms())
        self._follow_speed()

    async def _guarded(self, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        try:
            await work()
        except Exception:
            self._fail()

    def _fail(self) -> None:
        log.exception("a fault has closed room %s", self.room.setup.code)
        if self._stopped:
            return
        self._end()
        self._salvage()
        connections = self._connections
        self._connections = {}
        why = "A fault in the server closed the room, and its match points are lost."
        for connection in connections.values():
            connection.dismiss("server_error", why)

    def _salvage(self) -> None:
        """Store a race that had been won, unless the store has it already."""
        live = self.room.races.latest
        if not live or live.plan.number == self._saved_race:
            return
        try:
            if ended := self.room.races.salvage():
                self._save(ended)
        except Exception:
            log.exception("a second fault has lost race %d", live.plan.number)
            self._services.recorder.lost += 1
