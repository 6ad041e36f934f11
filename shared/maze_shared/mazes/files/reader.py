"""Reading a maze file."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from maze_shared import formatting
from maze_shared.errors import BadInput
from maze_shared.mazes.built_in import BUILT_IN
from maze_shared.mazes.files.glyph_grid import GEM_GLYPH, GlyphGrid
from maze_shared.mazes.files.marks import Ends, Wanted, find_ends, other_glyphs, unused_marks
from maze_shared.mazes.files.source import Source
from maze_shared.mazes.files.trial import Trial, UnknownWalls, advice, working_rivals
from maze_shared.mazes.files.writer import preview
from maze_shared.mazes.grid import Grid
from maze_shared.mazes.limits import MAX_GEMS

MAX_FILE_BYTES = 16 * 2**20
_MOST_GLYPHS_NAMED = 8


@dataclass(frozen=True)
class MazeFile:
    """A maze as its file has it. An end that was not asked for may be empty."""

    grid: Grid
    start: frozenset[int]
    goals: frozenset[int]
    gems: tuple[int, ...]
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
    name: str, wall: str | None, format: str | None = None, *, start: Wanted, goal: Wanted
) -> MazeFile:
    """Read a file or a built-in maze."""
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
    start: Wanted = True,
    goal: Wanted = True,
) -> MazeFile:
    try:
        drawing = _draw(Source(data, wall and wall.lower()), format)
    except UnknownWalls as error:
        raise BadInput(f"{error}: {advice(_trials(data, format, error.candidates))}") from None
    rivals = working_rivals(drawing)
    doubts = [drawing.doubt] if drawing.doubt and not format else []
    doubts += [f"if {rival.wall} is its wall, give --wall {rival.wall}" for rival in rivals]
    doubt = f" ({'; '.join(doubts)})" if doubts else ""
    try:
        ends = find_ends(drawing, start, goal) if start or goal else Ends()
    except BadInput as error:
        raise BadInput(f"{error}{doubt}{_glyphs_seen(drawing, data)}") from None
    gems = [] if GEM_GLYPH in (start, goal) else drawing.tiles_of(GEM_GLYPH)
    unused = unused_marks(drawing, ends.starts + ends.goals) if start and goal else []
    as_floor = [glyph.upper() for glyph in unused[:_MOST_GLYPHS_NAMED]]
    if len(gems) > MAX_GEMS:
        as_floor.append(f"{GEM_GLYPH} (there are over {MAX_GEMS})")
        gems = []
    notes = [drawing.kind + doubt, ends.note]
    if as_floor:
        notes.append(f"{' and '.join(as_floor)} taken as floor")
    if drawing.skipped:
        notes.append(f"{formatting.count(drawing.skipped, 'line')} of text skipped")
    return MazeFile(
        drawing.grid,
        frozenset(ends.starts),
        frozenset(ends.goals),
        tuple(gems),
        how=", ".join(filter(None, notes)),
        is_guess=bool(drawing.is_guess or ends.is_guess or doubts or as_floor),
        rival_lines=tuple(line for rival in rivals for line in rival.preview()),
    )


def _glyphs_seen(drawing: GlyphGrid, data: bytes) -> str:
    """A sentence on the glyphs that could be ends, rarest first and in the file's own case."""
    counts = other_glyphs(drawing)
    rarest = sorted(counts, key=lambda glyph: counts[glyph])[:_MOST_GLYPHS_NAMED]
    if not rarest or "picture" in drawing.kind:
        return ""
    spelt = {glyph: glyph.upper() if glyph.upper().encode() in data else glyph for glyph in rarest}
    seen = ", ".join(f"{counts[glyph]} of '{spelt[glyph]}'" for glyph in rarest)
    return f". It has {seen}: --start and --goal also take a glyph, in quotes"


def _draw(source: Source, format: str | None) -> GlyphGrid:
    from maze_shared.mazes.files.formats import FORMATS  # most commands read no file

    name = format or next(name for name, (claims, _) in FORMATS.items() if claims(source))
    _, read = FORMATS[name]
    return read(source)


def _trials(data: bytes, format: str | None, walls: list[str]) -> Iterator[Trial]:
    """Read the file just as it would be read with each of these as --wall."""
    for wall in walls:
        with suppress(BadInput):
            yield Trial.of(_draw(Source(data, wall), format), wall)
