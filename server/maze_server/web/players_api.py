"""The JSON API's tables and players."""

import logging
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.routing import Route

from maze_server.game.seats import player_id
from maze_server.hosting.merges import Merges
from maze_server.hosting.recorder import Recorder
from maze_server.hosting.rooms import Rooms
from maze_server.web.guard import Answer, Guard, body_of
from maze_shared.errors import BadInput, CommandError
from maze_shared.options.daily import today
from maze_shared.protocol.api import Daily, Known, Leaderboard, Merge, PlayerPage, Season
from maze_shared.store.dates import checked_date, checked_month
from maze_shared.store.merging import CannotMerge, merge_players
from maze_shared.store.store import Store

log = logging.getLogger("maze")


class PlayersApi:
    def __init__(
        self, store: Path | str, rooms: Rooms, recorder: Recorder, merges: Merges, guard: Guard
    ) -> None:
        self._store, self._rooms, self._read = store, rooms, recorder.read
        self._merges, self._guard = merges, guard

    def routes(self) -> list[Route]:
        answers: dict[str, Answer] = {
            "leaderboard": self._leaderboard,
            "season": self._season,
            "daily": self._daily,
            "me": self._me,
            "players/{id}": self._player,
        }
        routes = [self._guard.route(path, answer) for path, answer in answers.items()]
        return [*routes, self._guard.route("merge", self._merge, "POST")]

    async def _leaderboard(self, request: Request) -> Leaderboard:
        own = await self._own(request)
        return await self._read(lambda store: store.leaderboards.leaderboard(own))

    async def _season(self, request: Request) -> Season:
        month, own = (
            _given(request, "month", checked_month) or today()[:7],
            await self._own(request),
        )
        return await self._read(lambda store: store.leaderboards.season(month, today(), own))

    async def _daily(self, request: Request) -> Daily:
        date = _given(request, "date", checked_date) or today()
        return await self._read(lambda store: store.leaderboards.daily(date))

    async def _player(self, request: Request) -> PlayerPage:
        if (id := _as_id(request.path_params["id"])) and (page := await self._page(id)):
            return page
        raise HTTPException(404, "That player has no races here yet.")

    async def _me(self, request: Request) -> Known:
        """The secret comes in a header, which proxies do not log."""
        player = await self._merges.kept(player_id(request.headers.get("Maze-Secret", "")))
        for runner in self._rooms.all():
            for seat in runner.room.seats.of_player(player):
                return Known(player, seat.asked_name)
        if page := await self._page(player):
            return Known(player, page.name)
        raise HTTPException(404, "This server knows no player by that secret.")

    async def _merge(self, request: Request) -> PlayerPage | None:
        await self._guard.check_host_key(request)
        wanted = await body_of(request, Merge, 1024, "Those are not the ids of two players.")
        keep, other = _as_id(wanted.keep), _as_id(wanted.other)
        if not (keep and other):
            raise HTTPException(400, "Those are not the ids of two players.")
        try:  # in another process, since every rating is worked out again
            await self._rooms.workers.run(partial(_merge_in, self._store, keep, other), large=True)
        except (BadInput, CannotMerge) as error:
            raise HTTPException(400 if isinstance(error, BadInput) else 409, _said(error)) from None
        log.info("the host has merged player %s into %s", other, keep)
        return await self._page(keep)

    async def _page(self, id: str) -> PlayerPage | None:
        return await self._read(lambda store: store.leaderboards.player(id, today()))

    async def _own(self, request: Request) -> str:
        id = _as_id(request.query_params.get("player", ""))
        return id and await self._merges.kept(id)


def _merge_in(store: Path | str, keep: str, other: str) -> None:
    merge_players(Store(store, patience=30).database, keep, other)


def _as_id(text: str) -> str:
    return text if re.fullmatch("[a-z0-9]{1,64}", text) else ""


def _given(request: Request, name: str, checked: Callable[[str], str]) -> str | None:
    try:
        return checked(request.query_params[name]) if name in request.query_params else None
    except BadInput as error:
        raise HTTPException(400, _said(error)) from None


def _said(error: CommandError) -> str:
    return f"That cannot be done: {error}."
