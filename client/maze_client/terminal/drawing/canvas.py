"""A screenful of cells to draw on. Whatever falls outside is dropped, so any size is safe."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from prompt_toolkit.layout.screen import Char
from wcwidth import iter_graphemes

from maze_shared.names import columns

Text = Sequence[tuple[str, str]]  # pieces of clean text, each after its style

_PLAIN = dict(zip("█▒░·∘•─│╭╮╰╯━✓→←↑↓↗↖↘↙…×–◆◇⊗⚑", "#+~.oO-|++++=+><^v/\\\\/.x-$-XP", strict=True))


class Area(NamedTuple):
    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True)
class Capabilities:
    """What the terminal can show."""

    ascii: bool = False
    colour: bool = True
    encoding: str = "utf-8"

    def can_encode(self, glyphs: str) -> bool:
        return glyphs.encode(self.encoding, "ignore").decode(self.encoding) == glyphs

    @property
    def half_blocks(self) -> bool:
        return not self.ascii and self.can_encode("▀▄")

    @property
    def braille(self) -> bool:
        return not self.ascii and self.can_encode("⣿")


@lru_cache(maxsize=4096)
def _cell(glyph: str, style: str) -> Char:
    cell = Char(glyph, style)
    cell.width = columns(glyph)  # prompt_toolkit measures some emoji its own way
    return cell


def _glyphs(text: str) -> Iterator[str]:
    """An emoji or a letter with its accents is one. No cell is wider than two columns."""
    for glyph in text if text.isascii() else iter_graphemes(text):
        yield from glyph if columns(glyph) > 2 else [glyph]


@lru_cache(maxsize=4096)
def cells(capabilities: Capabilities, text: str, style: str = "") -> tuple[Char, ...]:
    """A cell for each column. The second half of a wide glyph is an empty one."""
    glyphs: list[str] = []
    for glyph in _glyphs(text):
        width = columns(glyph)
        if not glyph.isascii() and (
            (capabilities.ascii and glyph in _PLAIN) or not capabilities.can_encode(glyph)
        ):
            glyphs += _PLAIN.get(glyph, "?") * width
        elif width:
            glyphs += [glyph, ""][:width]
        elif glyphs:
            glyphs[-1 if glyphs[-1] else -2] += glyph
    return tuple(_cell(glyph, style) for glyph in glyphs)


def width_of(text: Text) -> int:
    return sum(columns(piece) for _, piece in text)


class Canvas:
    def __init__(self, width: int, height: int, capabilities: Capabilities) -> None:
        self.width, self.height, self.capabilities = width, height, capabilities
        self.rows = [[_cell(" ", "")] * width for _ in range(height)]

    def put(self, x: int, y: int, run: Sequence[Char]) -> None:
        run, x = run[max(-x, 0) : max(self.width - x, 0)], max(x, 0)
        if not run or not 0 <= y < self.height:
            return
        row, end = self.rows[y], x + len(run)
        row[x:end] = run
        # Half of a wide glyph, left at either end, would push the rest of the row along.
        for edge in (x, end):
            wide = edge > 0 and row[edge - 1].width == 2
            tail = edge < self.width and not row[edge].char
            if wide != tail:
                row[edge - 1 if wide else edge] = _cell(" ", "")

    def write(self, x: int, y: int, text: Text, width: int | None = None) -> None:
        run = [cell for style, piece in text for cell in cells(self.capabilities, piece, style)]
        self.put(x, y, run if width is None else run[: max(width, 0)])

    def lines(self, area: Area, lines: Iterable[Text]) -> None:
        for y, line in zip(range(area.y, area.y + area.height), lines, strict=False):
            self.write(area.x, y, line, area.width)

    def centre(self, area: Area, y: int, text: Text) -> None:
        self.write(area.x + max((area.width - width_of(text)) // 2, 0), y, text, area.width)

    def box(self, area: Area, lines: Sequence[Text], style: str = "") -> None:
        """Lines in a frame, in the middle of an area."""
        inner = max(map(width_of, lines)) + 4
        x = area.x + max((area.width - inner - 2) // 2, 0)
        y = area.y + max((area.height - len(lines) - 2) // 2, 0)
        self.write(x, y, [(style, f"╭{'─' * inner}╮")])
        for y_of_line, line in enumerate(lines, y + 1):
            self.write(x, y_of_line, [(style, f"│{' ' * inner}│")])
            self.write(x + 3, y_of_line, line)
        self.write(x, y + len(lines) + 1, [(style, f"╰{'─' * inner}╯")])
