"""The answers to the lab's requests."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from msgspec import Raw
from starlette.exceptions import HTTPException
from starlette.requests import Request

from maze_server.classroom import messages as m
from maze_server.classroom import traces
from maze_server.classroom.class_folder import ClassFolder, Declined
from maze_server.classroom.lessons import lessons
from maze_server.config import Config
from maze_server.hosting.turns import Asker
from maze_server.hosting.workers import Workers
from maze_server.web.guard import Guard, body_of
from maze_shared.classroom.level_hand_ins import file_of
from maze_shared.classroom.level_results import Checked, Frame, LevelMarks, shown_run
from maze_shared.classroom.levels import MOST_HEIGHT, MOST_WIDTH, Level, read_levels
from maze_shared.classroom.roll import Student
from maze_shared.errors import BadInput, CommandError
from maze_shared.mazes.search import HEURISTICS

if TYPE_CHECKING:
    from maze_server.classroom.downloads import ClassMarking
    from maze_server.classroom.runs import Runs

log = logging.getLogger("maze")
T = TypeVar("T")
AboutALevel = TypeVar("AboutALevel", bound=m.WorkWanted)

_TOO_LARGE = f"Code can be {m.MOST_CODE_BYTES // 1024} KiB at most."
_MOST_BODY_BYTES = 6 * m.MOST_CODE_BYTES + 8192  # JSON may write one byte as six
_MOST_WAITING_SEARCHES = 200
_MOST_SHORT_BODY_BYTES = 8192
_TEACHER = "teacher"  # as the owner of a run


class LabApi:
    """Each public method answers the request of its name."""

    def __init__(self, config: Config, guard: Guard) -> None:
        self._sandbox = config.sandbox
        self._guard = guard
        path = config.class_path
        self._class_path = path if path and path.is_dir() else None
        self._levels = read_levels(config.levels_folder) if config.sandbox else {}
        self._shown_levels = list(map(_shown, self._levels.values()))
        self._folder: ClassFolder | None = None
        self._folder_turn = asyncio.Lock()
        self._runs: Runs | None = None
        self._marking: ClassMarking | None = None
        self._searchers = Workers(1, low_priority=True, idle_seconds=300)
        self._searches = 0  # that wait or run

    async def close(self) -> None:
        if self._marking:
            self._marking.task.cancel()
        if self._runs:
            await self._runs.close()
        await self._searchers.close()

    async def facts(self, request: Request) -> m.LabFacts:
        return m.LabFacts(
            levels=self._shown_levels,
            signs_in=self._class_path is not None,
            most_code_bytes=m.MOST_CODE_BYTES,
            searches=[list(pair) for pair in traces.TITLES.items()],
            heuristics=list(HEURISTICS),
            lessons=lessons(),
        )

    async def searches(self, request: Request) -> Raw:
        most = f"A maze for searches has {MOST_WIDTH} × {MOST_HEIGHT} tiles at most."
        set_up = await body_of(request, m.SetUp, _MOST_SHORT_BODY_BYTES, most)
        try:
            traces.check(set_up)
        except BadInput as error:
            raise HTTPException(400, str(error)) from None
        if self._searches >= _MOST_WAITING_SEARCHES:
            raise HTTPException(503, "Too many searches are waiting. Try again in a moment.")
        asker = Asker(request.state.slot.network, request.headers.get("Maze-Secret"))
        self._searches += 1
        try:
            job = partial(traces.traces_json, set_up)
            return Raw(await self._searchers.run(job, large=True, asker=asker))
        finally:
            self._searches -= 1

    async def sign_in(self, request: Request) -> str:
        """The answer is the token for the student's other requests."""
        typed = await body_of(request, m.SignIn, _MOST_SHORT_BODY_BYTES, "That name is too long.")
        folder = await self._in_folder(_refreshed)
        if not typed.code.strip():
            return (await self._in_folder(lambda _: folder.new_student(typed.name))).token
        is_right = await self._guard.throttled(request, lambda: bool(folder.with_code(typed.code)))
        if not (is_right and (student := folder.with_code(typed.code))):
            raise HTTPException(403, "That sign-in code is wrong. Your teacher can look it up.")
        return student.token

    async def student(self, request: Request) -> m.StudentShown:
        student = await self._signed_in(request)
        return await self._in_folder(lambda folder: folder.shown(student))

    async def work(self, request: Request) -> m.WorkShown:
        """The teacher names a student in Maze-Student."""
        if await self._is_the_teacher(request):
            id = request.headers.get("Maze-Student", "")
            student = await self._in_folder(lambda folder: folder.with_id(id))
        else:
            student = await self._signed_in(request)
        _, level = await self._about_a_level(request, m.WorkWanted)
        return await self._in_folder(lambda folder: folder.work.shown(student, level))

    async def draft(self, request: Request) -> int:
        student = await self._signed_in(request)
        draft, level = await self._about_a_level(request, m.Draft)
        return await self._in_folder(lambda folder: folder.work.save_draft(student, level, draft))

    async def run(self, request: Request) -> m.RunAnswer:
        runs = self._started_runs()
        who, student = await self._runner(request)
        wanted, level = await self._about_a_level(request, m.RunWanted)
        if wanted.hand_in and (wanted.trying or not student):
            raise HTTPException(400, "Only a student who has signed in can hand in.")

        async def record(marks: LevelMarks) -> str | None:
            if student and wanted.hand_in:
                return await self._in_folder(
                    lambda folder: folder.work.hand_in(student, level, wanted.code, marks)
                )
            if student:
                with suppress(HTTPException):  # on a full disk, a run is still worth showing
                    await self._in_folder(lambda own: own.work.note_run(student, level, marks))
            return None

        return await runs.ask(who, level, wanted, record)

    async def stop(self, request: Request) -> None:
        runs = self._started_runs()
        who, _ = await self._runner(request)
        runs.stop(who)

    async def students(self, request: Request) -> m.ClassShown:
        await self._guard.check_host_key(request)
        return await self._in_folder(lambda folder: _refreshed(folder).whole_class())

    async def change(self, request: Request) -> None:
        await self._guard.check_host_key(request)
        change = await body_of(request, m.Change, _MOST_SHORT_BODY_BYTES, "That name is too long.")
        await self._in_folder(lambda folder: folder.change(change))

    async def marks(self, request: Request) -> m.Downloads:
        """The page asks again until they are ready."""
        await self._guard.check_host_key(request)
        again = (await body_of(request, m.MarksWanted, _MOST_SHORT_BODY_BYTES, _TOO_LARGE)).again
        folder = await self._in_folder(_refreshed)
        from maze_server.classroom.downloads import ClassMarking  # it needs the extra

        assert self._sandbox
        if not self._marking or (self._marking.task.done() and not again):
            queue = self._started_runs().queue
            self._marking = ClassMarking(folder, self._levels, self._sandbox, queue)
        try:
            return await self._marking.answer()
        except (CommandError, OSError) as error:
            raise HTTPException(503, f"There are no marks: {error}.") from None

    def _started_runs(self) -> "Runs":
        if not self._sandbox:
            raise HTTPException(404, "Code runs only on a server that was started with --class.")
        from maze_server.classroom.runs import Runs  # it needs the extra

        self._runs = self._runs or Runs(self._sandbox)
        return self._runs

    async def _about_a_level(
        self, request: Request, kind: type[AboutALevel]
    ) -> tuple[AboutALevel, Level]:
        wanted = await body_of(request, kind, _MOST_BODY_BYTES, _TOO_LARGE)
        if len(getattr(wanted, "code", "").encode()) > m.MOST_CODE_BYTES:
            raise HTTPException(413, _TOO_LARGE)
        if wanted.level not in self._levels:
            raise HTTPException(404, "The server no longer has that level. Reload the page.")
        return wanted, self._levels[wanted.level]

    async def _is_the_teacher(self, request: Request) -> bool:
        if is_claimed := "Maze-Host-Key" in request.headers:
            await self._guard.check_host_key(request)
        return is_claimed

    async def _signed_in(self, request: Request) -> Student:
        token = request.headers.get("Maze-Token", "")
        if not (student := await self._in_folder(lambda folder: folder.with_token(token))):
            raise HTTPException(403, "You have been signed out. Sign in again.")
        return student

    async def _runner(self, request: Request) -> tuple[str, Student | None]:
        """Who owns a run, and the student, if it is one."""
        if await self._is_the_teacher(request):
            return _TEACHER, None
        if not self._class_path:
            return f"browser {request.headers.get('Maze-Secret')}", None
        student = await self._signed_in(request)
        return student.id, student

    async def _in_folder(self, job: Callable[[ClassFolder], T]) -> T:
        if not (path := self._class_path):
            raise HTTPException(404, "This needs a server whose --class is a folder.")
        try:
            async with self._folder_turn:
                if not self._folder:
                    self._folder = await asyncio.to_thread(ClassFolder, path, self._levels)
                return await asyncio.to_thread(job, self._folder)
        except Declined as why_not:
            raise HTTPException(400, str(why_not)) from None
        except (OSError, CommandError) as error:
            log.warning("the lab cannot use the class's folder: %s", error)
            why = "The server cannot use the class's folder. Tell your teacher."
            raise HTTPException(503, why) from None


def _refreshed(folder: ClassFolder) -> ClassFolder:
    folder.refresh()
    return folder


def _shown(level: Level) -> m.LevelShown:
    first = level.make_mazes()[0]
    return m.LevelShown(
        id=level.id,
        title=level.title,
        text=level.text,
        calls=level.calls,
        starter=level.starter,
        file=file_of(level.id).name,
        fog=level.fog,
        points=level.points,
        checks=[Checked(check.name, check.points, passed=False) for check in level.checks],
        preview=shown_run(first, 0, [Frame(first.course.maze.start, "", "", [])]),
    )
