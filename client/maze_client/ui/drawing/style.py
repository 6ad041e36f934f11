"""The colours. Each thing that has one also has a glyph of its own, for screens with none."""

WALL = "fg:#5f87af"
# Greys are given outright: the palette's bright black is the background in Solarized Dark.
REMEMBERED = "fg:#767676"
UNSEEN = "fg:#626262"
YOU = "fg:ansigreen bold"
GOAL = "fg:ansimagenta bold"
GHOST = "fg:#8a8a8a italic"
GEM = "fg:ansicyan bold"
TRAIL = "fg:ansiyellow"
ROUTE = "fg:ansicyan"
FAINT = "fg:#808080"
QR = "fg:#000000 bg:#ffffff"  # a camera needs dark on light, whatever the palette
STRONG = "bold"
BAR = "reverse"
HEADLINE = "fg:ansiyellow bold reverse"
URGENT = "fg:ansired"
ALARM = "fg:ansired bold reverse"

# None is near the green, magenta or yellow above, and all show on black and on white.
_PEERS = ("#ff8700", "#00afd7", "#ff5f5f", "#8787ff", "#00af87", "#d787af", "#af875f", "#0087ff")


def peer(id: int) -> str:
    return f"fg:{_PEERS[id % len(_PEERS)]} bold"
