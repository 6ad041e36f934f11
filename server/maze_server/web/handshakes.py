"""Which room, on which server, a WebSocket's handshake leads to."""

import re
from functools import partial
from typing import TYPE_CHECKING

from websockets.http11 import Request

from maze_server.hosting import ids
from maze_server.hosting.admission import Admission, AdmissionRules
from maze_server.net.connection import Connection, MessageHandler, Refusal, header
from maze_server.net.framing import JSON
from maze_server.people.audience import Member
from maze_server.web.addresses import Addresses
from maze_server.web.proxies import ProxyFaults
from maze_shared.protocol.links import http_url, room_code, room_link

if TYPE_CHECKING:
    from maze_server.hosting.cluster import Cluster

_MAX_HOPS = 3


class Moved:
    """A page cannot follow a redirect of its handshake, so its `hello` is told where to go."""

    def __init__(self, connection: Connection, url: str) -> None:
        self._connection = connection
        self._url = url

    def received(self, data: bytes, now_ms: int) -> None:
        self._connection.dismiss("moved", "That room is on another server.", self._url)

    def closed(self, *, for_good: bool) -> None:
        pass

    def resumed(self, unread_ms: int) -> None:
        pass


class Handshakes:
    """It answers each with a refusal, a redirect, or the handler of its messages."""

    def __init__(
        self,
        addresses: Addresses,
        rules: AdmissionRules,
        proxy_faults: ProxyFaults,
        cluster: "Cluster | None",
    ) -> None:
        self._addresses = addresses
        self._rules = rules
        self._cluster = cluster
        self._proxy_faults = proxy_faults

    async def answer(self, connection: Connection, request: Request) -> Refusal | MessageHandler:
        path, _, query = request.path.partition("?")
        if not re.fullmatch(r"/|/new|/room/[^/]{1,64}/?", path):
            return Refusal(404, "There is nothing at that address.")
        host = header(request, "Host")
        is_page = connection.format is JSON
        if why := self._proxy_faults.wrong_origin(header(request, "Origin"), host):
            return Refusal(403, why)
        addresses = self._addresses
        member = Member(
            page_url=addresses.better_page_url(host),
            server_url=addresses.shared_url(host),
        )
        member.ssh_port = addresses.ssh_port
        admit = partial(Admission, self._rules, connection, member=member)
        if path == "/new":
            if not (placed := await self._place(query)):
                return admit(None)
            url, query = placed
            if is_page:
                return Moved(connection, f"{http_url(url)}/?{query}")
            return Refusal(307, "", f"{url}/new?{query}")
        code = room_code(path) or "?"
        if not self._cluster or not (owner := self._other_owner(self._cluster, code)):
            return admit(code)
        if not (owners_url := await self._cluster.locate(owner)):
            return admit(code, owner_is_down=True)
        if is_page:
            return Moved(connection, room_link(http_url(owners_url), code))
        return Refusal(307, "", f"{owners_url}/room/{code}")

    def _other_owner(self, cluster: "Cluster", code: str) -> str | None:
        owner = ids.server_of_room(code) if code.isascii() else None
        return owner if owner and owner != cluster.id and not self._rules.rooms.find(code) else None

    async def _place(self, query: str) -> tuple[str, str] | None:
        """The server that should make a new room, if it is another, and the query to give it."""
        # A client that was sent here is passed on only if this server cannot take the room.
        placed = re.search(r"\bplaced=([0-9])", query)
        hops = int(placed[1]) if placed else 0
        may_pass_on = hops == 0 or (hops < _MAX_HOPS and self._rules.rooms.in_use is None)
        url = await self._cluster.place() if self._cluster and may_pass_on else None
        return (url, f"placed={hops + 1}") if url else None
