"""Reading a maze file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from maze_shared.errors import BadInput
from maze_shared.mazes.built_in import BUILT_IN
from maze_shared.mazes.files.format_names import FORMAT_NAMES
from maze_shared.mazes.files.formats import (
    box,
    grid,
    matrix,
    mms,
    nested_list,
    png,
    posts,
    pyamaze,
    wide,
)
from maze_shared.mazes.files.glyph_grid import GlyphGrid
from maze_shared.mazes.files.marks import find_ends
from maze_shared.mazes.files.source import Source
from maze_shared.mazes.grid import Grid

MAX_FILE_BYTES = 16 * 2**20


class _Format(Protocol):
    def claims(self, source: Source) -> bool: ...
    def read(self, source: Source) -> GlyphGrid: ...


# The first that claims a file reads it.
_MODULES: list[_Format] = [png, pyamaze, mms, nested_list, box, posts, matrix, wide, grid]
_FORMATS = dict(zip(FORMAT_NAMES, _MODULES, strict=True))


@dataclass(frozen=True)
class MazeFile:
    """A maze as its file has it. An end that was not asked for is empty."""

    grid: Grid
    start: frozenset[int]
    goals: frozenset[int]
    how: str  # how it was read, for its author to check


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
    source = Source(data, wall and wall.lower())
    reader = _FORMATS[format] if format else next(f for f in _MODULES if f.claims(source))
    glyph_grid = reader.read(source)
    doubt = f" ({glyph_grid.doubt})" if glyph_grid.doubt and not format else ""
    glyphs = "".join(row.text for row in glyph_grid.rows)
    tiles = glyphs.translate({ord(glyph): int(glyph in glyph_grid.walls) for glyph in set(glyphs)})
    walls = Grid(len(glyph_grid.rows[0].text), len(glyph_grid.rows), tiles.encode())
    notes = [glyph_grid.kind + doubt]
    starts: list[int] = []
    goals: list[int] = []
    if start or goal:
        try:
            starts, goals, note = find_ends(glyph_grid, glyphs, walls, start, goal)
        except BadInput as error:
            raise BadInput(f"{error}{doubt}") from None
        notes.append(note)
    ends = {glyphs[tile] for tile in starts + goals}
    if glyph_grid.walls in ("0", "1") and (odd := set(glyphs) & set("23456789") - ends):
        notes.append(f"{' and '.join(sorted(odd))} taken as floor")
    if glyph_grid.skipped:
        lines = "1 line" if glyph_grid.skipped == 1 else f"{glyph_grid.skipped} lines"
        notes.append(f"{lines} of text skipped")
    return MazeFile(walls, frozenset(starts), frozenset(goals), ", ".join(notes))
