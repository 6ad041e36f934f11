"""Replays over HTTP: the file, and its fields as JSON."""

from functools import partial
from typing import TYPE_CHECKING

from maze_server.hosting import ids
from maze_server.hosting.recorder import Recorder
from maze_server.hosting.workers import Workers
from maze_server.net.replies import NO_STORE, Reply, redirect, text_reply
from maze_shared.errors import CommandError
from maze_shared.protocol.links import http_url
from maze_shared.records.replay import replay_json

if TYPE_CHECKING:
    from maze_server.hosting.cluster import Cluster

_MOST_BYTES_FOR_A_THREAD = 200_000


class Replays:
    def __init__(self, recorder: Recorder, cluster: "Cluster | None") -> None:
        self._recorder, self._cluster = recorder, cluster
        self._workers = Workers()  # of its own, so that no race waits behind a download

    async def file(self, id: str) -> Reply:
        return await self._find(id, "/replays")

    async def fields(self, id: str) -> Reply:
        found = await self._find(id, "/api/replays")
        if found.status != 200:
            return found
        large = len(found.body) > _MOST_BYTES_FOR_A_THREAD
        try:
            body = await self._workers.run(partial(replay_json, found.body), large=large)
        except CommandError:
            return text_reply(503, "This server cannot read that replay.")
        return Reply(200, body, "application/json")

    async def page_elsewhere(self, id: str) -> Reply | None:
        """A redirect to the page of the server that keeps this replay, if another one does."""
        found = await self._find(id, "/replay") if self._owner(id) else None
        return found if found and found.status == 307 else None

    def _owner(self, id: str) -> str | None:
        owner = ids.server_of_replay(id)
        return owner if self._cluster and owner != self._cluster.id else None

    async def _find(self, id: str, route: str) -> Reply:
        try:
            file = await self._recorder.replay(id)
        except CommandError:
            return NO_STORE
        if file is not None:
            return Reply(200, file, "application/octet-stream")
        if self._cluster and (owner := self._owner(id)):
            if url := await self._cluster.locate(owner):
                return redirect(f"{http_url(url)}{route}/{id}")
            return text_reply(404, "The server that kept that replay is not running.")
        return text_reply(404, "There is no replay with that id.")
