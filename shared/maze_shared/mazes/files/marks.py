"""Finding the start and the goals in a maze file."""

import re
from itertools import groupby

from maze_shared.errors import BadInput
from maze_shared.mazes.ends import contest_ends
from maze_shared.mazes.files.glyph_grid import GlyphGrid
from maze_shared.mazes.grid import FLOOR, Grid
from maze_shared.mazes.limits import MAX_GOALS

_PAIRS = ("se", "sg", "sf", "ab", "@!", "@*", "pg")


def find_ends(
    glyph_grid: GlyphGrid, glyphs: str, grid: Grid, want_start: bool, want_goal: bool
) -> tuple[list[int], list[int], str]:
    present = set(glyphs) - set(glyph_grid.walls)
    pairs = ["p.", *_PAIRS] if "%" in glyphs and "p" in present else [*_PAIRS]
    if glyph_grid.walls in ("0", "1") and glyphs.count("2") == 1 and "3" in present:
        pairs.append("23")
    whole = [pair for pair in pairs if set(pair) <= present]
    halves = [pair for pair in pairs if pair[0] in present or pair[1] in present - {"*"}]
    if not whole and not halves:
        first, second = _gaps(grid, glyph_grid.of_cells)
        return first[:1], second, "ends at the two gaps in the border"
    wanted = 0 if want_start else 1
    pair = (whole or sorted(halves, key=lambda pair: pair[wanted] not in present))[0]
    starts, goals = (
        [found.start() for found in re.finditer(re.escape(mark), glyphs)] if mark in present else []
        for mark in pair
    )
    start_mark, goal_mark = pair[0].upper(), pair[1].upper()

    def line(tile: int) -> int:
        return glyph_grid.rows[tile // grid.width].number

    if want_start and not starts:
        raise BadInput(f"it has no start: mark one with {start_mark}, or give --start X,Y")
    if want_goal and not goals:
        raise BadInput(f"it has no goal: mark one with {goal_mark}, or give --goal X,Y")
    if want_start and len(starts) > 1:
        raise BadInput(
            f"it has two starts ({start_mark} on line {line(starts[0])} and on line "
            f"{line(starts[1])}): keep one, or give --start X,Y"
        )
    if want_goal and len(goals) > (1 if goal_mark == "*" else MAX_GOALS):
        raise BadInput(
            f"it has {len(goals)} of '{goal_mark}', from line {line(goals[0])} on, so which is "
            "the goal is unclear: keep one, or give --goal X,Y"
        )
    note = f"marks {start_mark} and {goal_mark}"
    if unused := sorted(set("".join(whole)) - set(pair)):
        note += f" ({' and '.join(map(str.upper, unused))} taken as floor)"
    return starts, goals, note


def _suits_a_mouse(grid: Grid) -> bool:
    try:
        return bool(contest_ends(grid))
    except BadInput:
        return False


def _gaps(grid: Grid, of_cells: bool) -> list[list[int]]:
    """The two openings in the border, in reading order."""
    width, size = grid.width, len(grid.tiles)
    sides = (
        range(width),
        range(width - 1, size, width),
        range(size - 1, size - width - 1, -1),
        range(size - width, -1, -width),
    )
    border = list(dict.fromkeys(tile for side in sides for tile in side))
    runs = groupby(border, grid.tiles.__getitem__)
    gaps = [list(run) for kind, run in runs if kind == FLOOR]
    if len(gaps) > 1 and gaps[0][0] == border[0] and gaps[-1][-1] == border[-1]:
        gaps[0] += gaps.pop()  # one gap, round the top left corner
    if len(gaps) != 2:
        raise BadInput(
            f"it marks no start or goal, and its border has {len(gaps)} gaps, not 2: "
            "mark them with S and E, or give --start X,Y and --goal X,Y"
            + (
                ", or --micromouse for a contest's ends"
                if of_cells and _suits_a_mouse(grid)
                else ""
            )
        )
    return sorted(sorted(gap) for gap in gaps)
