"""A terminal's screen as an SVG picture."""

from collections import defaultdict
from html import escape
from itertools import groupby

_WIDTH, _HEIGHT, _MARGIN = 9, 18, 9  # of a cell, and round the screen
_PAPER, _INK = "#14161b", "#d6d9df"
_NAMED = {  # by pyte's names
    "red": "#ff6b6b",
    "green": "#5ee07a",
    "brown": "#f2cc60",
    "magenta": "#f07bf0",
    "cyan": "#56d4dd",
}
# Fonts leave seams between these, so they are drawn: the top and height of each, in half cells.
_BLOCKS = {"█": (0, 2), "▀": (0, 1), "▄": (1, 1)}


def picture(screen):
    boxes, letters = defaultdict(list), []
    for y in range(screen.lines):
        cells = [screen.buffer[y][x] for x in range(screen.columns)]
        for x, length, paper in _runs(_colours(cell)[1] for cell in cells):
            if paper != _PAPER:
                boxes[0, paper].append(_box(x, y, length, *_BLOCKS["█"]))
        for x, length, (glyph, ink) in _runs((cell.data, _colours(cell)[0]) for cell in cells):
            if glyph in _BLOCKS:
                boxes[1, ink].append(_box(x, y, length, *_BLOCKS[glyph]))
        written = [(x, cell) for x, cell in enumerate(cells) if cell.data not in (" ", *_BLOCKS)]
        for (ink, bold), run in groupby(written, lambda at: (_colours(at[1])[0], at[1].bold)):
            # Each glyph is placed, so that the grid holds whatever the reader's font.
            spans = (f'<tspan x="{x * _WIDTH}">{escape(cell.data)}</tspan>' for x, cell in run)
            weight = ' font-weight="bold"' if bold else ""
            letters.append(f'<text y="{y * _HEIGHT + 14}" fill="{ink}"{weight}>{"".join(spans)}')
    width, height = screen.columns * _WIDTH + 2 * _MARGIN, screen.lines * _HEIGHT + 2 * _MARGIN
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="0 0 {width} {height}" font-size="15"'
        ' font-family="DejaVu Sans Mono, Menlo, Consolas, monospace">',
        f'<rect width="{width}" height="{height}" rx="6" fill="{_PAPER}"/>',
        f'<g transform="translate({_MARGIN} {_MARGIN})">',
        *(f'<path fill="{fill}" d="{"".join(d)}"/>' for (_, fill), d in sorted(boxes.items())),
        *(f"{text}</text>" for text in letters),
        "</g></svg>",
    ]
    return "\n".join(lines) + "\n"


def _colours(cell):
    ink, paper = (
        default if name == "default" else _NAMED.get(name, f"#{name}")
        for name, default in ((cell.fg, _INK), (cell.bg, _PAPER))
    )
    return (paper, ink) if cell.reverse else (ink, paper)


def _runs(values):
    x = 0
    for value, run in groupby(values):
        yield x, (length := len(list(run))), value
        x += length


def _box(x, y, length, top, halves):
    half, width = _HEIGHT // 2, length * _WIDTH
    return f"M{x * _WIDTH} {y * _HEIGHT + top * half}h{width}v{halves * half}h-{width}z"
