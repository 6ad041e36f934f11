"""Rows of cells for rows of tiles, where each tile has a cell or more.

Most rows are the same from one frame to the next, so each is worked out once.
"""

from functools import lru_cache

from maze_client.terminal.drawing import style
from maze_client.terminal.drawing.canvas import BLANK, Capabilities, Cell, cells
from maze_client.terminal.drawing.inks import ROUTE, TRAIL, ink
from maze_shared.mazes.grid import FLOOR, UNSEEN, WALL

REMEMBERED = 3  # beside the kinds of tile: a wall that is out of sight
_WALL_LOOKS = {WALL: style.WALL, REMEMBERED: style.REMEMBERED}
_ROWS_KEPT = 2048


@lru_cache(maxsize=_ROWS_KEPT)
def tile_row(
    capabilities: Capabilities, columns: int, kinds: bytes, overlays: bytes
) -> tuple[Cell, ...]:
    tiles = zip(kinds, overlays, strict=True)
    return tuple(cell for tile in tiles for cell in _tile(capabilities, columns, *tile))


@lru_cache(maxsize=_ROWS_KEPT)
def shared_row(
    capabilities: Capabilities, columns: int, upper: bytes, lower: bytes
) -> tuple[Cell, ...]:
    """The lower half of one row of tiles, over the upper half of the next."""
    row: list[Cell] = []
    for above, below in zip(upper, lower, strict=True):
        if above in _WALL_LOOKS and below not in _WALL_LOOKS:
            row += cells(capabilities, "▀" * columns, _WALL_LOOKS[above])
        elif below in _WALL_LOOKS and above not in _WALL_LOOKS:
            row += cells(capabilities, "▄" * columns, _WALL_LOOKS[below])
        else:
            row += _tile(capabilities, columns, min(above, below), 0)
    return tuple(row)


@lru_cache(maxsize=1024)
def _tile(capabilities: Capabilities, columns: int, kind: int, overlay: int) -> tuple[Cell, ...]:
    if kind == UNSEEN:
        return cells(capabilities, "░" * columns, style.UNSEEN)
    if kind != FLOOR:
        glyph = "▒" if kind == REMEMBERED and not capabilities.colour else "█"
        return cells(capabilities, glyph * columns, _WALL_LOOKS[kind])
    inks = [ink(overlay)]
    if overlay & TRAIL and overlay & ROUTE and columns > 1:
        inks = [ink(overlay & ~ROUTE), ink(ROUTE)]
    if columns > 2:
        dot = "●" if capabilities.braille else "•"
        inks = [(dot if glyph == "·" else glyph, look) for glyph, look in inks]
    run = (BLANK,) * ((columns - 1) // 2) + tuple(cells(capabilities, *each)[0] for each in inks)
    return run + (BLANK,) * (columns - len(run))
