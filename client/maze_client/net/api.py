"""Fetching from a server over HTTP."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from typing import TypeVar
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import HTTPRedirectHandler, HTTPSHandler, ProxyHandler, Request, build_opener

import msgspec

from maze_client.net.address import Address
from maze_client.net.errors import NeedsPassword
from maze_shared.errors import CommandError
from maze_shared.protocol.api import Known
from maze_shared.protocol.links import http_url
from maze_shared.replays.playback import PlayedReplay, played
from maze_shared.replays.replay import MAX_REPLAY_BYTES, parse_replay

T = TypeVar("T")

_PATIENCE_SECONDS = 10


class NotFound(CommandError):
    """The server has no such thing."""


class _NoRedirects(HTTPRedirectHandler):
    """It leaves a redirect to be raised as an error."""

    def redirect_request(self, *request: object) -> None:
        return None


class Api:
    """One player's requests to one server. Those that are awaited share a thread of their own."""

    def __init__(self, address: Address, password: str | None, secret: str | None = None) -> None:
        self._address = address
        self._secrets = {"Authorization": f"Bearer {quote(password, '')}"} if password else {}
        self._secrets |= {"Maze-Secret": secret} if secret else {}
        self._thread = ThreadPoolExecutor(1)

    def get(self, path: str, kind: type[T]) -> T:
        data = self._download(path, "does not have that", self._secrets)
        try:
            return msgspec.json.decode(data, type=kind)
        except (ValueError, RecursionError):
            url = self._address.url
            raise CommandError(f"{url} is broken, or not a Maze Race server") from None

    def own_player(self) -> Known | None:
        try:
            return self.get("/api/me", Known)
        except NotFound:
            return None

    def replay_file(self, id: str) -> bytes:
        return self._download(f"/replays/{quote(id, '')}", "has no such replay: check the id", {})

    async def fetch(self, path: str, kind: type[T]) -> T:
        return await self.in_thread(lambda: self.get(path, kind))

    async def replay(self, id: str) -> PlayedReplay:
        return await self.in_thread(lambda: played(parse_replay(self.replay_file(id))))

    async def in_thread(self, job: Callable[[], T]) -> T:
        import asyncio  # a command that only gets starts faster without it

        return await asyncio.wrap_future(self._thread.submit(job))

    def _download(self, path: str, if_missing: str, secrets: dict[str, str]) -> bytes:
        address = self._address
        proxies = ProxyHandler({} if address.is_local else None)
        redirects = _NoRedirects if address.door_headers else HTTPRedirectHandler
        opener = build_opener(proxies, redirects, HTTPSHandler(context=address.tls()))
        request = Request(http_url(address.url) + path)
        for name, value in (*secrets.items(), *address.door_headers):
            request.add_unredirected_header(name, value)
        try:
            with opener.open(request, timeout=_PATIENCE_SECONDS) as response:
                return bytes(response.read(MAX_REPLAY_BYTES + 1))
        except HTTPError as error:
            if error.code == 404:
                raise NotFound(f"{address.url} {if_missing}") from None
            if error.code == 401:
                why = f"{address.url} needs its password: give it with --password"
                raise NeedsPassword(why) from None
            in_words = error.headers.get_content_type() == "text/plain"
            words = error.read(300).decode(errors="replace") if in_words else ""
            raise CommandError(f"{address.url} said {error.code} {words}".strip()) from None
        except (OSError, HTTPException, ValueError) as error:
            cause = getattr(error, "reason", error)
            if isinstance(cause, ConnectionRefusedError):
                cause = "no server answers there"
            raise CommandError(f"cannot fetch from {address.url} ({cause})") from None
