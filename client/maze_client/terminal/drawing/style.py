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

# In the order of `COLOURS`. All show on black and on white.
_RACERS = (
    *("#ff5f5f", "#0087ff", "#00af5f", "#ff8700", "#af5fff", "#00afaf"),
    *("#ff5faf", "#d7af00", "#8787ff", "#87af00", "#af875f", "#8787af"),
)


def racer(colour: int) -> str:
    return f"fg:{_RACERS[colour % len(_RACERS)]} bold"
