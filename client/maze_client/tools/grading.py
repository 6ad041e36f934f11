"""Running a class for `grade`: each bot or search alone, in a worker process, on each maze."""

import asyncio
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from maze_client.bot.loader import Bot
from maze_client.tools.arena import ArenaBot, run_race
from maze_client.tools.debugging import command_line
from maze_shared.bots.failure import BotFailure, NotMarked
from maze_shared.bots.limits import bot_seed
from maze_shared.classroom.marks import Attempt, MarkingMaze, Marks, feedback, mark
from maze_shared.classroom.python_text import Kind
from maze_shared.classroom.searches import SearchJudge
from maze_shared.errors import CommandError
from maze_shared.mazes.mud import scatter_mud
from maze_shared.processes import ProcessPool, WorkerDied
from maze_shared.replays.replay import SUFFIX, record, replay_bytes
from maze_shared.rules.mode import Rules

_WORST = f"worst{SUFFIX}"


class Exam(NamedTuple):
    """What everyone is given."""

    kind: Kind
    mazes: Sequence[MarkingMaze]
    rules: Rules  # for bots
    mud: float  # for searches


async def grade_all(
    bots: Sequence[Bot], exam: Exam, at_once: int, one_is_done: Callable[[], None]
) -> list[Marks]:
    pool = ProcessPool()
    turns = asyncio.Semaphore(at_once)

    async def grade_in_a_worker(bot: Bot) -> Marks:
        try:
            async with turns:
                return await pool.run(partial(grade_one, bot, exam))
        except (TimeoutError, WorkerDied) as error:
            return Marks(not_marked=f"was not marked: {error}")
        finally:
            one_is_done()

    tasks = [asyncio.create_task(grade_in_a_worker(bot)) for bot in bots]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await pool.close()


def grade_one(bot: Bot, exam: Exam) -> Marks:
    return asyncio.run(mark(partial(_attempt, bot, exam), exam.mazes))


async def _attempt(bot: Bot, exam: Exam, maze: MarkingMaze) -> Attempt:
    if bot.hand_in and bot.hand_in.problem:
        return Attempt(0, BotFailure(bot.hand_in.problem))
    if exam.kind == "bot":
        attempt = await _race(bot, maze, exam.rules)
    elif bot.hand_in:
        attempt = await _search(bot, maze, exam.mud)
    else:
        attempt = Attempt(0, BotFailure("is a bot, and not a search"))
    if isinstance(attempt.failure, NotMarked):
        raise TimeoutError(f"it {attempt.failure}")  # so that its busy process is killed
    return attempt


async def _race(bot: Bot, maze: MarkingMaze, rules: Rules) -> Attempt:
    race, (failure,) = await run_race([ArenaBot(bot.name, bot)], maze.course.maze, rules, maze.seed)
    replay = record(race, replace(maze.course, seed=None), datetime.now(UTC))
    return Attempt(race.entries[1].seq, failure, replay=replay_bytes(replay))


async def _search(bot: Bot, maze: MarkingMaze, mud: float) -> Attempt:
    grid = maze.course.maze
    judge = SearchJudge(grid, scatter_mud(grid, mud, maze.seed))
    searcher = bot.new_searcher()
    try:
        route = judge.route(await searcher.search(grid, judge.expand, bot_seed(maze.seed)))
    except BotFailure as failure:
        return Attempt(0, failure, judge.verdict([]))
    finally:
        await searcher.stop()
    return Attempt(len(route) - 1, None, judge.verdict(route))


def write_feedback(out: Path, bots: Sequence[Bot], marks: Sequence[Marks], exam: Exam) -> None:
    """A folder for each student, which the teacher hands back."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        for bot, own in zip(bots, marks, strict=True):
            folder = _new_folder(out, bot.name)
            commands = []
            if own.worst is not None:
                (folder / _WORST).write_bytes(own.attempts[own.worst].replay or b"")
                commands = [f"maze-lab replay {_WORST}", _debug_line(bot, exam.mazes[own.worst])]
            text = feedback(bot.name, own, exam.mazes, commands)
            (folder / "feedback.txt").write_text(text, "utf-8")
    except OSError as error:
        raise CommandError(f"cannot write the feedback in {out}: {error.strerror}") from None


def _new_folder(out: Path, name: str) -> Path:
    folder = out / (re.sub(r'[<>:"/\\|?*]', "_", name).strip(". ") or "bot")
    while folder.exists():
        folder = folder.with_name(f"{folder.name}_")
    folder.mkdir()
    return folder


def _debug_line(bot: Bot, maze: MarkingMaze) -> str:
    words = ["maze-lab", "debug"]
    words += [bot.hand_in.own_name, "--sandbox"] if bot.hand_in else [bot.typed]
    words += ["--replay", _WORST]
    # This repeats the bot's own randomness, unless it would be the teacher's seed itself.
    if bot_seed(maze.seed) != maze.seed:
        words += ["--seed", str(bot_seed(maze.seed))]
    return command_line(words)
