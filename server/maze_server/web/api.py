"""The JSON API."""

import asyncio
import re
from collections.abc import Callable
from functools import partial
from urllib.parse import unquote

import msgspec
from websockets.http11 import Request

from maze_server.config import Config
from maze_server.hosting.admission import AdmissionRules
from maze_server.hosting.ids import matches
from maze_server.hosting.recorder import Recorder
from maze_server.hosting.workers import Workers
from maze_server.net.connection import Connection
from maze_server.net.replies import NO_STORE, NOTHING, Reply, header, text_reply
from maze_server.web.addresses import server_url
from maze_shared.cli.qr import qr_rows
from maze_shared.errors import CommandError
from maze_shared.options import daily
from maze_shared.protocol.api import ListedRoom
from maze_shared.protocol.links import MAIN_ROOM, http_url, room_link
from maze_shared.records.boards import Boards

_MAX_LINK = 300


def json_reply(value: object) -> Reply:
    return Reply(200, msgspec.json.encode(value), "application/json", {"Cache-Control": "no-store"})


class Api:
    def __init__(self, config: Config, rules: AdmissionRules, recorder: Recorder) -> None:
        self._config, self._rules, self._recorder = config, rules, recorder
        self._workers = Workers()

    async def answer(self, connection: Connection, request: Request, path: str) -> Reply:
        if not await self._has_password(connection, request):
            refusal = text_reply(401, "This server needs its password.")
            return refusal._replace(headers={"WWW-Authenticate": "Bearer"})
        if path == "/api/qr":
            return await self._qr(header(request, "Maze-Link"))
        if path == "/api/rooms":
            return json_reply(self._rooms(request))
        if path == "/api/leaderboard":
            return await self._from_store(Boards.leaderboard)
        if path == "/api/daily":
            return await self._from_store(lambda boards: boards.daily(daily.today()))
        if player := re.fullmatch("/api/players/([a-z0-9]{1,64})", path):
            return await self._from_store(lambda boards: boards.player(player[1], daily.today()))
        return NOTHING

    async def _from_store(self, query: Callable[[Boards], object]) -> Reply:
        try:
            answer = await self._recorder.read(lambda store: query(store.boards))
        except CommandError:
            return NO_STORE
        return (
            json_reply(answer) if answer else text_reply(404, "That player has no races here yet.")
        )

    async def _has_password(self, connection: Connection, request: Request) -> bool:
        password = self._rules.password
        scheme, _, guess = header(request, "Authorization").partition(" ")
        if not password or scheme.lower() != "bearer":
            return not password  # giving none is no guess, and every page that loads does so
        verdict: asyncio.Future[bool] = asyncio.get_running_loop().create_future()

        def attempt() -> str | None:
            right = not connection.closing and matches(unquote(guess.strip()), password)
            if not verdict.done():
                verdict.set_result(right)
            return None if right or connection.closing else "bad_password"

        self._rules.throttle.queue(connection.address, attempt)
        return await verdict

    def _rooms(self, request: Request) -> list[ListedRoom]:
        rooms, page_url = self._rules.rooms, http_url(server_url(self._config, request))
        listed = (runner for runner in rooms.guests.values() if runner.room.settings.room.listed)
        return [
            ListedRoom(
                room.code,
                room_link(page_url, room.code),
                len(room.seats.connected()),
                room.phase,
                room.settings.public,
            )
            for room in (runner.room for runner in (rooms.find(MAIN_ROOM), *listed) if runner)
        ]

    async def _qr(self, link: str) -> Reply:
        """The link comes in a header, which proxies do not log."""
        if not re.fullmatch(rf"https?://[!-~]{{1,{_MAX_LINK}}}", link):
            return text_reply(400, f"Give a URL of up to {_MAX_LINK} characters in Maze-Link.")
        return json_reply(await self._workers.run(partial(qr_rows, link)))
