"""The JSON API."""

import re
from functools import partial

import msgspec
from websockets.http11 import Request

from maze_server.hosting.workers import Workers
from maze_server.net.replies import Reply, header, text_reply
from maze_shared.cli.qr import qr_rows

_MAX_LINK = 300


def json_reply(value: object) -> Reply:
    return Reply(200, msgspec.json.encode(value), "application/json", {"Cache-Control": "no-store"})


class Api:
    def __init__(self) -> None:
        self._workers = Workers()

    async def answer(self, request: Request, path: str) -> Reply:
        if path == "/api/qr":
            return await self._qr(header(request, "Maze-Link"))
        return text_reply(404, "There is nothing at that address.")

    async def _qr(self, link: str) -> Reply:
        """The link comes in a header, which proxies do not log."""
        if not re.fullmatch(rf"https?://[!-~]{{1,{_MAX_LINK}}}", link):
            return text_reply(400, f"Give a URL of up to {_MAX_LINK} characters in Maze-Link.")
        return json_reply(await self._workers.run(partial(qr_rows, link)))
