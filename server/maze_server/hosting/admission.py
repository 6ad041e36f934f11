"""Admitting one WebSocket to a room: its `hello`, its secrets, and then its messages."""

import asyncio
import logging
from dataclasses import dataclass

from maze_server.hosting.ids import matches
from maze_server.hosting.merges import Merges
from maze_server.hosting.room_runner import RoomRunner
from maze_server.hosting.rooms import Rooms
from maze_server.hosting.turns import Asker
from maze_server.net.connection import Connection
from maze_server.net.tasks import BackgroundTasks
from maze_server.net.throttle import Throttle
from maze_server.people.audience import Member
from maze_server.room.greeting import ROOM_LOST, player_of
from maze_shared.clock import now_ms
from maze_shared.errors import CommandError, StoreError
from maze_shared.options.settings import for_players
from maze_shared.protocol import messages as m
from maze_shared.protocol.codec import ProtocolError
from maze_shared.protocol.links import MAIN_ROOM

log = logging.getLogger("maze")

_MAX_EARLY_MESSAGES = 32  # sent after `hello` but before `welcome`
_UNKNOWN_TYPE = m.Error("unknown_type", "This server does not know that message type.")
_NO_SUCH_ROOM = (
    "There is no room with that code. If the code is right, the room has closed: a room waits only "
    "15 minutes for its people, or for its server."
)
_SERVER_DOWN = (
    "The server that has that room is not running, or the code is wrong. If it starts again within "
    "15 minutes, the room will be there."
)


@dataclass(frozen=True, repr=False)
class AdmissionRules:
    """What decides who gets in."""

    rooms: Rooms
    password: str | None
    throttle: Throttle
    background: BackgroundTasks
    merges: Merges


class Admission:
    """It handles the messages of one connection. `owner_is_down` is for a room in a cluster."""

    def __init__(
        self,
        admission: AdmissionRules,
        connection: Connection,
        code: str | None,
        member: Member,
        owner_is_down: bool = False,
    ) -> None:
        self._admission = admission
        self._connection = connection
        self._code = code  # None asks for a new room
        self._owner_is_down = owner_is_down
        self._member = member
        self._runner: RoomRunner | None = None
        self._early: list[m.FromClient] | None = None  # None until `hello` has come
        self._making: asyncio.Task[None] | None = None

    def received(self, data: bytes, now_ms: int) -> None:
        try:
            message = self._connection.format.decode(data)
        except ProtocolError as error:
            self._connection.dismiss(
                error.code, f"Cut off, as that message cannot be read: {error}."
            )
            return
        if type(message) is m.Ping and self._early is not None:
            self._connection.send_message(m.Pong(message.t))
        elif message is not None and self._runner:
            self._runner.receive(self._member, message, now_ms)
        elif self._early is None:
            self._hear_hello(message)
        elif not message:
            self._connection.send_message(_UNKNOWN_TYPE)
        elif len(self._early) < _MAX_EARLY_MESSAGES:
            self._early.append(message)
        else:
            self._connection.dismiss("flood", "Cut off: too many messages came before `welcome`.")

    def closed(self, *, for_good: bool) -> None:
        if self._runner:
            self._runner.drop(self._member, for_good=for_good)
        elif self._making:
            self._making.cancel()

    def resumed(self, unread_ms: int) -> None:
        self._member.late_ms += unread_ms

    def _hear_hello(self, hello: m.Message | None) -> None:
        if not isinstance(hello, m.Hello):
            self._connection.dismiss("bad_message", "Cut off: the first message must be `hello`.")
            return
        self._early = []
        self._connection.deadline_ms = None
        if self._may_be_guessing(hello):
            self._admission.throttle.queue(
                self._connection.slot.network, lambda: self._admit(hello)
            )
        else:
            self._admit(hello)

    def _may_be_guessing(self, hello: m.Hello) -> bool:
        if hello.host_key:
            return True
        if hello.token:
            # A true token cannot have been guessed, so a resume never waits behind a guesser.
            runner = self._admission.rooms.find(self._code) if self._code else None
            return not (runner and runner.room.seats.by_token(hello.token))
        return bool(self._admission.password) or self._code not in (MAIN_ROOM, None)

    def _admit(self, hello: m.Hello) -> str | None:
        """Let the client in or turn it away. Return the error's code if it guessed wrong."""
        if self._connection.closing:
            return None
        try:
            runner = self._check_secrets(hello)
        except ProtocolError as error:
            retry = error.code == "no_such_room" and self._owner_is_down
            self._connection.dismiss(error.code, str(error), retry=retry)
            return error.code
        if not runner:
            self._making = self._admission.background.start(self._make_room(hello))
        elif hello.settings is not None:
            self._connection.dismiss("bad_settings", "Settings are only for a new room, at /new.")
        elif hello.secret and (hello.claim or not hello.token):
            self._making = self._admission.background.start(self._enter_as_player(hello))
        else:
            self._enter(runner, hello, maker=False)
        return None

    async def _find_player(self, hello: m.Hello) -> None:
        player = player_of(hello)
        self._member.player = player and await self._admission.merges.kept(player)

    async def _enter_as_player(self, hello: m.Hello) -> None:
        await self._find_player(hello)
        if not (runner := self._admission.rooms.find(self._code or "")):
            self._connection.dismiss("no_such_room", _NO_SUCH_ROOM)
        elif not self._connection.closing:
            # Someone who was in the room before a merge keeps the seat and points of the old id.
            kept = self._member.player or ""
            ids = (kept, *self._admission.merges.others(kept))
            self._member.player = next(filter(runner.room.knows, ids), kept)
            self._enter(runner, hello, maker=False)

    def _check_secrets(self, hello: m.Hello) -> RoomRunner | None:
        password = self._admission.password
        if password and not matches(hello.password, password):
            why = "That password is wrong." if hello.password else "This server needs a password."
            raise ProtocolError(why, "bad_password")
        runner = self._admission.rooms.find(self._code) if self._code else None
        restarted = hello.run not in (None, self._admission.rooms.run)
        if self._code and not runner:
            why = ROOM_LOST if restarted else _NO_SUCH_ROOM
            raise ProtocolError(_SERVER_DOWN if self._owner_is_down else why, "no_such_room")
        if runner and hello.host_key and not matches(hello.host_key, runner.room.setup.host_key):
            why = "That is not this room's host key."
            if restarted:
                why = "The server has restarted, with a new host key."
            raise ProtocolError(why, "bad_host_key")
        if hello.token and not (runner and runner.room.seats.by_token(hello.token)):
            raise ProtocolError("That seat is no longer kept.", "bad_token")
        return runner

    async def _make_room(self, hello: m.Hello) -> None:
        slot = self._connection.slot
        dismiss = self._connection.dismiss
        await self._find_player(hello)
        asker = Asker(slot.network, self._member.player)
        try:
            runner = await self._admission.rooms.make(hello.settings, asker, limited=slot.limited)
        except ProtocolError as error:
            dismiss(error.code, str(error))
        except StoreError:
            dismiss("server_error", "The server cannot read its store just now.")
        except CommandError as mistake:
            why, option = for_players(mistake)
            dismiss("bad_settings", f"The room was not made: {why}.", option=option)
        except Exception:
            log.exception("a fault has kept a room from being made")
            dismiss("server_error", "The server could not make the room.")
        else:
            if not self._connection.closing:
                self._enter(runner, hello, maker=True)

    def _enter(self, runner: RoomRunner, hello: m.Hello, *, maker: bool) -> None:
        self._runner = runner
        self._member.has_key = bool(hello.host_key)
        self._member.is_twin = self._admission.rooms.is_second_person(hello)
        runner.join(self._connection, self._member, hello, maker=maker)
        early = self._early or []
        self._early = []
        for message in early:
            if not self._connection.closing:
                runner.receive(self._member, message, now_ms())
