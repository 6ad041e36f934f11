"""What each path on the server's port leads to."""

import asyncio
import re

from websockets.http11 import Request

from maze_server.config import Config
from maze_server.hosting.rooms import Rooms
from maze_server.net.connection import Connection, MessageHandler
from maze_server.net.metrics import CONTENT_TYPE, Metrics
from maze_server.net.replies import NOTHING, Reply, header, text_reply
from maze_server.web.addresses import server_url
from maze_server.web.api import Api
from maze_server.web.handshakes import Handshakes
from maze_server.web.page import Page
from maze_server.web.replays import Replays
from maze_shared.protocol.links import http_url

_ROOM_PATH = re.compile(r"/|/new|/room/[^/]{1,64}")
_REPLAY_PATH = re.compile(r"(/replays|/replay|/api/replays)/([\w-]{1,64})", re.ASCII)


class Router:
    def __init__(
        self,
        config: Config,
        rooms: Rooms,
        metrics: Metrics,
        handshakes: Handshakes,
        replays: Replays,
        api: Api,
    ) -> None:
        self._config, self._rooms, self._metrics = config, rooms, metrics
        self._handshakes, self._replays, self._api = handshakes, replays, api
        self._page: asyncio.Task[Page] | None = None

    async def answer(self, connection: Connection, request: Request) -> Reply | MessageHandler:
        path, _, query = request.path.partition("?")
        if self._config.behind_proxy and (forwarded := header(request, "X-Forwarded-For")):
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
        if path.startswith("/static/"):
            file = (await self._load_page()).files.get(path.removeprefix("/static/"))
            return file.reply(request) if file else NOTHING
        if replay := _REPLAY_PATH.fullmatch(path):
            return await self._replay(request, replay[1], replay[2].lower())
        if path.startswith("/api/"):
            return await self._api.answer(connection, request, path)
        if not _ROOM_PATH.fullmatch(path):
            return NOTHING
        if "websocket" in header(request, "Upgrade").lower():
            return await self._handshakes.answer(connection, request, path, query)
        if path != "/new" and _wants_page(request):
            page = await self._load_page()
            return (page.at_root if path == "/" else page.one_down).reply(request)
        return self._how_to_join(request)

    async def _replay(self, request: Request, route: str, id: str) -> Reply:
        if route == "/replays":
            return await self._replays.file(id)
        if route == "/api/replays":
            return await self._replays.fields(id)
        if not _wants_page(request):
            return NOTHING
        elsewhere = await self._replays.page_elsewhere(id)
        return elsewhere or (await self._load_page()).one_down.reply(request)

    async def _load_page(self) -> Page:
        if not self._page:
            config = self._config
            url = http_url(config.public_url) if config.cluster and config.public_url else None
            self._page = asyncio.create_task(asyncio.to_thread(Page, url))
        return await asyncio.shield(self._page)

    def _how_to_join(self, request: Request) -> Reply:
        address = server_url(self._config, request)
        return text_reply(
            200,
            "This is a Maze Race server. Open this address in a browser, or play in a terminal:\n\n"
            f"  maze-client --host {address}\n"
            f"  maze-client --host {address} --watch",
        )._replace(headers={"Vary": "Accept"})


def _wants_page(request: Request) -> bool:
    return "text/html" in header(request, "Accept").lower()
