"""Finding the start and the goals in a maze file."""

import re
from typing import NamedTuple

from maze_shared.errors import BadInput
from maze_shared.mazes.ends import contest_ends
from maze_shared.mazes.files.border import border_gaps, is_enclosed
from maze_shared.mazes.files.glyph_grid import GlyphGrid
from maze_shared.mazes.files.lines import MARK_PAIRS
from maze_shared.mazes.grid import FLOOR, Grid
from maze_shared.mazes.limits import MAX_GOALS


class Ends(NamedTuple):
    starts: list[int]
    goals: list[int]
    note: str  # where they came from
    is_guess: bool = False


def find_ends(drawing: GlyphGrid, want_start: bool = True, want_goal: bool = True) -> Ends:
    """The ends that the file marks, or else gives as numbers, or else leaves as gaps."""
    glyphs, gaps = drawing.glyphs, border_gaps(drawing.grid)
    present = set(glyphs) - set(drawing.walls)
    pairs = ["p.", *MARK_PAIRS] if "%" in glyphs and "p" in present else [*MARK_PAIRS]
    is_matrix = drawing.walls in ("0", "1")
    if is_matrix and glyphs.count("2") == 1 and ("3" in present or len(gaps) == 1):
        pairs.append("23")
    whole = [pair for pair in pairs if set(pair) <= present]
    halves = [pair for pair in pairs if pair[0] in present or pair[1] in present - {"*"}]
    if not whole and (keyed := _keyed_ends(drawing)):
        ends, marks = keyed, "SE"
    elif halves:
        wanted = 0 if want_start else 1
        pair = (whole or sorted(halves, key=lambda pair: pair[wanted] not in present))[0]
        starts, goals = (
            [at.start() for at in re.finditer(re.escape(mark), glyphs)] if mark in present else []
            for mark in pair
        )
        marks = pair.upper()
        note = f"marks {marks[0]} and {marks[1]}"
        if unused := sorted(set("".join(whole)) - set(pair)):
            note += f" ({' and '.join(map(str.upper, unused))} taken as floor)"
        ends = Ends(starts, goals, note, bool(unused))
    elif len(gaps) == 2 and (not drawing.keyed_ends or is_enclosed(drawing.grid)):
        note = "ends at the two gaps in the border"
        if drawing.keyed_ends:
            note += " (its keys do not name floor tiles)"
        return Ends(gaps[0][:1], gaps[1], note, bool(drawing.keyed_ends))
    else:
        raise BadInput(_no_ends(drawing, len(gaps)))
    marked = {*ends.starts, *ends.goals}
    free = [gap for gap in gaps if marked.isdisjoint(gap)]
    if len(free) == 1 and want_goal and not ends.goals:
        ends = Ends(ends.starts, free[0], "a given start, and the goal at the border's gap", True)
    elif len(free) == 1 and want_start and not ends.starts:
        ends = Ends(
            free[0][:1], ends.goals, "a given goal, and the start at the border's gap", True
        )

    def line(tile: int) -> int:
        return drawing.rows[tile // drawing.grid.width].number

    if want_start and not ends.starts:
        raise BadInput(f"it has no start: mark one with {marks[0]}, or give --start X,Y")
    if want_goal and not ends.goals:
        raise BadInput(f"it has no goal: mark one with {marks[1]}, or give --goal X,Y")
    if want_start and len(ends.starts) > 1:
        raise BadInput(
            f"it has two starts ({marks[0]} on line {line(ends.starts[0])} and on line "
            f"{line(ends.starts[1])}): keep one, or give --start X,Y"
        )
    if want_goal and len(ends.goals) > (1 if marks[1] == "*" else MAX_GOALS):
        raise BadInput(
            f"it has {len(ends.goals)} of '{marks[1]}', from line {line(ends.goals[0])} on, so "
            "which is the goal is unclear: keep one, or give --goal X,Y"
        )
    return ends


def _keyed_ends(drawing: GlyphGrid) -> Ends | None:
    """The ends in the first order of their numbers that puts them all on floor."""
    grid = drawing.grid
    fitting = []
    for order, points in drawing.keyed_ends.items():
        starts, goals = ([grid.tile_at(*point) for point in end] for end in points)
        if all(grid.kind(tile) == FLOOR for tile in starts + goals):
            fitting.append(Ends(starts, goals, f"ends from its keys, as {order}"))
    if len(fitting) < 2 or fitting[0][:2] == fitting[1][:2]:
        return fitting[0] if fitting else None
    flags = " ".join(
        "--{} {},{}".format(flag, *grid.point(tiles[0]))
        for flag, tiles in (("start", fitting[1].starts), ("goal", fitting[1].goals))
        if tiles
    )
    note = f"{fitting[0].note} (they also fit as X,Y: for that, give {flags})"
    return fitting[0]._replace(note=note, is_guess=True)


def _no_ends(drawing: GlyphGrid, gaps: int) -> str:
    options = "--start X,Y and --goal X,Y"
    if drawing.keyed_ends:
        orders = " or as ".join(drawing.keyed_ends)
        return f"its keys put an end in a wall or outside it, as {orders} from 0: give {options}"
    marks = "two spots of colour" if "picture" in drawing.kind else "S and E"
    if drawing.of_cells and _suits_a_mouse(drawing.grid):
        options += ", or --micromouse for a contest's ends"
    return (
        f"it marks no start or goal, and its border has {gaps} gaps, not 2: "
        f"mark them with {marks}, or give {options}"
    )


def _suits_a_mouse(grid: Grid) -> bool:
    try:
        return bool(contest_ends(grid))
    except BadInput:
        return False
