"""Marking one bot: it runs alone on each maze, so that its mark depends on nobody else's."""

import math
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from maze_client.bot.adapter import Mode
from maze_client.bot.loader import Bot
from maze_client.lab.arena import Entrant, finish_figures, run_race
from maze_client.lab.submissions import Submission
from maze_shared.cli.signals import run_until_stopped
from maze_shared.mazes.grid import Course
from maze_shared.names import clean_name, indented_plain, plain
from maze_shared.records.replay import SUFFIX, record, replay_bytes
from maze_shared.rules.mode import Rules

_STALLS_IN_A_ROW = 3  # at the start, after which the other mazes are not worth their time
_STALLED = ("thought for more", "took more than")


class Outcome(NamedTuple):
    seed: int
    steps: int
    shortest: int
    reason: str | None  # why it did not finish
    traceback: str = ""


class Report(NamedTuple):
    submission: Submission
    outcomes: list[Outcome]
    worst: tuple[int, bytes] | None  # its seed, and its replay

    def figures(self) -> dict[str, Any]:
        done = [(each.steps, each.shortest) for each in self.outcomes if not each.reason]
        return {
            "name": self.submission.name,
            "path": self.submission.path,
            **finish_figures(done),
            "runs": [
                {
                    "seed": each.seed,
                    "finished": not each.reason,
                    "steps": each.steps,
                    "reason": each.reason,
                }
                for each in self.outcomes
            ],
        }


def grade_one(
    submission: Submission, courses: Mapping[int, Course], rules: Rules, python: str
) -> Report:
    return run_until_stopped(_grade(submission, courses, rules, python), status=130)


async def _grade(
    submission: Submission, courses: Mapping[int, Course], rules: Rules, python: str
) -> Report:
    outcomes: list[Outcome] = []
    worst: tuple[float, int, bytes] | None = None
    fault = submission.fault
    for seed, course in courses.items():
        if fault:
            outcomes.append(Outcome(seed, 0, course.shortest, fault))
            continue
        bot = Bot.parse(submission.path, Mode(quiet=True, python=python, confined=True))
        entrant = Entrant(clean_name(submission.name), bot)
        race, (failure,) = await run_race([entrant], course.maze, rules, seed)
        steps, reason = race.entries[1].seq, plain(str(failure), 200) if failure else None
        if reason and reason.startswith("crashed: SystemExit"):
            reason = "called exit, where it should return a step"
        outcomes.append(
            Outcome(seed, steps, course.shortest, reason, failure.traceback if failure else "")
        )
        badness = math.inf if failure else steps / course.shortest
        if not worst or badness > worst[0]:
            worst = badness, seed, replay_bytes(record(race, course, datetime.now(UTC)))
        stalls = [each.reason for each in outcomes if (each.reason or "").startswith(_STALLED)]
        if len(stalls) == len(outcomes) == _STALLS_IN_A_ROW:
            fault = (
                f"{reason} on each of its first {_STALLS_IN_A_ROW} mazes, so it was not run again"
            )
    return Report(submission, outcomes, worst[1:] if worst else None)


def write_feedback(folder: Path, report: Report, debug_line: Callable[[str, int], str]) -> None:
    figures, file = report.figures(), Path(report.submission.path).name
    lines = [
        f"{figures['name']} finished {figures['finishes']} of {len(report.outcomes)} mazes.",
        "",
    ]
    for each in report.outcomes:
        lines.append(
            f"seed {each.seed}: {each.reason or f'{each.steps} steps'}"
            f" (the best is {each.shortest})"
        )
    folder.mkdir()
    if report.worst:
        seed, replay = report.worst
        (folder / f"worst{SUFFIX}").write_bytes(replay)
        lines += (
            "",
            "To see the worst run:",
            f"  maze-lab replay worst{SUFFIX}",
            f"  {debug_line(file, seed)}",
        )
    traceback = next((each.traceback for each in report.outcomes if each.traceback), "")
    lines += ["", *map(indented_plain, traceback.splitlines())]
    (folder / "feedback.txt").write_text("\n".join(lines).rstrip() + "\n", "utf-8")
