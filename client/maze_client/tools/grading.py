"""Marking one bot: it runs alone on each maze, so that its mark depends on nobody else's."""

import math
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from maze_client.bot.loader import Bot
from maze_client.tools.arena import ArenaBot, run_race
from maze_client.tools.debugging import debug_line
from maze_client.tools.search_grading import Searched, search_figures, search_once
from maze_client.tools.trials import Trial
from maze_shared.bots.failure import NotMarked
from maze_shared.bots.figures import finish_figures
from maze_shared.mazes.course import Course
from maze_shared.names import indented_plain, plain
from maze_shared.replays.replay import SUFFIX, record, replay_bytes
from maze_shared.rules.mode import Rules

_STALLS_IN_A_ROW = 3  # at the start, after which the other mazes are not worth their time
_STALLED = ("thought for more", "took more than")


class Run(NamedTuple):
    steps: int
    shortest: int
    reason: str | None  # why it did not finish
    traceback: str = ""
    searched: Searched | None = None


class Report(NamedTuple):
    bot: Bot
    runs: list[Run]  # one for each trial, or none if it was not marked
    worst: tuple[int, bytes] | None = None  # the index of that run, and its replay
    not_marked: str | None = None

    def figures(self, trials: Sequence[Trial]) -> dict[str, Any]:
        bot, hand_in = self.bot, self.bot.hand_in
        figures = finish_figures([(run.steps, run.shortest) for run in self.runs if not run.reason])
        if hand_in and hand_in.is_a_search:
            figures |= search_figures([run.searched for run in self.runs if run.searched])
        if self.not_marked:
            figures["finishes"] = None
        runs = [
            {"seed": trial.seed, "finished": not run.reason, "steps": run.steps}
            | {"reason": run.reason}
            | (run.searched.figures() if run.searched else {})
            | ({"maze": trial.typed["maze"]} if "maze" in trial.typed else {})
            for trial, run in zip(trials, self.runs, strict=False)
        ]
        optional = {
            "student_id": hand_in and hand_in.student_id,
            "problem": self.not_marked or (hand_in and hand_in.problem),
        }
        path, student = (hand_in.path, hand_in.student) if hand_in else (bot.typed, bot.name)
        row = {"name": bot.name, "path": path, **figures, "runs": runs, "student": student}
        return row | {name: value for name, value in optional.items() if value}


async def grade_one(
    bot: Bot, courses: Sequence[tuple[int, Course]], rules: Rules, mud: float = 0
) -> Report:
    runs: list[Run] = []
    worst: tuple[float, int, bytes] | None = None
    fault = bot.hand_in and bot.hand_in.problem
    for index, (seed, course) in enumerate(courses):
        if fault:
            runs.append(Run(0, course.shortest, fault))
            continue
        race = searched = None
        if bot.hand_in and bot.hand_in.is_a_search:
            steps, searched, failure = await search_once(bot, course.maze, seed, mud)
        else:
            race, (failure,) = await run_race([ArenaBot(bot.name, bot)], course.maze, rules, seed)
            steps = race.entries[1].seq
        if isinstance(failure, NotMarked):
            return Report(bot, [], not_marked=str(failure))
        reason = plain(str(failure), 300) if failure else None
        if reason and reason.startswith("crashed: SystemExit"):
            line = reason[reason.find(", at line") :] if ", at line" in reason else ""
            reason = f"called exit, where it should return a step{line}"
        runs.append(
            Run(steps, course.shortest, reason, failure.traceback if failure else "", searched)
        )
        badness = math.inf if failure else steps / course.shortest
        if race and (not worst or badness > worst[0]):
            worst = badness, index, replay_bytes(record(race, course, datetime.now(UTC)))
        stalls = sum((run.reason or "").startswith(_STALLED) for run in runs)
        if stalls == len(runs) == _STALLS_IN_A_ROW:
            fault = f"{reason} on each of its first {stalls} mazes, so it was not run again"
    return Report(bot, runs, worst[1:] if worst else None)


def write_feedback(folder: Path, report: Report, trials: Sequence[Trial]) -> None:
    bot, finishes = report.bot, sum(not run.reason for run in report.runs)
    lines = [
        f"{bot.name} {report.not_marked or f'finished {finishes} of {len(trials)} mazes'}.",
        "",
    ]
    for trial, run in zip(trials, report.runs, strict=False):
        maze = plain(Path(str(trial.typed.get("maze", ""))).name)
        outcome = f"{run.reason or f'{run.steps} steps'} (the best is {run.shortest})"
        if (each := run.searched) and not run.reason:
            outcome = (
                f"a cost of {each.own.cost} (the best is {each.best_cost}), with "
                f"{each.own.expanded} expansions (A* has {each.built_in['astar'].expanded})"
            )
        lines.append(f"{maze and f'{maze}, '}seed {trial.seed}: {outcome}")
    folder.mkdir()
    if report.worst:
        index, replay = report.worst
        (folder / f"worst{SUFFIX}").write_bytes(replay)
        lines += "", "To see the worst run:", f"  maze-lab replay worst{SUFFIX}"
        lines.append(f"  {debug_line(_as_the_student_has_it(bot), trials[index])}")
    traceback = next((run.traceback for run in report.runs if run.traceback), "")
    lines += ["", *map(indented_plain, traceback.splitlines())]
    (folder / "feedback.txt").write_text("\n".join(lines).rstrip() + "\n", "utf-8")


def _as_the_student_has_it(bot: Bot) -> list[str]:
    if not (hand_in := bot.hand_in):
        return [bot.typed]
    file = PurePosixPath(hand_in.file)
    return [
        file.with_suffix(".ipynb").name if hand_in.path.endswith(".ipynb") else file.name,
        "--sandbox",
    ]
