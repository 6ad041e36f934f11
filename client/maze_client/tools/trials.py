"""The mazes that bots are tried on: seeds from --seed up, or maze files."""

import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import click

from maze_shared.cli.courses import course_factory
from maze_shared.cli.options import CommandFunction, race_flags, was_typed
from maze_shared.errors import BadInput
from maze_shared.mazes.course import Course
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import OPTIONS, parse_options

_PICKED_SEEDS = 10**15  # a spreadsheet keeps only 15 digits of a number

maze_option = click.option(
    "--maze",
    multiple=True,
    type=click.Path(),
    metavar="FILE|FOLDER",
    help="May be repeated. [generated mazes]",
)


class Trial(NamedTuple):
    """One maze, and how to ask for it again."""

    seed: int
    factory: CourseFactory
    typed: Mapping[str, object]  # the race options that make this maze

    @property
    def course(self) -> Course:
        return self.factory.course(self.seed)


def trial_options(handler: CommandFunction) -> CommandFunction:
    """Add the race options. With --races, they reach the handler as `trials`."""

    @functools.wraps(handler)
    def gather(race: dict[str, object], maze: Sequence[str], races: int, **others: Any) -> Any:
        sources = [race | {"maze": str(file)} for file in maze_files(maze)] or [race]
        factories = [course_factory(parse_options(typed), any_mode=True) for typed in sources]
        times = races if len(sources) == 1 or was_typed("races") else 1
        first_seed = factories[0].next_seed()
        if factories[0].options.seed is None and not race.get("daily"):
            first_seed %= _PICKED_SEEDS
        trials: list[Trial] = []
        for factory, typed in zip(factories, sources, strict=True):
            for _ in range(times):
                trials.append(Trial(first_seed + len(trials), factory, typed))
        return handler(trials=trials, **others)

    rows = {name: row for name, row in OPTIONS.items() if name != "maze"}
    rows["seed"] = replace(rows["seed"], help="The first maze's seed. [a new one]")
    return maze_option(race_flags(rows)(gather))


def maze_files(typed: Iterable[str]) -> Iterator[Path]:
    for path in map(Path, typed):
        if not path.is_dir():
            yield path
        elif files := sorted(filter(_may_be_a_maze, path.iterdir())):
            yield from files
        else:
            raise BadInput(f"{path} has no maze files")


def _may_be_a_maze(file: Path) -> bool:
    about = file.name.lower().startswith((".", "readme", "licen")) or file.suffix in (".md", ".tsv")
    return file.is_file() and not about
