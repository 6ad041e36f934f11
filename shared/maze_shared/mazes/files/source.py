"""A maze file as the formats look at it: its bytes, its text, and the lines that hold a drawing."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import webencodings

from maze_shared.errors import BadInput
from maze_shared.mazes.files import captions
from maze_shared.mazes.files.glyph_grid import EMPTY, MARK_GLYPHS, TOO_LARGE, WALL_GLYPHS, Line
from maze_shared.mazes.limits import MAX_SIDE

HEAD_LENGTH = 2000  # a format's header is within this many characters of the top
_MAX_LINES = 5 * MAX_SIDE  # room for a title, and for cells that are drawn several lines tall
_MAX_COLUMNS = 8 * MAX_SIDE
# A small number as spreadsheets and NumPy write it: 1.0, 1e+00 or 1.000e+00.
_DECIMALS = re.compile(r"(?<=[0-3])(?<![\w.#][0-3])(?:\.0+(?:e\+0+)?|e\+0+)(?![\w.#])", re.I)
_WORD = re.compile(r"[^\W\d_]{3,}")
_CODE_FENCE = re.compile(r"\s*+```\w*+\s*+")
_LOOK_ALIKES = str.maketrans("\xa0０１", " 01")


@dataclass(frozen=True)
class Source:
    """A file's contents. Each view of them is worked out when a format first asks for it."""

    data: bytes
    wall: str | None  # as given with --wall, in lower case

    @cached_property
    def raw_text(self) -> str:
        text, _ = webencodings.decode(self.data, "utf-8")
        if "\0" in text:
            raise BadInput("it is not a text file: save the maze as plain UTF-8 text, or as a PNG")
        if "<svg " in text[:HEAD_LENGTH]:
            raise BadInput("it is an SVG, which cannot be read: save the maze as text, or as a PNG")
        return str(text).rstrip("\x1a")

    @cached_property
    def text(self) -> str:
        return _DECIMALS.sub("", self.raw_text).translate(_LOOK_ALIKES)

    @cached_property
    def lines(self) -> list[Line]:
        """The lines that are not blank. A spreadsheet's row of bare separators is blank too."""
        texts = self.text.splitlines()
        if sum(map(bool, texts)) > 2 * _MAX_LINES or len(texts) > 20 * _MAX_LINES:
            raise BadInput(TOO_LARGE)
        lines = [Line(number, text.lower()) for number, text in enumerate(texts, 1)]
        filled = [line for line in lines if line.text.strip(' \t,;"\x1a')]
        filled = [line for line in filled if not _CODE_FENCE.fullmatch(line.text)]
        if not filled:
            raise BadInput(EMPTY)
        width = max(len(line.text.rstrip()) for line in filled)
        if len(filled) > _MAX_LINES or width > _MAX_COLUMNS:
            raise BadInput(TOO_LARGE)
        row_of_floor = " " * captions.usual_length(filled)
        inside = lines[filled[0].number : filled[-1].number]
        filled += [line for line in inside if line.text == row_of_floor]
        return [Line(number, text.rstrip()) for number, text in sorted(filled)]

    @cached_property
    def body(self) -> list[Line]:
        body = _between_prose(self.lines, self.wall or WALL_GLYPHS)
        for number, row in body:
            if "\ufffd" in row:
                raise BadInput(f"line {number} is not UTF-8: save the maze as plain UTF-8 text")
        return body

    @cached_property
    def counts(self) -> Counter[str]:
        """How often a grid of tiles has each glyph, less wall glyphs that only its title has."""
        if len(self.body) > MAX_SIDE + 2 * captions.MOST_CAPTIONS:
            raise BadInput(TOO_LARGE)
        counts = Counter("".join(line.text for line in self.body))
        if any(counts[glyph] for glyph in WALL_GLYPHS):
            rows = captions.without_captions(self.body, self.wall or WALL_GLYPHS, is_matrix=False)
            if captions.begins_with_underline(rows, WALL_GLYPHS):
                rows = rows[1:]
            if not any(glyph in text for _, text in rows for glyph in WALL_GLYPHS):
                for glyph in WALL_GLYPHS:
                    del counts[glyph]
        return counts


def _between_prose(lines: list[Line], walls: str) -> list[Line]:
    """The longest run of lines with no words in it."""
    usual = captions.usual_length(lines)
    # A letter that fills a third of the file is its floor, and spells no words.
    sample = Counter("".join(line.text for line in lines[:: 1 + len(lines) // 50]))
    tiles = set(walls) | {glyph for glyph, count in sample.items() if count > sample.total() / 3}

    def is_prose(line: Line) -> bool:
        if line.text.startswith("sep="):  # Excel's note of the separator
            return True
        fits = len(line.text) == usual
        if not line.text or (fits and line.text[0] in walls and line.text[-1] in walls):
            return False
        words = [set(word) - tiles for word in _WORD.findall(line.text)]
        has_word = any(len(word - set(MARK_GLYPHS)) > 1 for word in words)
        # A word such as "Base" is all marks, so only its line's length gives it away.
        has_word_of_marks = not fits and any(len(word) > 2 for word in words)
        return (has_word or has_word_of_marks) and not captions.is_spoilt_row(line.text)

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
