"""The lab's requests. Nothing of the lab is loaded until the first of them comes."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING

from starlette.requests import Request
from starlette.routing import Route

from maze_server.config import Config
from maze_server.web.guard import Guard

if TYPE_CHECKING:
    from maze_server.classroom.api import LabApi

_ROUTES = {
    "facts": "GET",
    "searches": "POST",
    "run": "POST",
    "result": "GET",
    "hand_in": "POST",
    "hand_ins": "GET",
    "release": "POST",
}


class Lab:
    """It passes each request to the method of `LabApi` that has its name."""

    def __init__(self, config: Config, guard: Guard) -> None:
        self.runs_code = config.sandbox is not None
        self._config = config
        self._guard = guard
        self._api: LabApi | None = None

    def routes(self) -> list[Route]:
        return [
            self._guard.route(f"lab/{name}", partial(self._answer, name), method)
            for name, method in _ROUTES.items()
        ]

    async def close(self) -> None:
        if self._api:
            await self._api.close()

    async def _answer(self, name: str, request: Request) -> object:
        from maze_server.classroom.api import LabApi

        self._api = self._api or LabApi(self._config, self._guard)
        answer: Callable[[Request], Awaitable[object]] = getattr(self._api, name)
        return await answer(request)
