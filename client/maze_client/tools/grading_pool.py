"""Marking several bots at once, each in a process that is killed if the command is stopped."""

import sys
from collections.abc import Sequence

import click
from pebble import ProcessExpired, ProcessPool

from maze_client.bot.loader import Bot
from maze_client.tools.grading import Report, grade_one
from maze_client.tools.trials import Trial
from maze_shared.cli.signals import run_until_stopped
from maze_shared.mazes.course import Course
from maze_shared.rules.mode import Rules


def grade_all(bots: Sequence[Bot], trials: Sequence[Trial], jobs: int, mud: float) -> list[Report]:
    courses = [(trial.seed, trial.course) for trial in trials]
    rules, reports = trials[0].factory.options.rules, []
    pool = ProcessPool(min(jobs, len(bots)), max_tasks=1)
    try:
        marks = [(bot, pool.schedule(_grade, [bot, courses, rules, mud])) for bot in bots]
        hidden = not sys.stderr.isatty()
        with click.progressbar(marks, label="Grading", file=sys.stderr, hidden=hidden) as bar:
            for bot, mark in bar:
                try:
                    reports.append(mark.result())
                except ProcessExpired:
                    reports.append(Report(bot, [], not_marked="was not marked: its process died"))
    finally:
        pool.stop()  # type: ignore[no-untyped-call]
        pool.join()
    return reports


def _grade(bot: Bot, courses: Sequence[tuple[int, Course]], rules: Rules, mud: float) -> Report:
    return run_until_stopped(grade_one(bot, courses, rules, mud), status=130)
