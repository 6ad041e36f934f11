"""What can lie over a maze's floor. An overlay has a byte for each tile, made of these."""

from maze_client.terminal.drawing import style

TRAIL = 1
ROUTE = 2
FRONTIER = 4
ABANDONED = 8
OVERLAYS = range(16)
_INKS = {
    TRAIL: ("·", style.GOLD),
    ROUTE: ("∘", style.ROUTE),
    TRAIL | ROUTE: ("•", style.GOLD),
    FRONTIER: ("+", style.ROUTE),
    ABANDONED: ("x", style.FAINT),
}


def trail_of(colour: int) -> int:
    """The overlay of a trail in a racer's colour."""
    return TRAIL | (colour + 1) * len(OVERLAYS)


def ink(overlay: int) -> tuple[str, str]:
    """The glyph and style of an overlay that has only one cell."""
    colour, flags = divmod(overlay, len(OVERLAYS))
    lowest_flag = flags & -flags
    glyph, look = _INKS.get(flags) or _INKS.get(lowest_flag, (" ", ""))
    return glyph, style.RACERS[colour - 1] if colour else look


def in_colour(flags: bytes | bytearray, colour: int) -> bytearray:
    """A trail's flags, as an overlay in a racer's colour."""
    return bytearray(flags).replace(bytes([TRAIL]), bytes([trail_of(colour)]))
