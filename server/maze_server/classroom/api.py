"""The answers to the lab's requests."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from msgspec import Raw, Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request

from maze_server.classroom import traces
from maze_server.classroom.hand_in_folder import Declined, HandInFolder, Taken
from maze_server.classroom.lessons import lessons
from maze_server.classroom.messages import (
    MOST_CODE_BYTES,
    MOST_HEIGHT,
    MOST_WIDTH,
    HandedIn,
    HandInWanted,
    LabFacts,
    RunWanted,
    SetUp,
)
from maze_server.classroom.run_queue import RunQueue
from maze_server.config import Config
from maze_server.hosting.turns import Asker
from maze_server.hosting.workers import Workers
from maze_server.people.seats import player_id
from maze_server.web.guard import Guard, body_of
from maze_shared.errors import BadInput, CommandError
from maze_shared.mazes.search import HEURISTICS
from maze_shared.options.race_options import parse_options
from maze_shared.options.settings import for_players

log = logging.getLogger("maze")
T = TypeVar("T")

_TOO_LARGE = f"Code can be {MOST_CODE_BYTES // 1024} KiB at most."
_MOST_BODY_BYTES = 6 * MOST_CODE_BYTES + 8192  # JSON may write one byte as six
_MOST_WAITING_SEARCHES = 200
_MOST_SET_UP_BYTES = 8192
_MOST_NAME_BYTES = 1024


class _Named(Struct):
    """The body of a request about one student."""

    name: str


class LabApi:
    """Each public method answers the request of its name."""

    def __init__(self, config: Config, guard: Guard) -> None:
        self._sandbox = config.sandbox
        self._guard = guard
        path = config.class_path
        self._folder = HandInFolder(path) if path and path.is_dir() else None
        self._queue = RunQueue()
        self._searchers = Workers(1, low_priority=True, idle_seconds=300)
        self._searches = 0  # that wait or run

    async def close(self) -> None:
        await asyncio.gather(self._queue.close(), self._searchers.close())

    async def facts(self, request: Request) -> LabFacts:
        return LabFacts(
            runs_code=self._sandbox is not None,
            takes_hand_ins=self._folder is not None,
            most_code_bytes=MOST_CODE_BYTES,
            searches=[list(pair) for pair in traces.TITLES.items()],
            heuristics=list(HEURISTICS),
            lessons=lessons(),
        )

    async def searches(self, request: Request) -> Raw:
        most = f"A maze for searches has {MOST_WIDTH} × {MOST_HEIGHT} tiles at most."
        set_up = await body_of(request, SetUp, _MOST_SET_UP_BYTES, most)
        _or_refuse(partial(traces.check, set_up))
        if self._searches >= _MOST_WAITING_SEARCHES:
            raise HTTPException(503, "Too many searches are waiting. Try again in a moment.")
        asker = Asker(request.state.slot.network, request.headers.get("Maze-Secret"))
        self._searches += 1
        try:
            job = partial(traces.traces_json, set_up)
            return Raw(await self._searchers.run(job, large=True, asker=asker))
        finally:
            self._searches -= 1

    async def run(self, request: Request) -> object:
        if not self._sandbox:
            raise HTTPException(404, "Code runs only on a server that was started with --class.")
        from maze_server.classroom.runs import run_json  # it needs the extra

        student = _student(request)
        wanted = await body_of(request, RunWanted, _MOST_BODY_BYTES, _TOO_LARGE)
        _check_size(wanted.code)
        options = _or_refuse(partial(parse_options, {"size": wanted.size}))
        if options.size[0] > MOST_WIDTH or options.size[1] > MOST_HEIGHT:
            raise HTTPException(400, f"A maze here is {MOST_WIDTH}x{MOST_HEIGHT} at most.")
        if wanted.drawn:
            _or_refuse(partial(traces.maze_of, wanted.drawn))
        try:
            self._queue.start(student, partial(run_json, self._sandbox, wanted, options))
        except CommandError as full:
            raise HTTPException(503, str(full)) from None
        return await self.result(request)

    async def result(self, request: Request) -> object:
        if (answer := await self._queue.answer(_student(request))) is None:
            raise HTTPException(404, "That run has gone, or a newer one has taken its place.")
        return {"place": answer} if isinstance(answer, int) else Raw(answer)

    async def hand_in(self, request: Request) -> HandedIn:
        student = _student(request)
        wanted = await body_of(request, HandInWanted, _MOST_BODY_BYTES, _TOO_LARGE)
        _check_size(wanted.code)
        if not wanted.code.strip():
            raise HTTPException(400, "There is no code to hand in.")
        done = await self._in_folder(lambda folder: folder.hand_in(wanted, student))
        log.info("%s has handed in from the lab", done.name)
        return done

    async def hand_ins(self, request: Request) -> list[HandedIn]:
        await self._guard.check_host_key(request)
        return await self._in_folder(HandInFolder.listing)

    async def release(self, request: Request) -> list[HandedIn]:
        await self._guard.check_host_key(request)
        name = (await body_of(request, _Named, _MOST_NAME_BYTES, "That name is too long.")).name
        await self._in_folder(lambda folder: folder.release(name))
        return await self._in_folder(HandInFolder.listing)

    async def _in_folder(self, job: Callable[[HandInFolder], T]) -> T:
        if not self._folder:
            raise HTTPException(404, "Handing in needs a server whose --class is a folder.")
        try:
            return await asyncio.to_thread(job, self._folder)
        except Taken:
            why = (
                "That name was used from another browser, or at another address. If that was you, "
                "ask your teacher to release it. If not, add a letter."
            )
            raise HTTPException(409, why) from None
        except Declined as why_not:
            raise HTTPException(400, str(why_not)) from None
        except (OSError, CommandError) as error:
            log.warning("the lab cannot use the class's folder: %s", error)
            why = "The server cannot write to the class's folder. Tell your teacher."
            raise HTTPException(503, why) from None


def _student(request: Request) -> str:
    secret = request.headers.get("Maze-Secret", "")
    if not 22 <= len(secret) <= 64:
        raise HTTPException(400, "Give a secret of 22 to 64 characters in Maze-Secret.")
    return player_id(secret)


def _check_size(code: str) -> None:
    if len(code.encode(errors="replace")) > MOST_CODE_BYTES:
        raise HTTPException(413, _TOO_LARGE)


def _or_refuse(check: Callable[[], T]) -> T:
    try:
        return check()
    except BadInput as error:
        raise HTTPException(400, for_players(error)[0].removesuffix(".") + ".") from None
