"""The connection to a server: it feeds a `State`, and resumes by itself when it drops."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, Self
from urllib.parse import quote

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.frames import CloseCode

from maze_client.core.state import State
from maze_client.net.address import Address
from maze_client.net.api import Api
from maze_client.net.errors import Dropped, NeedsPassword, Refusal, explain
from maze_shared.clock import now_ms
from maze_shared.errors import CommandError
from maze_shared.names import plain
from maze_shared.protocol import messages as m
from maze_shared.protocol.codec import ProtocolError, encode, from_server
from maze_shared.protocol.limits import KEPT_MS
from maze_shared.protocol.links import http_url

PING_SECONDS = 2.0
SILENCE_SECONDS = 10.0
RETRY_SECONDS = (0.25, 0.5, 1.0, 2.0)
GIVE_UP_MS = 75_000  # a little longer than a seat is kept

_OPEN_SECONDS = 6.0
_WELCOME_SECONDS = 12.0
_STEADY_MS = 5000  # a link that lasts this long has recovered
_MAX_MESSAGE_BYTES = 16 * 2**20
_OUR_OBJECTIONS = (CloseCode.PROTOCOL_ERROR, CloseCode.INVALID_DATA, CloseCode.MESSAGE_TOO_BIG)

# A line of websockets' own log would land in the middle of the screen.
logging.getLogger("websockets").addHandler(logging.NullHandler())


class _ConnectOnlyThere(connect):
    """It follows no redirect."""

    def process_redirect(self, exc: Exception) -> Exception | str:
        if isinstance(url := super().process_redirect(exc), str):
            return CommandError(f"That room is on another server. Join it at {http_url(url)}")
        return exc


class Connection:
    """Use it with `async with`: inside, `state` is complete, and `lost()` raises if it ends.

    With `hello.settings` it makes a new room.
    """

    def __init__(self, address: Address, hello: m.Hello) -> None:
        self.state = State()
        self.online = False
        self.server_has_stopped = False  # whether it said so, before the link went
        self.on_change: Callable[[], object] = lambda: None
        self.on_message: Callable[[m.FromServer], object] = lambda message: None
        self.always_ready = False  # if so, it says so each time that it connects
        self.outlasts_server = False  # if so, it keeps trying for as long as a room is kept
        self.keep_seat = False  # if so, leaving does not give the seat up
        self.server = address  # the one that holds the room, after any redirect
        self._entry = address
        self._tls = address.tls()
        self._hello = hello
        self._hello_before: m.Hello | None = None  # to go back to, if a `rejoin` is refused
        self._news = ""  # to show once it is in the room again
        self._ws: ClientConnection | None = None
        self._outbox: asyncio.Queue[m.Message] = asyncio.Queue()
        self._welcomed = asyncio.Event()

    async def __aenter__(self) -> Self:
        self._task = asyncio.create_task(self._run())
        self._task.add_done_callback(lambda _: self._welcomed.set())
        try:
            await self._welcomed.wait()
        except asyncio.CancelledError:
            await self.__aexit__()
            raise
        if self._task.done():
            await self.__aexit__()
            self._task.result()
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._task.cancel()
        await asyncio.gather(self._task, return_exceptions=True)

    @property
    def secret(self) -> str | None:
        return self._hello.secret

    @property
    def password(self) -> str | None:
        return self._hello.password

    @cached_property
    def api(self) -> Api:
        """Of the server that holds the room."""
        return Api(self.server, self.password, self.secret)

    async def lost(self) -> None:
        await asyncio.shield(self._task)

    def send(self, message: m.Message) -> None:
        """A message sent while offline is lost. The state sends its steps again by itself."""
        if self.online:
            self._outbox.put_nowait(message)

    def change_profile(self, profile: m.Profile) -> None:
        """It is kept for the next `hello` too, which would otherwise undo it."""
        hello = self._hello
        hello.name = profile.name or hello.name
        hello.colour = profile.colour
        hello.character = profile.character
        self.send(profile)

    def rejoin(self, **changes: object) -> None:
        """Connect again with these fields of `hello` changed, or as before if that is refused."""
        if self.online and self._ws:
            self._hello_before = self._hello
            self._hello = msgspec.structs.replace(self._hello, **changes)
            self.online = False
            self._ws.transport.abort()

    async def _run(self) -> None:
        failures = 0
        failing_since_ms = 0
        while True:
            began_ms = now_ms()
            try:
                # Either may be the one that still answers: a proxy, or the room's own server.
                await self._attempt(self._entry if failures % 2 else self.server)
            except (Refusal, Dropped) as failure:
                was_steady = self.online and now_ms() - began_ms > _STEADY_MS
                self.online = False
                self.server_has_stopped |= isinstance(failure, Refusal) and failure.may_pass
                if isinstance(failure, Refusal) and self._has_another_hello(failure):
                    continue
                may_pass = isinstance(failure, Dropped) or (
                    self.outlasts_server and failure.may_pass
                )
                if not (may_pass and self._welcomed.is_set()):
                    raise
                if was_steady or not failures:
                    failures = 0
                    failing_since_ms = now_ms()
                if now_ms() - failing_since_ms > (KEPT_MS if self.outlasts_server else GIVE_UP_MS):
                    why = f"the link to the server did not come back: {failure}"
                    raise CommandError(why) from None
                self.on_change()
                await asyncio.sleep(RETRY_SECONDS[min(failures, len(RETRY_SECONDS) - 1)])
                failures += 1

    def _has_another_hello(self, refusal: Refusal) -> bool:
        """Change `hello` if that might get past the refusal."""
        hello = self._hello
        if refusal.code == "bad_token" and hello.token:
            hello.token = None  # the secret may still find the seat
        elif refusal.code == "bad_host_key" and hello.run and self.outlasts_server:
            hello.host_key = None
            self._news = (
                "The server has restarted with a new host key, so you are back without one."
            )
        elif self._hello_before and not refusal.may_pass:
            self._hello = self._hello_before
            self._hello_before = None
            self._news = str(refusal)
        else:
            return False
        return True

    async def _attempt(self, address: Address) -> None:
        ws = self._ws = await self._open(address)
        self._outbox = asyncio.Queue()
        self._outbox.put_nowait(self._hello)
        if self.always_ready:
            self._outbox.put_nowait(m.Ready(True, "always"))
        tasks = [asyncio.create_task(work) for work in (self._write(ws), self._ping(ws))]
        try:
            await self._read(ws)
        except ProtocolError as error:
            raise CommandError(
                f"{address.url} is broken, or not a Maze Race server: {error}"
            ) from None
        except asyncio.CancelledError:
            if not self.keep_seat:
                await _say_goodbye(ws)
            raise
        finally:
            ws.transport.abort()
            for task in tasks:
                task.cancel()

    async def _open(self, address: Address, query: str = "") -> ClientConnection:
        new = self._hello.settings is not None
        path = "/new" if new else f"/room/{quote(address.room, '')}" if address.room else "/"
        # websockets takes even `ssl=None` as a choice, and then cannot follow a redirect to wss://.
        tls: dict[str, Any] = {"ssl": self._tls} if self._tls else {}
        opening = (_ConnectOnlyThere if address.door_headers else connect)(
            url := address.url + path + query,
            proxy=None if address.is_local else True,
            additional_headers=address.door_headers,
            compression=None,
            ping_interval=None,
            open_timeout=_OPEN_SECONDS,
            max_size=_MAX_MESSAGE_BYTES,
            **tls,
        )
        try:
            ws = await opening
        except (OSError, WebSocketException, ValueError, ImportError) as error:
            if new and not query and opening.uri != url:
                return await self._open(address, "?placed=1")  # its peer has only just died
            raise Dropped(explain(error, address, redirected=opening.uri != url)) from None
        if opening.uri != url:
            moved = opening.uri.partition("/room/")[0].partition("/new?")[0]
            self.server = replace(self.server, url=moved.rstrip("/"))
        return ws

    async def _read(self, ws: ClientConnection) -> None:
        last: m.FromServer | None = None
        try:
            async with asyncio.timeout(_WELCOME_SECONDS) as patience:
                while True:
                    if isinstance(data := await ws.recv(), str):
                        raise ProtocolError("it sends text frames")
                    if last := from_server(data):
                        self._take(last)
                        if self.online and isinstance(last, m.Phase):
                            patience.reschedule(None)
        except TimeoutError:
            raise Dropped(f"{self.server.url} does not answer: is it a Maze Race server?") from None
        except ConnectionClosed as closed:
            if isinstance(last, m.Error) and last.code not in m.HARMLESS_ERRORS:
                if last.code == "bad_password":
                    raise NeedsPassword(f"{plain(last.message)} Give it with --password.") from None
                raise Refusal(last) from None
            if closed.sent and not closed.rcvd_then_sent and closed.sent.code in _OUR_OBJECTIONS:
                raise ProtocolError("it sends a frame that is too large or malformed") from None
            raise Dropped(f"{self.server.url} closed the connection") from None

    def _take(self, message: m.FromServer) -> None:
        if isinstance(message, m.Welcome) and self.state.id not in (None, message.id):
            is_same_run = message.run == self._hello.run
            if is_same_run and not self._hello.claim:
                self._news = "Your seat was not held, so this is a new one."
        for answer in self.state.receive(message, now_ms()):
            self._outbox.put_nowait(answer)
        if isinstance(message, m.Welcome):
            self._remember(message)
        elif isinstance(message, m.Phase):
            self.online = True
            self.server_has_stopped = False
            self._welcomed.set()
            if self._news:
                self.state.notify(self._news, now_ms())
                self._news = ""
        if self.online:
            self.on_message(message)
            self.on_change()

    def _remember(self, welcome: m.Welcome) -> None:
        """Keep what it takes to come back to the same seat."""
        hello = self._hello
        if hello.settings is not None:
            self._entry = replace(self._entry, room=welcome.room)
            self.server = replace(self.server, room=welcome.room)
        hello.settings = hello.claim = self._hello_before = None
        hello.token = welcome.token
        hello.run = welcome.run
        if welcome.twin:  # with no token, its name is what tells it from the first seat
            hello.name = welcome.name
        hello.host_key = welcome.host_key or hello.host_key

    async def _write(self, ws: ClientConnection) -> None:
        outbox = self._outbox
        with suppress(ConnectionClosed):
            while True:
                await ws.send(encode(await outbox.get()))

    async def _ping(self, ws: ClientConnection) -> None:
        self.state.round_trips.clear()
        try:
            while True:
                async with asyncio.timeout(SILENCE_SECONDS):
                    self.state.round_trips.append(round(1000 * await (await ws.ping())))
                if self.online and self.state.racing:
                    self.on_change()
                await asyncio.sleep(PING_SECONDS)
        except (TimeoutError, ConnectionClosed):
            ws.transport.abort()


async def _say_goodbye(ws: ClientConnection) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(0.5):
            await ws.close()
