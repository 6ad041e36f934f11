"""Finding the start and the goals in a maze file. Ends that are unclear are refused."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

from maze_shared import formatting
from maze_shared.errors import BadInput
from maze_shared.mazes.files import glyph_grid
from maze_shared.mazes.files.glyph_grid import FLOOR_GLYPHS, GEM_GLYPH, MARK_PAIRS, GlyphGrid
from maze_shared.mazes.grid import FLOOR, Grid
from maze_shared.mazes.limits import MAX_GOALS

Wanted = bool | str  # whether the file must supply an end, or the glyph that marks it
_MOST_OF_A_MARK = 2  # more of an unknown glyph are floor, or a drawn route
_WIDEST_DOOR = 0.25  # of the border


@dataclass
class Ends:
    """The tiles of a file's ends, and a note of where they came from."""

    starts: list[int] = field(default_factory=list)
    goals: list[int] = field(default_factory=list)
    note: str = ""
    is_guess: bool = False


def find_ends(drawing: GlyphGrid, start: Wanted = True, goal: Wanted = True) -> Ends:
    """The ends that the file marks, or else gives as numbers, or else leaves as gaps."""
    start_mark, goal_mark = _usual_marks(drawing, wants_start=start is True)
    start_mark = start if isinstance(start, str) else start_mark
    goal_mark = goal if isinstance(goal, str) else goal_mark
    ends = Ends(drawing.tiles_of(start_mark), drawing.tiles_of(goal_mark))
    found = [mark.upper() for mark in (start_mark, goal_mark) if drawing.tiles_of(mark)]
    ends.note = f"marks {' and '.join(found)}"
    for wanted in (start, goal):
        if isinstance(wanted, str) and not drawing.tiles_of(wanted):
            raise BadInput(f"it has no '{wanted}' on its floor")
    if len(found) < 2 and (keyed := _keyed_ends(drawing)):
        keyed.starts = ends.starts if isinstance(start, str) else keyed.starts
        keyed.goals = ends.goals if isinstance(goal, str) else keyed.goals
        ends = keyed
    if (start and not ends.starts) or (goal and not ends.goals):
        ends = _with_doors(drawing, ends)
    if not ends.starts and not ends.goals:
        raise BadInput(_no_ends(drawing))
    if start:
        _check_count(drawing, "start", start_mark, ends.starts, most=1)
    if goal:
        may_be_a_route = goal is True and goal_mark == "*"
        _check_count(drawing, "goal", goal_mark, ends.goals, 1 if may_be_a_route else MAX_GOALS)
    return ends


def other_glyphs(drawing: GlyphGrid) -> Counter[str]:
    """How often it has each glyph that is neither wall nor plain floor."""
    plain = drawing.walls + FLOOR_GLYPHS + ("01" if drawing.walls in ("0", "1") else "")
    counts = Counter(drawing.glyphs).items()
    return Counter({glyph: n for glyph, n in counts if glyph not in plain and glyph.isprintable()})


def unused_marks(drawing: GlyphGrid, ends: Collection[int]) -> list[str]:
    """The glyphs that are rare enough to mark an end, and are on none of these."""
    used = {GEM_GLYPH, *(drawing.glyphs[tile] for tile in ends)}
    counts = other_glyphs(drawing)
    return [glyph for glyph in sorted(counts.keys() - used) if counts[glyph] <= _MOST_OF_A_MARK]


def _usual_marks(drawing: GlyphGrid, *, wants_start: bool) -> tuple[str, str]:
    """The first pair of marks that it has whole, or else half of, or else S and E."""
    present = set(drawing.glyphs) - set(drawing.walls)
    pairs = [(start, goal) for start, goal in map(list, MARK_PAIRS)]
    if "%" in drawing.glyphs and "p" in present:  # a Pac-Man layout
        pairs.insert(0, ("p", "."))
    is_matrix_with_start = drawing.walls in ("0", "1") and drawing.glyphs.count("2") == 1
    if is_matrix_with_start and ("3" in present or len(glyph_grid.border_gaps(drawing.grid)) == 1):
        pairs.append(("2", "3"))
    whole = [pair for pair in pairs if set(pair) <= present]
    with_start = [pair for pair in pairs if pair[0] in present]
    with_goal = [pair for pair in pairs if pair[1] in present - {"*"}]
    halves = with_start + with_goal if wants_start else with_goal + with_start
    return (whole or halves or [("s", "e")])[0]


def _keyed_ends(drawing: GlyphGrid) -> Ends | None:
    """The ends in the first order of their numbers that puts them all on floor."""
    grid = drawing.grid
    fitting = []
    for order, points in drawing.keyed_ends.items():
        starts, goals = ([grid.tile_at(*point) for point in end] for end in points)
        if all(grid.kind(tile) == FLOOR for tile in starts + goals):
            fitting.append(Ends(starts, goals, f"ends from its keys, as {order}"))
    if not fitting:
        return None
    first, last = fitting[0], fitting[-1]
    if (first.starts, first.goals) != (last.starts, last.goals):
        ends = (("start", last.starts), ("goal", last.goals))
        flags = ["--{} {},{}".format(name, *grid.point(tiles[0])) for name, tiles in ends if tiles]
        first.note += f" (they also fit as X,Y: for that, give {' '.join(flags)})"
        first.is_guess = True
    return first


def _with_doors(drawing: GlyphGrid, ends: Ends) -> Ends:
    """With each missing end at a gap in the border, if nothing else could be meant."""
    marked = {*ends.starts, *ends.goals}
    gaps = [gap for gap in glyph_grid.border_gaps(drawing.grid) if marked.isdisjoint(gap)]
    missing = 1 if marked else 2
    if len(gaps) != missing or not all(_is_door(drawing.grid, gap) for gap in gaps):
        return ends
    has_other_marks = len(unused_marks(drawing, marked.union(*gaps))) >= missing
    if has_other_marks or (drawing.keyed_ends and not marked):
        return ends
    if ends.starts:
        return Ends(ends.starts, gaps[0], "a given start, and the goal at the only gap", True)
    if ends.goals:
        return Ends(gaps[0][:1], ends.goals, "a given goal, and the start at the only gap", True)
    return Ends(gaps[0][:1], gaps[1], "ends at the two gaps in the border")


def _is_door(grid: Grid, gap: list[int]) -> bool:
    """A wider gap, or one from corner to corner, is only a side with no wall."""
    corners = {0, grid.width - 1, len(grid.tiles) - grid.width, len(grid.tiles) - 1}
    is_narrow = len(gap) == 1 or glyph_grid.share_of_border(grid, len(gap)) <= _WIDEST_DOOR
    return is_narrow and len(corners.intersection(gap)) < 2


def _no_ends(drawing: GlyphGrid) -> str:
    options = "--start X,Y and --goal X,Y"
    if drawing.keyed_ends:
        orders = " or as ".join(drawing.keyed_ends)
        return f"its keys put an end in a wall or outside it, as {orders} from 0: give {options}"
    gaps = formatting.count(len(glyph_grid.border_gaps(drawing.grid)), "gap")
    marks = "two spots of colour" if "picture" in drawing.kind else "S and E"
    mouse = ", or --micromouse for a contest's ends" if drawing.of_cells else ""
    return f"its ends are unclear (its border has {gaps}): mark {marks}, or give {options}{mouse}"


def _check_count(drawing: GlyphGrid, name: str, mark: str, tiles: list[int], most: int) -> None:
    if not tiles:
        raise BadInput(f"it has no {name}: mark one with {mark.upper()}, or give --{name} X,Y")
    if len(tiles) > most:
        line = drawing.rows[tiles[most] // drawing.grid.width].number
        raise BadInput(
            f"its {name} is unclear, with another '{mark.upper()}' on line {line}: "
            f"keep one, or give --{name} X,Y"
        )
