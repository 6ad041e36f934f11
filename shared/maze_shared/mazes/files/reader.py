"""Reading a maze file."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

from maze_shared.errors import BadInput
from maze_shared.mazes.built_in import BUILT_IN
from maze_shared.mazes.files.format_names import FORMATS
from maze_shared.mazes.files.glyph_grid import GlyphGrid
from maze_shared.mazes.files.marks import Ends, find_ends
from maze_shared.mazes.files.source import Source
from maze_shared.mazes.files.trial import Trial, UnknownWalls, advice, working_rivals
from maze_shared.mazes.files.writer import preview
from maze_shared.mazes.grid import Grid

MAX_FILE_BYTES = 16 * 2**20


class _Format(Protocol):
    def claims(self, source: Source) -> bool: ...
    def read(self, source: Source) -> GlyphGrid: ...


@dataclass(frozen=True)
class MazeFile:
    """A maze as its file has it. An end that was not asked for is empty."""

    grid: Grid
    start: frozenset[int]
    goals: frozenset[int]
    how: str  # how it was read, for its author to check
    is_guess: bool = False
    rival_lines: tuple[str, ...] = ()  # what another --wall gives, if that works too

    def guess_lines(self) -> list[str]:
        """The size, ends and first rows of a reading that is a guess, and nothing otherwise."""
        if not self.is_guess:
            return []
        title = "This reading is a guess, so check it"
        return [*preview(title, self.grid, self.start, self.goals), *self.rival_lines]


def load_maze_file(
    name: str, wall: str | None, format: str | None = None, *, start: bool, goal: bool
) -> MazeFile:
    """Read a file or a built-in maze. `start` and `goal` say which ends it must supply."""
    try:
        data = BUILT_IN.get(name) or _contents(name)
        return read_maze_file(data, wall, format, start=start, goal=goal)
    except BadInput as error:
        raise BadInput(f"{name}: {error}") from None


def _contents(name: str) -> bytes:
    try:
        with Path(name).open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise BadInput(f"{error.strerror}: give a maze file, or 'classic'") from None
    if len(data) > MAX_FILE_BYTES:
        raise BadInput(f"it is larger than {MAX_FILE_BYTES // 2**20} MiB: use a smaller maze")
    return data


def read_maze_file(
    data: bytes,
    wall: str | None = None,
    format: str | None = None,
    *,
    start: bool = True,
    goal: bool = True,
) -> MazeFile:
    try:
        drawing = _draw(Source(data, wall and wall.lower()), format)
    except UnknownWalls as error:
        raise BadInput(f"{error}: {advice(_trials(data, format, error.candidates))}") from None
    rivals = working_rivals(drawing)
    doubts = [drawing.doubt] if drawing.doubt and not format else []
    doubts += [f"if {each.wall} is its wall, give --wall {each.wall}" for each in rivals]
    doubt = f" ({'; '.join(doubts)})" if doubts else ""
    try:
        ends = find_ends(drawing, start, goal) if start or goal else Ends([], [], "")
    except BadInput as error:
        raise BadInput(f"{error}{doubt}") from None
    notes = [drawing.kind + doubt, ends.note]
    marks = {drawing.glyphs[tile] for tile in ends.starts + ends.goals}
    odd = set(drawing.glyphs) & set("23456789") - marks if drawing.walls in ("0", "1") else None
    if odd:
        notes.append(f"{' and '.join(sorted(odd))} taken as floor")
    if drawing.skipped:
        lines = "1 line" if drawing.skipped == 1 else f"{drawing.skipped} lines"
        notes.append(f"{lines} of text skipped")
    return MazeFile(
        drawing.grid,
        frozenset(ends.starts),
        frozenset(ends.goals),
        ", ".join(filter(None, notes)),
        bool(drawing.is_guess or ends.is_guess or doubts or odd),
        tuple(line for each in rivals for line in each.preview()),
    )


def _draw(source: Source, format: str | None) -> GlyphGrid:
    modules = (
        cast(_Format, import_module(f"maze_shared.mazes.files.formats.{name}"))
        for name in ([format] if format else FORMATS)
    )
    return next(module for module in modules if format or module.claims(source)).read(source)


def _trials(data: bytes, format: str | None, walls: list[str]) -> Iterator[Trial]:
    """Read the file just as it would be read with each of these as --wall."""
    for wall in walls:
        with suppress(BadInput):
            yield Trial.of(_draw(Source(data, wall), format), wall)
