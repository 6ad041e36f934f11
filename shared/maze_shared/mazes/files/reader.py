"""Reading a maze file."""

from dataclasses import dataclass
from pathlib import Path

from maze_shared.errors import BadInput
from maze_shared.mazes.built_in import BUILT_IN
from maze_shared.mazes.files.glyph_grid import read_glyph_grid
from maze_shared.mazes.files.marks import find_ends
from maze_shared.mazes.grid import Grid

MAX_FILE_BYTES = 16 * 2**20


@dataclass(frozen=True)
class MazeFile:
    """A maze as its file has it. An end that was not asked for is empty."""

    grid: Grid
    start: frozenset[int]
    goals: frozenset[int]
    how: str  # how it was read, for its author to check


def load_maze_file(name: str, wall: str | None, *, start: bool, goal: bool) -> MazeFile:
    """Read a file or a built-in maze. `start` and `goal` say which ends it must supply."""
    try:
        return read_maze_file(BUILT_IN.get(name) or _contents(name), wall, start=start, goal=goal)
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
    data: bytes, wall: str | None = None, *, start: bool = True, goal: bool = True
) -> MazeFile:
    glyph_grid = read_glyph_grid(data, wall)
    glyphs = "".join(row.text for row in glyph_grid.rows)
    tiles = glyphs.translate({ord(glyph): int(glyph in glyph_grid.walls) for glyph in set(glyphs)})
    grid = Grid(len(glyph_grid.rows[0].text), len(glyph_grid.rows), tiles.encode())
    notes = [glyph_grid.kind]
    starts: list[int] = []
    goals: list[int] = []
    if start or goal:
        starts, goals, note = find_ends(glyph_grid, glyphs, grid, start, goal)
        notes.append(note)
    if glyph_grid.skipped:
        lines = "1 line" if glyph_grid.skipped == 1 else f"{glyph_grid.skipped} lines"
        notes.append(f"{lines} of text skipped")
    return MazeFile(grid, frozenset(starts), frozenset(goals), ", ".join(notes))
