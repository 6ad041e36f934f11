"""The lines of a maze file that hold the maze, without its title and blank lines."""

import re
from collections import Counter
from itertools import groupby
from typing import NamedTuple

from maze_shared.errors import BadInput
from maze_shared.mazes.limits import MAX_SIDE

WALL_GLYPHS = "#█%"
MARK_PAIRS = ("se", "sg", "sf", "ab", "@!", "@*", "pg")
MARK_GLYPHS = "".join(dict.fromkeys("".join(MARK_PAIRS)))
_MAX_LINES = 5 * MAX_SIDE  # room for a title, and for cells that are drawn several lines tall
_MAX_COLUMNS = 8 * MAX_SIDE
TOO_LARGE = f"it is larger than {MAX_SIDE} x {MAX_SIDE} tiles: use a smaller maze"
EMPTY = "it is empty: draw a maze with # for walls, S for start and E for goal"
_WORD = re.compile(r"[^\W\d_]{3,}")
_CODE_FENCE = re.compile(r"\s*+```\w*+\s*+")
_LOOK_ALIKES = str.maketrans("\xa0０１", " 01")


class Line(NamedTuple):
    number: int
    text: str


def filled_lines(text: str) -> list[Line]:
    """The lines that are not blank. A spreadsheet's row of bare separators is blank too."""
    everything = text.splitlines()
    if sum(map(bool, everything)) > 2 * _MAX_LINES or len(everything) > 20 * _MAX_LINES:
        raise BadInput(TOO_LARGE)
    lines = [
        Line(number, line.translate(_LOOK_ALIKES).lower())
        for number, line in enumerate(everything, 1)
    ]
    filled = [line for line in lines if line.text.strip(' \t,;"\x1a')]
    filled = [line for line in filled if not _CODE_FENCE.fullmatch(line.text)]
    if not filled:
        raise BadInput(EMPTY)
    width = max(len(line.text.rstrip()) for line in filled)
    if len(filled) > _MAX_LINES or width > _MAX_COLUMNS:
        raise BadInput(TOO_LARGE)
    # Spaces from one side of the maze to the other are a row of floor.
    usual = usual_length(filled)
    inside = lines[filled[0].number : filled[-1].number]
    filled += [line for line in inside if line.text == " " * usual]
    return [Line(number, line.rstrip()) for number, line in sorted(filled)]


def usual_length(lines: list[Line]) -> int:
    return Counter(len(line.text.rstrip()) for line in reversed(lines)).most_common(1)[0][0]


def between_prose(lines: list[Line], walls: str) -> list[Line]:
    """The longest run of lines with no words in it."""
    usual = usual_length(lines)
    # The floor may be a letter, which then spells no words.
    counts = Counter("".join(line.text for line in lines[:: 1 + len(lines) // 50]))
    tiles = set(walls) | {glyph for glyph, n in counts.items() if 3 * n > counts.total()}

    def is_prose(line: Line) -> bool:
        if line.text.startswith("sep="):  # Excel's note of the separator
            return True
        fits = len(line.text) == usual
        if not line.text or (fits and line.text[0] in walls and line.text[-1] in walls):
            return False
        words = [set(word) - tiles for word in _WORD.findall(line.text)]
        # A word such as "Base" is all marks, so only its line's length gives it away.
        wordy = any(
            len(word - set(MARK_GLYPHS)) > 1 or (len(word) > 2 and not fits) for word in words
        )
        return wordy and not is_spoilt_row(line.text)

    runs = [list(run) for prose, run in groupby(lines, is_prose) if not prose]
    if not runs:
        raise BadInput("it has words but no maze: draw one with # for walls, S and E")
    body = max(reversed(runs), key=len)
    for run in runs:
        if run is not body and sum(len(line.text) == usual for line in run) > 1:
            earlier = min(run, body)
            between = lines[lines.index(earlier[-1]) + 1].number
            raise BadInput(f"line {between} is text between rows: keep one maze in the file")
    return body


def is_spoilt_row(text: str) -> bool:
    """Whether a line is a matrix's row with one bad cell, which must not pass for a title."""
    cells = [cell.strip(' "') for cell in re.split("[,;\t]", text)]
    return cells.count("0") + cells.count("1") > 2 and sum(len(cell) > 1 for cell in cells) == 1
