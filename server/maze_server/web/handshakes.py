"""Which room, on which server, a WebSocket's handshake leads to."""

import re
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import unquote

from websockets.http11 import Request

from maze_server.config import Config
from maze_server.hosting import ids
from maze_server.hosting.admission import Admission, AdmissionRules
from maze_server.net.connection import Connection, MessageHandler, asks_for_json
from maze_server.net.replies import Reply, header, redirect, text_reply
from maze_shared.protocol.links import MAIN_ROOM, http_url, room_link

if TYPE_CHECKING:
    from maze_server.hosting.cluster import Cluster

_MAX_HOPS = 3
_SERVER_GONE = "The server that held that room is not running, or the code is wrong."
_LOOPBACK = re.compile(r"(localhost|127(\.[0-9]+){3}|\[::1\]|0\.0\.0\.0)(:[0-9]+)?", re.IGNORECASE)


class Moved:
    """A page cannot follow a redirect of its handshake, so its `hello` is told where to go."""

    def __init__(self, connection: Connection, url: str) -> None:
        self._connection, self._url = connection, url

    def received(self, data: bytes | bytearray, now_ms: int) -> None:
        self._connection.dismiss("moved", "That room is on another server.", self._url)

    def closed(self, *, for_good: bool) -> None:
        pass

    def held_back(self) -> None:
        pass


class Handshakes:
    def __init__(self, config: Config, rules: AdmissionRules, cluster: "Cluster | None") -> None:
        self.page_url: str | None = None  # the best one to share, once the server listens
        self._config, self._rules, self._cluster = config, rules, cluster

    async def answer(
        self, connection: Connection, request: Request, path: str, query: str
    ) -> Reply | MessageHandler:
        # Browsers always name the page's origin. Some libraries name the server itself.
        origin, host = header(request, "Origin"), header(request, "Host")
        if origin and origin.partition("://")[2].lower() != host.lower():
            return text_reply(403, "A web page from another origin may not connect.")
        # The address that a client came by is the best to pass on, unless it means "this machine".
        page_url = self.page_url if _LOOPBACK.fullmatch(host) else None
        admit = partial(Admission, self._rules, connection, page_url=page_url)
        if path == "/new":
            if not (placed := await self._place(query)):
                return admit(None)
            url, query = placed
            if asks_for_json(request):
                return Moved(connection, f"{http_url(url)}/?{query}")
            return redirect(f"{url}/new?{query}")
        typed = unquote(path.removeprefix("/room/"))
        code = MAIN_ROOM if typed.lower() in ("/", MAIN_ROOM) else ids.normalise_code(typed) or "?"
        if not self._cluster or not (owner := self._other_owner(self._cluster, code)):
            return admit(code)
        if not (owners_url := await self._cluster.locate(owner)):
            return admit(code, if_missing=_SERVER_GONE)
        if asks_for_json(request):
            return Moved(connection, room_link(http_url(owners_url), code))
        return redirect(f"{owners_url}/room/{code}")

    def _other_owner(self, cluster: "Cluster", code: str) -> str | None:
        owner = ids.server_of_room(code) if code.isascii() and code.isalnum() else None
        return owner if owner and owner != cluster.id and not self._rules.rooms.find(code) else None

    async def _place(self, query: str) -> tuple[str, str] | None:
        """The server that should make a new room, if it is another, and the query to give it."""
        # A client that was sent here is passed on only if this server cannot take the room.
        placed = re.search(r"\bplaced=([0-9])", query)
        hops = int(placed[1]) if placed else 0
        may_pass_on = hops == 0 or (hops < _MAX_HOPS and not self._rules.rooms.open_to_guests)
        url = await self._cluster.place() if self._cluster and may_pass_on else None
        return (url, f"placed={hops + 1}") if url else None
