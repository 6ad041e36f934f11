"""One row of cells for several rows of tiles, where a maze is too large for a cell to a tile."""

from collections.abc import Sequence
from functools import cache, reduce
from operator import or_

from maze_client.terminal.drawing import style
from maze_client.terminal.drawing.canvas import Capabilities, Cell, cells
from maze_client.terminal.drawing.inks import OVERLAYS, ink
from maze_client.terminal.drawing.zoom import BRAILLE, HALF_BLOCKS, Zoom
from maze_shared.mazes.grid import FLOOR, UNSEEN, WALL

Tiles = bytes | bytearray | memoryview

_KINDS = (FLOOR, WALL, UNSEEN)
_DOTS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))  # of U+2800, by row and column


def shrunk_row(
    capabilities: Capabilities, zoom: Zoom, rows: Sequence[Tiles], overlays: bytes
) -> list[Cell]:
    """`overlays` are those of all the rows, merged."""
    width = len(overlays)
    across = zoom.across
    if zoom == HALF_BLOCKS:
        upper, lower, *_ = *rows, bytes(width)
        halves = _halves(capabilities)
        return [halves[a][b][over] for a, b, over in zip(upper, lower, overlays, strict=True)]
    blocks = (reduce(or_, set(overlays[x : x + across])) for x in range(0, width, across))
    if zoom == BRAILLE and capabilities.braille:
        cell = _braille(capabilities)
        parts = zip(_dots(rows, WALL), _dots(rows, UNSEEN), blocks, strict=True)
        return [cell[over][-1 if unseen and not walls else walls] for walls, unseen, over in parts]
    return [cells(capabilities, *ink(b) if b else ("░", style.UNSEEN))[0] for b in blocks]


def _wall_over(overlay: int) -> str:
    return style.WALL + (f" bg:{style.foreground(ink(overlay)[1])}" if overlay else "")


@cache
def _halves(capabilities: Capabilities) -> list[list[list[Cell]]]:
    """The cell for two tiles, by the upper one's kind, the lower one's, and their overlay."""

    def cell(upper: int, lower: int, overlay: int) -> Cell:
        glyph, colour = ink(overlay)
        if WALL in (upper, lower):
            glyph = "█" if upper == lower else "▀" if upper == WALL else "▄"
            colour = _wall_over(overlay)
        elif UNSEEN in (upper, lower):
            glyph = "░"
            colour = style.UNSEEN
        return cells(capabilities, glyph, colour)[0]

    return [[[cell(a, b, overlay) for overlay in OVERLAYS] for b in _KINDS] for a in _KINDS]


@cache
def _braille(capabilities: Capabilities) -> list[tuple[Cell, ...]]:
    """The cell for eight tiles, by their overlay and then their walls' dots. The last is fog."""
    patterns = "".join(chr(0x2800 + dots) for dots in range(256))
    fog = cells(capabilities, "░", style.UNSEEN)
    return [
        cells(capabilities, *ink(overlay)) * 257
        if overlay and not capabilities.colour
        else cells(capabilities, patterns, _wall_over(overlay)) + fog
        for overlay in OVERLAYS
    ]


def _dots(rows: Sequence[Tiles], kind: int) -> bytes:
    """For each cell, the dots of its tiles that are of this kind."""
    dots = 0
    for row, bits in zip(rows, _DOTS, strict=False):
        for column, bit in enumerate(bits):
            table = (bytes(kind) + bytes([bit])).ljust(256, b"\0")
            dots |= int.from_bytes(bytes(row[column::2]).translate(table), "little")
    return dots.to_bytes((len(rows[0]) + 1) // 2, "little")
