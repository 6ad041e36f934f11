"""A screenful of cells to draw on. Whatever falls outside is dropped, so any size is safe."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from wcwidth import iter_graphemes

from maze_client.terminal.drawing import style
from maze_shared.names import clip, columns, wrap

Text = Sequence[tuple[str, str]]  # pieces of clean text, each after its style
Target = str | Callable[[], object]  # what a click does: the key that it stands for, or a call

_PLAIN = {
    **dict(zip("█▒░·∘•─│╭╮╰╯━✓…×–", "#+~.oO-|++++=+.x-", strict=True)),
    **dict(zip("→←↑↓↗↖↘↙◆◇⊗⚑●■▲♥", "><^v/\\\\/$-XP0=^v", strict=True)),
}


class Area(NamedTuple):
    """A rectangle of cells."""

    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    def inset(self, across: int, down: int = 0) -> "Area":
        return Area(self.x + across, self.y + down, self.width - 2 * across, self.height - 2 * down)

    def below(self, rows: int) -> "Area":
        """What is left under its first rows."""
        return Area(self.x, self.y + rows, self.width, self.height - rows)

    def middle(self, width: int, height: int) -> "Area":
        """Its middle part, of this size at most."""
        width = min(width, self.width)
        height = min(height, self.height)
        x = self.x + (self.width - width) // 2
        y = self.y + (self.height - height) // 2
        return Area(x, y, width, height)

    def overlaps(self, other: "Area") -> bool:
        across = self.x < other.right and other.x < self.right
        return across and self.y < other.bottom and other.y < self.bottom


class Capabilities(NamedTuple):
    """What the terminal can show, and how its keys are laid out."""

    ascii: bool = False
    colour: bool = True
    encoding: str = "utf-8"
    layout: str = "qwerty"

    def can_encode(self, glyphs: str) -> bool:
        return glyphs.encode(self.encoding, "ignore").decode(self.encoding) == glyphs

    @property
    def half_blocks(self) -> bool:
        return not self.ascii and self.can_encode("▀▄")

    @property
    def braille(self) -> bool:
        return not self.ascii and self.can_encode("⣿")


class Cell(NamedTuple):
    """One column of one row. The second half of a wide glyph has no `char`."""

    char: str
    style: str
    width: int


@lru_cache(maxsize=4096)
def _cell(glyph: str, look: str) -> Cell:
    return Cell(glyph, look, columns(glyph))


BLANK = _cell(" ", "")


def _glyphs(text: str) -> Iterator[str]:
    """An emoji or a letter with its accents is one. No cell is wider than two columns."""
    for glyph in text if text.isascii() else iter_graphemes(text):
        yield from glyph if columns(glyph) > 2 else [glyph]


@lru_cache(maxsize=4096)
def cells(capabilities: Capabilities, text: str, look: str = "") -> tuple[Cell, ...]:
    """A cell for each column."""
    glyphs: list[str] = []
    for glyph in _glyphs(text):
        width = columns(glyph)
        if glyph.isascii():
            glyphs.append(glyph if glyph.isprintable() else "?")
        elif (capabilities.ascii and glyph in _PLAIN) or not capabilities.can_encode(glyph):
            glyphs += _PLAIN.get(glyph, "?") * width
        elif width:
            glyphs += [glyph, ""][:width]
        elif glyphs:
            glyphs[-1 if glyphs[-1] else -2] += glyph
    return tuple(_cell(glyph, look) for glyph in glyphs)


_columns = lru_cache(maxsize=4096)(columns)


def width_of(text: Text) -> int:
    return sum([_columns(piece) for _, piece in text])


def padded(text: Text, width: int, look: str = "") -> Text:
    return [*text, (look, " " * (width - width_of(text)))]


def shortened(words: str, width: int) -> str:
    """Words that had to be cut say so."""
    if _columns(words) <= width:
        return words
    return clip(words, width - 1) + "…" if width > 0 else ""


def wrapped(look: str, words: str, width: int) -> list[Text]:
    return [[(look, line)] for line in wrap(words, width)]


def box_size(lines: Sequence[Text]) -> tuple[int, int]:
    return max(map(width_of, lines)) + 6, len(lines) + 2


class Canvas:
    """One frame, and what a click on each part of it does."""

    def __init__(self, width: int, height: int, capabilities: Capabilities) -> None:
        self.width = width
        self.height = height
        self.capabilities = capabilities
        self.rows = [[BLANK] * width for _ in range(height)]
        self.targets: list[tuple[Area, Target]] = []

    @property
    def whole(self) -> Area:
        return Area(0, 0, self.width, self.height)

    @property
    def body(self) -> Area:
        """All but the status line and the key hints."""
        return self.whole.inset(0, 1)

    def put(self, x: int, y: int, run: Sequence[Cell]) -> None:
        if x < 0 or x + len(run) > self.width:
            run = run[max(-x, 0) : max(self.width - x, 0)]
            x = max(x, 0)
        if not run or not 0 <= y < self.height:
            return
        row = self.rows[y]
        end = x + len(run)
        row[x:end] = run
        # Half of a wide glyph, left at either end, would push the rest of the row along.
        for edge in (x, end):
            wide = edge > 0 and row[edge - 1].width == 2
            tail = edge < self.width and not row[edge].char
            if wide != tail:
                row[edge - 1 if wide else edge] = BLANK

    def write(self, x: int, y: int, text: Text, width: int | None = None) -> None:
        run: list[Cell] = []
        for look, piece in text:
            run += cells(self.capabilities, piece, look)
        self.put(x, y, run if width is None else run[: max(width, 0)])

    def lines(self, area: Area, lines: Iterable[Text]) -> None:
        for y, line in zip(range(area.y, area.bottom), lines, strict=False):
            self.write(area.x, y, line, area.width)

    def centre(self, area: Area, y: int, text: Text) -> None:
        self.write(area.x + max((area.width - width_of(text)) // 2, 0), y, text, area.width)

    def fill(self, area: Area, look: str = "", glyph: str = " ") -> None:
        self.lines(area, [[(look, glyph * area.width)]] * area.height)

    def frame(self, area: Area, title: str = "", look: str = style.FAINT) -> Area:
        """Clear an area and draw a line round it. Return the part that text may take."""
        inner = area.width - 2
        self.lines(area, [[(look, "│"), ("", " " * inner), (look, "│")]] * area.height)
        self.write(area.x, area.y, [(look, f"╭{'─' * inner}╮")])
        self.write(area.x, area.bottom - 1, [(look, f"╰{'─' * inner}╯")])
        if title:
            self.write(area.x + 2, area.y, [(style.STRONG, f" {shortened(title, inner - 4)} ")])
        return area.inset(2, 1)

    def box(
        self, area: Area, lines: Sequence[Text], look: str = style.WALL, title: str = ""
    ) -> Area:
        """Lines in a frame, in the middle of an area. Return where the lines went."""
        inside = self.frame(area.middle(*box_size(lines)), title, look).inset(1)
        self.lines(inside, lines)
        return inside

    def on_click(self, area: Area, target: Target) -> None:
        """Where two overlap, the later one wins."""
        self.targets.append((area, target))

    def target_at(self, x: int, y: int) -> Target | None:
        spot = Area(x, y, 1, 1)
        return next((does for area, does in reversed(self.targets) if area.overlaps(spot)), None)
