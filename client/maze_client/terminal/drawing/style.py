"""The colours. Each reads on black and on white, and each thing has a glyph of its own too.

They are given outright, since a theme's own yellow may be too pale, and its bright black may be
the background.
"""


def _solid(paper: str, ink: str = "#000000") -> str:
    """It is written in reverse, so that it is still solid with no colour."""
    return f"fg:{paper} bg:{ink} reverse"


WALL = "fg:#5f87af"
REMEMBERED = "fg:#767676"
UNSEEN = "fg:#767676"
FAINT = "fg:#808080"
GOOD = "fg:#00875f bold"
GOAL = "fg:#d700d7 bold"
GEM = "fg:#0087af bold"
GOLD = "fg:#af8700"
ROUTE = "fg:#0087af"
URGENT = "fg:#ff005f"
GHOST = "fg:#8a8a8a italic"
STRONG = "bold"
KEY = "fg:#0087af bold"
QR = "fg:#000000 bg:#ffffff"  # a camera needs dark on light, whatever the theme

BAR = _solid("#3a3a3a", "#eeeeee")
CHOSEN = _solid("#005f87", "#ffffff")
HEADLINE = _solid("#ffd75f") + " bold"
ALARM = _solid("#d70000", "#ffffff") + " bold"
SOLID_GOAL = _solid("#af00af", "#ffffff") + " bold"
SOLID_GEM = _solid("#5fd7ff") + " bold"
SOLID_FAINT = _solid("#9e9e9e")
MEDALS = tuple(map(_solid, ("#ffd75f", "#bcbcbc", "#d7875f")))

# In the order of `COLOURS`: for text, and then for a solid racer.
_RACERS = (
    ("#d70000", "#ff5f5f"),
    ("#0087ff", "#00afff"),
    ("#008700", "#00d75f"),
    ("#d75f00", "#ff8700"),
    ("#af5fff", "#af87ff"),
    ("#008787", "#00d7af"),
    ("#d75faf", "#ff87d7"),
    ("#af8700", "#ffd700"),
    ("#5f5fff", "#8787ff"),
    ("#5f8700", "#afd700"),
    ("#af5f5f", "#d7af87"),
    ("#8787af", "#afafd7"),
)
RACERS = tuple(f"fg:{text} bold" for text, _ in _RACERS)
SOLID_RACERS = tuple(f"{_solid(paper)} bold" for _, paper in _RACERS)
TEAM_COLOURS = (7, 1, 5, 0)  # gold, blue, teal and red, as on the page


def foreground(look: str) -> str:
    """The colour of a style's glyphs or, if it is solid, of the block itself."""
    return look.split()[0].removeprefix("fg:")
