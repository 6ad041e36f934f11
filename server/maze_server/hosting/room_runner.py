"""Running one room on the event loop: its timer, its connections, and what its events ask for."""

import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from time import perf_counter
from typing import Any

from maze_server.game.events import (
    Backlog,
    ChangeWanted,
    CourseWanted,
    Deserted,
    Dismiss,
    Event,
    Log,
    Member,
    RaceEnded,
    RatingWanted,
    Saved,
    Send,
)
from maze_server.game.room import Room
from maze_server.hosting.bot_budget import BotBudget
from maze_server.hosting.courses import Courses
from maze_server.hosting.recorder import Recorder
from maze_server.hosting.scheduler import Scheduler
from maze_server.net.connection import Connection
from maze_server.net.fair_share import Core, Share
from maze_server.net.framing import Frames
from maze_server.net.metrics import Metrics
from maze_server.net.tasks import BackgroundTasks
from maze_shared.clock import now_ms
from maze_shared.errors import CommandError, StoreError
from maze_shared.mazes.built_in import BUILT_IN
from maze_shared.mazes.grid import Course
from maze_shared.options.race_options import RaceOptions
from maze_shared.protocol import messages as m
from maze_shared.protocol.limits import SPARE_MESSAGES_A_SECOND
from maze_shared.protocol.links import MAIN_ROOM

log = logging.getLogger("maze")
_NEVER, _AWAKE = 2**62, -(2**62)  # in place of a time to wake


@dataclass(frozen=True)
class Services:
    """What all the rooms of one server share."""

    recorder: Recorder
    metrics: Metrics
    core: Core
    scheduler: Scheduler
    guests_with_bots: Callable[[], int]
    new_replay_id: Callable[[], str]
    ended: Callable[["RoomRunner"], None]


class RoomRunner:
    def __init__(
        self,
        room: Room,
        courses: Courses,
        host_key: str,
        services: Services,
    ) -> None:
        self.room = room
        self.host_key = host_key
        self.saves = BackgroundTasks()
        self._courses = courses
        self._services = services
        self._guest = room.code != MAIN_ROOM
        self._connections: dict[Member, Connection] = {}
        self._making = BackgroundTasks()
        self._bot_budget = BotBudget(services.guests_with_bots if self._guest else None)
        self._share = Share(services.core)
        self._stopped = False
        self._wake_ms = now_ms()
        services.scheduler.set(self._wake_ms, self._wake)

    def join(self, connection: Connection, member: Member, hello: m.Hello, *, maker: bool) -> None:
        self._connections[member] = connection
        connection.share = self._share
        connection.messages_a_second = self.room.speed + SPARE_MESSAGES_A_SECOND
        self._share.catch_up()
        self._apply(self.room.join, member, hello, now_ms(), self.host_key if maker else None)

    def receive(self, member: Member, message: m.Message, now_ms: int) -> None:
        if type(message) is not m.Move or not self._share.works_soon:
            self._apply(self.room.receive, member, message, now_ms)
            return
        try:  # `_apply` for a move, which cannot bring the room's next wake any nearer
            if events := self.room.receive(member, message, now_ms):
                self._dispatch(events)
        except Exception:
            self._fail()

    def drop(self, member: Member, *, for_good: bool) -> None:
        """Forget a member once the moves that came before its leaving have been received."""
        self._share.run(partial(self._drop, member, now_ms(), for_good))

    def _drop(self, member: Member, now: int, for_good: bool) -> None:
        if member in self._connections:
            # The room catches up before it forgets a member, and may still address it.
            self._apply(lambda: self.room.drop(member, now, for_good=for_good))
            self._connections.pop(member, None)

    def close_race(self) -> None:
        """Store the race under way, if it has been won."""
        self._share.catch_up()
        self._apply(self.room.close, now_ms())

    def stop(self) -> None:
        if self._stopped:
            return
        self._stopped = True
        self._share.close()
        self._services.scheduler.cancel(self._wake_ms, self._wake)
        self._making.cancel()

    def _apply(self, change: Callable[..., list[Event]], *arguments: object) -> None:
        """Call into the game, so that a fault ends only this room."""
        if self._stopped:
            return
        try:
            if events := change(*arguments):
                self._dispatch(events)
            if (wake_ms := self.room.wake_ms) < self._wake_ms and not self._stopped:
                self._services.scheduler.cancel(self._wake_ms, self._wake)
                self._services.scheduler.set(wake_ms, self._wake)
                self._wake_ms = wake_ms
        except Exception:
            self._fail()

    def _wake(self) -> None:
        self._wake_ms = _AWAKE
        # A job has the time at which it joined the line, or it would overtake the moves behind it.
        self._share.run(partial(self._advance, now_ms()))

    def _advance(self, now: int) -> None:
        self._wake_ms = _NEVER
        self._apply(self.room.advance, now, lambda: self._bot_budget.may_think(now))
        self._share.works_soon = self.room.moves_wait_for_tick and not self._stopped

    def _dispatch(self, events: list[Event]) -> None:
        # Most of a race is one tick that everyone shares, which needs no sorting by connection.
        if (
            len(events) == 1
            and isinstance(tick := events[0], Send)
            and isinstance(tick.message, m.Tick)
        ):
            framed = Frames(tick.message)
            self._services.scheduler.after_the_others(partial(self._write, tick.to, framed))
            return
        # A connection gets all its frames in one write: system calls are most of the cost.
        frames: defaultdict[Connection, list[bytes]] = defaultdict(list)
        others = []
        for event in events:
            if not isinstance(event, Send):
                others.append(event)
                continue
            framed = Frames(event.message)
            for member in event.to:
                connection = self._connections[member]
                frames[connection].append(framed[connection.format])
            if isinstance(event.message, m.Refused):
                self._services.metrics.refusals.labels(event.message.reason).inc()
        for connection, parts in frames.items():
            connection.send(b"".join(parts))
        for other in others:
            self._handle(other)

    def _write(self, members: Sequence[Member], framed: Frames) -> None:
        began, connections = perf_counter(), self._connections
        for member in members:
            if connection := connections.get(member):
                connection.send(framed[connection.format])
        self._share.charge(began)

    def _handle(self, event: Event) -> None:
        match event:
            case Dismiss(member, code, message):
                self._connections.pop(member).dismiss(code, message)
            case Backlog(member, full) if member in self._connections:
                self._connections[member].hold(full)
            case Log(text):
                log.info("%s%s", f"[{self.room.code}] " if self._guest else "", text)
            case CourseWanted(options) if course := self._courses.at_once(options):
                self.room.offer(course, options)
            case RatingWanted(player):
                self._making.start(self._guarded(self._look_up(player)))
            case CourseWanted(options):
                self._making.start(self._guarded(self._make_course(options)))
            case ChangeWanted(options):
                self._making.start(self._guarded(self._try_change(options)))
            case RaceEnded():
                self.saves.start(self._guarded(self._announce(self._save(event))))
            case Deserted() if self._guest:
                self.close_race()
                self.stop()
                self._services.ended(self)

    async def _make(self, options: RaceOptions) -> tuple[Course, RaceOptions]:
        return await self._courses.make(options, next((s for s in self.room.seats if s.host), None))

    async def _make_course(self, options: RaceOptions) -> None:
        self._apply(self.room.offer, *await self._make(options))

    async def _look_up(self, player: str) -> None:
        with suppress(CommandError):
            if rating := await self._services.recorder.read(
                lambda store: store.boards.rating(player)
            ):
                self._apply(self.room.rated, player, rating)

    async def _try_change(self, options: RaceOptions) -> None:
        outcome: tuple[Course, RaceOptions] | str
        try:
            outcome = await self._make(options)
        except StoreError:
            outcome = "the server cannot read its store just now"
        except CommandError as error:
            outcome = str(error)
            if options.maze and options.maze not in BUILT_IN:
                outcome = outcome.replace(options.maze, "the server's maze")
        self._apply(self.room.change_tried, outcome, now_ms())
        self._follow_speed()

    def _follow_speed(self) -> None:
        for connection in self._connections.values():
            connection.messages_a_second = self.room.speed + SPARE_MESSAGES_A_SECOND

    def _save(self, ended: RaceEnded) -> Awaitable[Saved] | None:
        services, room = self._services, self.room
        if ended.race.entries:
            services.metrics.races.inc()
        elif not (ended.attendance.daily and ended.attendance.players):
            return None
        return services.recorder.save(services.new_replay_id(), room.code, ended)

    async def _announce(self, saving: Awaitable[Saved] | None) -> None:
        saved = await saving if saving else Saved()
        if self.room.settings.race.ghost_is_own_best and saved.replay:  # it may be a new best
            await self._make_course(self.room.settings.race)
        self._apply(self.room.recorded, now_ms(), saved)
        self._follow_speed()

    async def _guarded(self, work: Coroutine[Any, Any, None]) -> None:
        try:
            await work
        except Exception:
            self._fail()

    def _fail(self) -> None:
        log.exception("a fault has closed room %s", self.room.code)
        if self._stopped:
            return
        self.stop()
        if ended := self.room.phases.salvage():
            self._save(ended)
        connections, self._connections = self._connections, {}
        for connection in connections.values():
            connection.dismiss("server_error", "A fault in the server closed the room.")
        self._services.ended(self)
