"""Reading a maze file: its walls, and the start and goals that it marks."""

import re
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from maze_shared.mazes.grid import FLOOR, Grid
from maze_shared.mazes.sheet import Sheet, read_sheet
from maze_shared.problems import BadInput
from maze_shared.protocol.limits import MAX_GOALS

MAX_FILE_BYTES = 16 * 2**20

BUILT_IN = {
    "classic": b"""\
###########
#@# # # #!#
# #   # # #
# # # # # #
# # # # # #
#   # # # #
# # # # # #
# # # # # #
# ##  ### #
# ##      #
###########
"""
}

_PAIRS = ("se", "sg", "sf", "ab", "@!", "@*", "pg")


@dataclass(frozen=True)
class Drawing:
    """A maze as its file has it. An end that was not asked for is empty."""

    grid: Grid
    start: frozenset[int]
    goals: frozenset[int]
    how: str  # how it was read, for its author to check


def load_drawing(name: str, wall: str | None, *, start: bool, goal: bool) -> Drawing:
    """Read a file or a built-in maze. `start` and `goal` say which ends it must supply."""
    try:
        return read_drawing(BUILT_IN.get(name) or _contents(name), wall, start=start, goal=goal)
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


def read_drawing(
    data: bytes, wall: str | None = None, *, start: bool = True, goal: bool = True
) -> Drawing:
    sheet = read_sheet(data, wall)
    glyphs = "".join(row.text for row in sheet.rows)
    tiles = glyphs.translate({ord(glyph): int(glyph in sheet.walls) for glyph in set(glyphs)})
    grid = Grid(len(sheet.rows[0].text), len(sheet.rows), tiles.encode())
    notes = [sheet.kind]
    starts: list[int] = []
    goals: list[int] = []
    if start or goal:
        starts, goals, note = _ends(sheet, glyphs, grid, start, goal)
        notes.append(note)
    if sheet.skipped:
        notes.append(f"{sheet.skipped} line{'s' * (sheet.skipped > 1)} of text skipped")
    return Drawing(grid, frozenset(starts), frozenset(goals), ", ".join(notes))


def _ends(
    sheet: Sheet, glyphs: str, grid: Grid, want_start: bool, want_goal: bool
) -> tuple[list[int], list[int], str]:
    present = set(glyphs) - set(sheet.walls)
    pairs = ("p.", *_PAIRS) if "%" in glyphs and "p" in present else _PAIRS
    whole = [pair for pair in pairs if set(pair) <= present]
    halves = [pair for pair in pairs if pair[0] in present or pair[1] in present - {"*"}]
    if not whole and not halves:
        first, second = _gaps(grid)
        return first[:1], second, "ends at the two gaps in the border"
    wanted = 0 if want_start else 1
    pair = (whole or sorted(halves, key=lambda pair: pair[wanted] not in present))[0]
    starts, goals = (
        [found.start() for found in re.finditer(re.escape(mark), glyphs)] * (mark in present)
        for mark in pair
    )
    start_mark, goal_mark = pair[0].upper(), pair[1].upper()

    def line(tile: int) -> int:
        return sheet.rows[tile // grid.width].number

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


def _gaps(grid: Grid) -> list[list[int]]:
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
        )
    return sorted(sorted(gap) for gap in gaps)
