"""What each path on the server's port leads to."""

import re
from typing import TYPE_CHECKING
from urllib.parse import unquote

from websockets.http11 import Request

from maze_server.config import Config
from maze_server.hosting import ids
from maze_server.hosting.admission import Admission, AdmissionRules
from maze_server.hosting.recorder import Recorder
from maze_server.net.connection import Connection, MessageHandler
from maze_server.net.metrics import CONTENT_TYPE, Metrics
from maze_server.net.replies import Reply, redirect, text_reply
from maze_shared.errors import CommandError

if TYPE_CHECKING:
    from maze_server.hosting.cluster import Cluster

_MAX_HOPS = 3
_SERVER_GONE = "The server that held that room is not running, or the code is wrong."


def _header(request: Request, name: str) -> str:
    return ",".join(request.headers.get_all(name))


class Routes:
    def __init__(
        self,
        config: Config,
        admission: AdmissionRules,
        recorder: Recorder,
        metrics: Metrics,
        cluster: "Cluster | None",
    ) -> None:
        self._config = config
        self._admission = admission
        self._rooms = admission.rooms
        self._recorder = recorder
        self._metrics = metrics
        self._cluster = cluster

    async def answer(self, connection: Connection, request: Request) -> Reply | MessageHandler:
        path, _, query = request.path.partition("?")
        if self._config.behind_proxy and (forwarded := _header(request, "X-Forwarded-For")):
            connection.address = forwarded.rpartition(",")[2].strip()
        if request.method not in ("GET", "HEAD"):
            return text_reply(405, "Only GET and HEAD are answered here.")
        if path == "/healthz":
            return text_reply(200, "draining" if self._rooms.draining else "ok")
        if path == "/metrics":
            return Reply(200, self._metrics.text(), CONTENT_TYPE)
        if connection.crowded:
            self._metrics.drops.labels("crowded").inc()
            return text_reply(
                503, "The server has all the connections it can hold. Try again soon."
            )
        if replay := re.fullmatch(r"/replays/([\w-]{1,64})", path):
            return await self._replay(replay[1].lower())
        if not re.fullmatch(r"/|/new|/room/[^/]{1,64}", path):
            return text_reply(404, "There is nothing at that address.")
        if "websocket" not in _header(request, "Upgrade").lower():
            return self._how_to_join(request)
        # Browsers always name the page's origin. Some libraries name the server itself.
        origin = _header(request, "Origin")
        if origin and origin.partition("://")[2].lower() != _header(request, "Host").lower():
            return text_reply(403, "A web page from another origin may not connect.")
        if path == "/new":
            return self._new_room(connection, query)
        return await self._room(connection, unquote(path.removeprefix("/room/")))

    async def _room(self, connection: Connection, typed: str) -> Reply | MessageHandler:
        if typed.lower() in ("/", ids.MAIN_ROOM):
            return Admission(self._admission, connection, ids.MAIN_ROOM)
        code = ids.normalise_code(typed) or "?"
        owner = ids.server_of_room(code)
        if self._cluster and owner and owner != self._cluster.id and not self._rooms.find(code):
            if not code.isascii() or not code.isalnum():
                return Admission(self._admission, connection, code)
            if url := await self._cluster.locate(owner):
                return redirect(f"{url}/room/{code}")
            return Admission(self._admission, connection, code, _SERVER_GONE)
        return Admission(self._admission, connection, code)

    def _new_room(self, connection: Connection, query: str) -> Reply | MessageHandler:
        # A client that was sent here is passed on only if this server cannot take the room.
        placed = re.search(r"\bplaced=([0-9])", query)
        hops = int(placed[1]) if placed else 0
        may_pass_on = hops == 0 or (hops < _MAX_HOPS and not self._rooms.open_to_guests)
        if self._cluster and may_pass_on and (url := self._cluster.place()):
            return redirect(f"{url}/new?placed={hops + 1}")
        return Admission(self._admission, connection, None)

    async def _replay(self, id: str) -> Reply:
        try:
            file = await self._recorder.replay(id)
        except CommandError:
            return text_reply(503, "The server cannot read its store just now.")
        if file is not None:
            return Reply(200, file, "application/octet-stream")
        owner = ids.server_of_replay(id)
        if self._cluster and owner and owner != self._cluster.id:
            if url := await self._cluster.locate(owner):
                return redirect(f"http{url.removeprefix('ws')}/replays/{id}")
            return text_reply(404, "The server that kept that replay is not running.")
        return text_reply(404, "There is no replay with that id.")

    def _how_to_join(self, request: Request) -> Reply:
        host = _header(request, "Host")
        if not re.fullmatch(r"[A-Za-z0-9.:\[\]-]{1,255}", host):
            host = "ADDRESS"
        address = self._config.public_url or f"{'wss' if self._config.tls else 'ws'}://{host}"
        return text_reply(
            200,
            "This is a Maze Race server. The game is played in a terminal:\n\n"
            f"  maze-client --host {address}\n"
            f"  maze-client --host {address} --watch",
        )
