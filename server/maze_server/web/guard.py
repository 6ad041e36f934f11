"""What a request to the API must show: the password, a player's secret, or the host key."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar
from urllib.parse import unquote

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from maze_server.hosting.ids import matches
from maze_server.net.throttle import Throttle
from maze_server.web.responses import json

T = TypeVar("T")
Answer = Callable[[Request], Awaitable[object]]


class Guard:
    """Wrong guesses wait in the same line as those of a `hello`."""

    def __init__(
        self, password: str | None, host_key: Callable[[], str], throttle: Throttle
    ) -> None:
        self._password = password
        self._host_key = host_key
        self._throttle = throttle

    def route(self, path: str, answer: Answer, method: str = "GET") -> Route:
        """One that needs the password, and answers in JSON."""
        return Route(f"/api/{path}", partial(self._answer, answer), methods=[method])

    async def check_host_key(self, request: Request) -> None:
        """Only the server's own will do, and not that of a guest's room."""
        if not await self._is_right(
            request, request.headers.get("Maze-Host-Key", ""), self._host_key()
        ):
            raise HTTPException(403, "That is not the server's own host key.")

    async def _answer(self, answer: Answer, request: Request) -> Response:
        scheme, _, guess = request.headers.get("Authorization", "").partition(" ")
        guess = guess if scheme.lower() == "bearer" else ""
        if self._password and not await self._is_right(request, guess, self._password):
            needed = {"WWW-Authenticate": "Bearer"}
            raise HTTPException(401, "This server needs its password.", needed)
        return json(await answer(request))

    async def _is_right(self, request: Request, guess: str, secret: str) -> bool:
        if not guess:  # giving none is no guess, and every page that loads does so
            return False
        return await self.throttled(request, lambda: matches(unquote(guess.strip()), secret))

    async def throttled(self, request: Request, is_right: Callable[[], bool]) -> bool:
        """Judge a guess in its address's turn. A wrong one makes the next wait."""
        slot = request.state.slot
        verdict: asyncio.Future[bool] = asyncio.get_running_loop().create_future()

        def attempt() -> str | None:
            right = slot.is_open and is_right()
            if not verdict.done():
                verdict.set_result(right)
            return "bad_password" if slot.is_open and not right else None

        self._throttle.queue(slot.network, attempt)
        return await verdict


async def body_of(request: Request, kind: type[T], most_bytes: int, too_large: str) -> T:
    """Another site's page cannot send this content type without the server's leave."""
    if not request.headers.get("Content-Type", "").startswith("application/json"):
        raise HTTPException(415, "Send this as application/json.")
    body = bytearray()
    try:
        async for piece in request.stream():
            body += piece
            if len(body) > most_bytes:
                raise HTTPException(413, too_large)
        return msgspec.json.decode(body, type=kind)
    except (ValueError, RecursionError, ClientDisconnect) as error:
        raise HTTPException(400, f"That request cannot be used: {error}.") from None
