"""The JSON API that a server's password covers."""

import re
from functools import partial

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.routing import Route

from maze_server.game.seats import player_id
from maze_server.hosting.recorder import Recorder
from maze_server.hosting.rooms import Rooms
from maze_server.hosting.workers import Workers
from maze_server.web.addresses import Addresses
from maze_server.web.guard import Answer, Guard
from maze_shared.cli.qr import qr_rows
from maze_shared.options import daily
from maze_shared.options.settings import describe_settings
from maze_shared.protocol.api import Daily, Known, Leaderboard, ListedRoom, PlayerPage
from maze_shared.protocol.links import MAIN_ROOM, room_link

_MAX_LINK = 300


class Api:
    def __init__(self, addresses: Addresses, rooms: Rooms, recorder: Recorder) -> None:
        self._addresses, self._rooms, self._read = addresses, rooms, recorder.read
        self._workers = Workers()

    def routes(self, guard: Guard) -> list[Route]:
        answers: dict[str, Answer] = {
            "qr": self._qr,
            "rooms": self._room_list,
            "leaderboard": self._leaderboard,
            "daily": self._daily,
            "me": self._me,
            "players/{id}": self._player,
        }
        return [guard.route(path, answer) for path, answer in answers.items()]

    async def _leaderboard(self, request: Request) -> Leaderboard:
        return await self._read(lambda store: store.leaderboards.leaderboard())

    async def _daily(self, request: Request) -> Daily:
        return await self._read(lambda store: store.leaderboards.daily(daily.today()))

    async def _player(self, request: Request) -> PlayerPage:
        id, page = request.path_params["id"], None
        if re.fullmatch("[a-z0-9]{1,64}", id):
            page = await self._read(lambda store: store.leaderboards.player(id, daily.today()))
        if not page:
            raise HTTPException(404, "That player has no races here yet.")
        return page

    async def _me(self, request: Request) -> Known:
        """The secret comes in a header, which proxies do not log."""
        player = player_id(request.headers.get("Maze-Secret", ""))
        for runner in self._rooms.all():
            for seat in runner.room.seats.of_player(player):
                return Known(player, seat.asked_name)
        if page := await self._read(lambda store: store.leaderboards.player(player, daily.today())):
            return Known(player, page.name)
        raise HTTPException(404, "This server knows no player by that secret.")

    async def _room_list(self, request: Request) -> list[ListedRoom]:
        rooms, page_url = (
            self._rooms,
            self._addresses.page_url(request.headers.get("Host", "")),
        )
        listed = (runner for runner in rooms.guests.values() if runner.room.settings.room.listed)
        found = []
        for room in (runner.room for runner in (rooms.find(MAIN_ROOM), *listed) if runner):
            code, settings, match = room.setup.code, room.settings.public, room.settings.room.match
            words = describe_settings(settings) + ([f"matches of {match}"] if match else [])
            facts = len(room.seats.connected()), room.races.public_phase, settings, ", ".join(words)
            found.append(ListedRoom(code, room_link(page_url, code), *facts))
        return found

    async def _qr(self, request: Request) -> list[str]:
        """The link comes in a header too, since a player's has its secret."""
        link = request.headers.get("Maze-Link", "")
        if not re.fullmatch(rf"https?://[!-~]{{1,{_MAX_LINK}}}", link):
            raise HTTPException(400, f"Give a URL of up to {_MAX_LINK} characters in Maze-Link.")
        return await self._workers.run(partial(qr_rows, link))
