"""Replays over HTTP: the file, and its fields as JSON."""

import asyncio
import logging
import re
from functools import partial
from typing import TYPE_CHECKING

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import Receive, Scope, Send

from maze_server.hosting import ids
from maze_server.hosting.recorder import Recorder
from maze_server.hosting.workers import Workers
from maze_server.web.responses import text
from maze_shared.errors import BadInput
from maze_shared.protocol.links import http_url
from maze_shared.replays.playback import replay_json
from maze_shared.replays.replay import check_replay

if TYPE_CHECKING:
    from maze_server.hosting.cluster import Cluster

log = logging.getLogger("maze")

_MOST_BYTES_FOR_A_THREAD = 200_000
_LARGE_BYTES = 512 * 1024
_MAX_LARGE_DOWNLOADS = 8
_CHUNK_BYTES = 64 * 1024


class Replays:
    """Stored races, as files and as a page plays them."""

    def __init__(self, recorder: Recorder, cluster: "Cluster | None") -> None:
        self.workers = Workers()  # of its own, so that no race waits behind a download
        self._recorder = recorder
        self._cluster = cluster
        self._turns = asyncio.Semaphore(2)
        # All who ask for one replay at the same time share one copy of it.
        self._loading: dict[tuple[str, bool], asyncio.Task[bytes | None]] = {}
        self._large_downloads: set[_Download] = set()
        self._logged_damage = False

    async def file(self, request: Request) -> Response:
        return await self._send(_id_in(request), "/replays", as_json=False)

    async def fields(self, request: Request) -> Response:
        return await self._send(_id_in(request), "/api/replays", as_json=True)

    async def page_elsewhere(self, request: Request) -> Response | None:
        """A redirect to the page of the server that keeps this replay, if another one does."""
        owner = self._other_owner(id := _id_in(request))
        url = await self._cluster.locate(owner) if self._cluster and owner else None
        return RedirectResponse(f"{http_url(url)}/replay/{id}") if url else None

    def _other_owner(self, id: str) -> str | None:
        owner = ids.server_of_replay(id)
        return owner if self._cluster and owner != self._cluster.id else None

    async def _send(self, id: str, route: str, *, as_json: bool) -> Response:
        if not (loading := self._loading.get((id, as_json))):
            loading = self._loading[id, as_json] = asyncio.create_task(self._load(id, as_json))
        if (body := await asyncio.shield(loading)) is not None:
            kind = "application/json" if as_json else "application/octet-stream"
            return _Download(body, kind, self._large_downloads)
        if self._cluster and (owner := self._other_owner(id)):
            if url := await self._cluster.locate(owner):
                return RedirectResponse(f"{http_url(url)}{route}/{id}")
            raise HTTPException(404, "The server that kept that replay is not running.")
        raise HTTPException(404, "There is no replay with that id.")

    async def _load(self, id: str, as_json: bool) -> bytes | None:
        try:
            async with self._turns:
                if (file := await self._recorder.read(lambda store: store.replay(id))) is None:
                    return None
                return await self._checked(file, as_json)
        finally:
            self._loading.pop((id, as_json), None)

    async def _checked(self, file: bytes, as_json: bool) -> bytes:
        large = len(file) > _MOST_BYTES_FOR_A_THREAD
        try:
            if as_json:
                return await self.workers.run(partial(replay_json, file), large=large)
            await self.workers.run(partial(check_replay, file), large=large)
        except BadInput as error:
            if not self._logged_damage:
                log.warning("a replay in the store cannot be served: %s", error)
            self._logged_damage = True
            raise HTTPException(500, "The server's copy of that replay is damaged.") from None
        return file


class _Download(Response):
    """It is sent a piece at a time, so that a slow reader's socket holds no second copy."""

    def __init__(self, body: bytes, media_type: str, large_ones: set["_Download"]) -> None:
        super().__init__(body, media_type=media_type)
        self._large_ones = large_ones

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if len(self.body) > _LARGE_BYTES:
            if len(self._large_ones) >= _MAX_LARGE_DOWNLOADS:
                busy = text(503, "The server is busy sending replays. Try again soon.")
                return await busy(scope, receive, send)
            self._large_ones.add(self)
        try:
            await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
            for first in range(0, len(self.body), _CHUNK_BYTES):
                piece = self.body[first : first + _CHUNK_BYTES]
                await send({"type": "http.response.body", "body": piece, "more_body": True})
            await send({"type": "http.response.body"})
        finally:
            self._large_ones.discard(self)


def _id_in(request: Request) -> str:
    """With none of the punctuation that may have followed a link."""
    return re.sub("[^a-z0-9-]", "", str(request.path_params["id"]).lower())[:64]
