"""What can lie over a maze's floor. An overlay has a byte for each tile, made of these."""

from maze_client.terminal.drawing import style

TRAIL, ROUTE, FRONTIER, ABANDONED = 1, 2, 4, 8
OVERLAYS = range(16)
_INKS = {
    TRAIL: ("·", style.TRAIL),
    ROUTE: ("∘", style.ROUTE),
    TRAIL | ROUTE: ("•", style.TRAIL),
    FRONTIER: ("+", style.ROUTE),
    ABANDONED: ("x", style.FAINT),
}


def ink(overlay: int) -> tuple[str, str]:
    """The glyph and style of an overlay that has only one cell."""
    return _INKS.get(overlay) or _INKS.get(overlay & -overlay, (" ", ""))
