"""The JSON API's tables and players."""

import logging
import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.routing import Route

from maze_server.hosting.merges import Merges
from maze_server.hosting.recorder import Recorder
from maze_server.hosting.rooms import Rooms
from maze_server.people.seats import player_id
from maze_server.web.addresses import Addresses
from maze_server.web.guard import Guard, body_of
from maze_shared.errors import BadInput, CommandError
from maze_shared.options.daily import today
from maze_shared.protocol.api import (
    Attempt,
    Daily,
    FoundPlayer,
    Known,
    Leaderboard,
    Merge,
    PlayerPage,
    RecentRace,
    Season,
)
from maze_shared.store.dates import checked_date, checked_month
from maze_shared.store.merging import CannotMerge, merge_players
from maze_shared.store.seasons import month_of
from maze_shared.store.store import Store

log = logging.getLogger("maze")


_LONGEST_MERGE_BYTES = 1024
_MERGE_PATIENCE_SECONDS = 30  # for the store's lock


class PlayersApi:
    """Answers from the store: the tables, a player's page, and the host's search and merge."""

    def __init__(
        self,
        store: Path | str,
        rooms: Rooms,
        recorder: Recorder,
        merges: Merges,
        guard: Guard,
        addresses: Addresses,
    ) -> None:
        self._store = store
        self._rooms = rooms
        self._read = recorder.read
        self._merges = merges
        self._guard = guard
        self._addresses = addresses

    def routes(self) -> list[Route]:
        route = self._guard.route
        return [
            route("leaderboard", self._leaderboard),
            route("season", self._season),
            route("daily", self._daily),
            route("me", self._me),
            route("players", self._find),
            route("players/{id}", self._player),
            route("merge", self._merge, "POST"),
        ]

    async def _leaderboard(self, request: Request) -> Leaderboard:
        own = await self._own(request)
        return await self._read(lambda store: store.leaderboards.leaderboard(own))

    async def _season(self, request: Request) -> Season:
        month = _given(request, "month", checked_month) or month_of(today())
        own = await self._own(request)
        return await self._read(lambda store: store.leaderboards.season(month, today(), own))

    async def _daily(self, request: Request) -> Daily:
        date = _given(request, "date", checked_date) or today()
        viewer = await self._viewer(request)
        daily = await self._read(lambda store: store.leaderboards.daily(date, today(), viewer))
        self._add_link(daily.table, request)
        return daily

    async def _player(self, request: Request) -> PlayerPage:
        id = _as_id(request.path_params["id"])
        if id and (page := await self._page(id, request)):
            return page
        raise HTTPException(404, "That player has no races here yet.")

    async def _find(self, request: Request) -> list[FoundPlayer]:
        """It needs the host key, since it finds people who have raced only in private rooms."""
        await self._guard.check_host_key(request)
        name = request.query_params.get("name", "")
        return await self._read(lambda store: store.leaderboards.find(name))

    async def _me(self, request: Request) -> Known:
        player = await self._viewer(request)
        for runner in self._rooms.all():
            for seat in runner.room.seats.of_player(player):
                return Known(player, seat.asked_name)
        if page := await self._page(player, request):
            return Known(player, page.name)
        raise HTTPException(404, "This server knows no player by that secret.")

    async def _merge(self, request: Request) -> PlayerPage | None:
        await self._guard.check_host_key(request)
        not_two = "Those are not the ids of two players."
        wanted = await body_of(request, Merge, _LONGEST_MERGE_BYTES, not_two)
        keep = _as_id(wanted.keep)
        other = _as_id(wanted.other)
        if not (keep and other):
            raise HTTPException(400, not_two)
        job = partial(_merge_in, self._store, keep, other)
        try:  # in another process, since every rating is worked out again
            merged = await self._rooms.workers.run(job, large=True)
        except BadInput as error:
            raise HTTPException(400, _said(error)) from None
        except CannotMerge as error:
            raise HTTPException(409, _said(error)) from None
        if merged:
            log.info("the host has merged player %s into %s", other, keep)
        return await self._page(keep, request)

    async def _page(self, id: str, request: Request) -> PlayerPage | None:
        viewer = await self._viewer(request)
        page = await self._read(lambda store: store.leaderboards.player(id, today(), viewer))
        if page:
            self._add_link(page.recent, request)
        return page

    def _add_link(self, rows: Iterable[Attempt | RecentRace], request: Request) -> None:
        """End each line to share with the server's link, as it was in the race's summary."""
        link = self._addresses.shared_url(request.headers.get("Host", ""))
        for row in rows:
            if row.share and link:
                row.share += f" {link}"

    async def _viewer(self, request: Request) -> str:
        """The player whose secret came with a request. It is in a header, which is not logged."""
        secret = request.headers.get("Maze-Secret")
        return await self._merges.kept(player_id(secret)) if secret else ""

    async def _own(self, request: Request) -> str:
        """The player that a table is asked to include. Anyone may ask for any."""
        id = _as_id(request.query_params.get("player", ""))
        return await self._merges.kept(id) if id else ""


def _merge_in(store: Path | str, keep: str, other: str) -> bool:
    return merge_players(Store(store, _MERGE_PATIENCE_SECONDS).database, keep, other)


def _as_id(text: str) -> str:
    return text if re.fullmatch("[a-z0-9]{1,64}", text) else ""


def _given(request: Request, name: str, checked: Callable[[str], str]) -> str | None:
    try:
        return checked(request.query_params[name]) if name in request.query_params else None
    except BadInput as error:
        raise HTTPException(400, _said(error)) from None


def _said(error: CommandError) -> str:
    return f"That cannot be done: {error}."
