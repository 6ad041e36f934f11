"""The JSON API's list of rooms, and its QR codes."""

import re
from functools import partial

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.routing import Route

from maze_server.hosting.rooms import Rooms
from maze_server.hosting.workers import Workers
from maze_server.web.addresses import Addresses
from maze_server.web.guard import Guard
from maze_shared.cli.qr import qr_rows
from maze_shared.options.settings import describe_settings
from maze_shared.protocol.api import ListedRoom
from maze_shared.protocol.links import MAIN_ROOM, room_link

_MAX_LINK = 300


class Api:
    """The routes that need no store."""

    def __init__(self, addresses: Addresses, rooms: Rooms) -> None:
        self._addresses = addresses
        self._rooms = rooms
        self._workers = Workers()

    def routes(self, guard: Guard) -> list[Route]:
        return [guard.route("qr", self._qr), guard.route("rooms", self._room_list)]

    async def _room_list(self, request: Request) -> list[ListedRoom]:
        rooms = self._rooms
        page_url = self._addresses.page_url(request.headers.get("Host", ""))
        listed = (runner for runner in rooms.guests.values() if runner.room.settings.room.listed)
        found = []
        for room in (runner.room for runner in (rooms.find(MAIN_ROOM), *listed) if runner):
            code = room.setup.code
            settings = room.settings.public
            match = room.settings.room.match
            words = describe_settings(settings) + ([f"matches of {match}"] if match else [])
            words = ["a party"] if room.settings.room.party else words
            facts = len(room.seats.connected()), room.races.public_phase, settings, ", ".join(words)
            found.append(ListedRoom(code, room_link(page_url, code), *facts))
        return found

    async def _qr(self, request: Request) -> list[str]:
        """The link comes in a header too, since a player's has its secret."""
        link = request.headers.get("Maze-Link", "")
        if not re.fullmatch(rf"https?://[!-~]{{1,{_MAX_LINK}}}", link):
            raise HTTPException(400, f"Give a URL of up to {_MAX_LINK} characters in Maze-Link.")
        return await self._workers.run(partial(qr_rows, link))
