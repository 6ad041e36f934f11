"""How others can join: the room's code, the commands, and the page's link with its QR code."""

from functools import lru_cache
from typing import NamedTuple

from maze_client.terminal.drawing import style
from maze_client.terminal.drawing.canvas import Area, Canvas, Text, wrapped
from maze_shared.cli.qr import qr_lines

_LABEL = 15  # columns


class Invitation(NamedTuple):
    """What to pass on."""

    code: str | None  # of a guest's room
    command: str
    ssh_command: str | None
    link: str
    scanned: str  # the link, with the password if there is one

    @property
    def ways_in(self) -> dict[str, str]:
        ways = {"In a browser": self.link, "In a terminal": self.command}
        return ways | ({"Over ssh": self.ssh_command} if self.ssh_command else {})


_qr_lines = lru_cache(maxsize=64)(qr_lines)


def draw_qr(canvas: Canvas, area: Area, link: str, *, spare: int) -> Area:
    """Draw at the right of an area if that leaves `spare` columns, and return what is left."""
    lines = _qr_lines(link)
    width = len(lines[0])
    fits = len(lines) <= area.height and width + spare <= area.width
    if not (fits and canvas.capabilities.half_blocks and canvas.capabilities.colour):
        return area
    place = area._replace(x=area.right - width, width=width).middle(width, len(lines))
    canvas.lines(place, ([(style.QR, line)] for line in lines))
    return area._replace(width=area.width - width - 1)


def invitation_lines(invitation: Invitation, width: int) -> list[Text]:
    """A command that is too long for its label has lines of its own, and is never cut."""
    lines: list[Text] = []
    for label, way in invitation.ways_in.items():
        if _LABEL + len(way) <= width:
            lines.append([(style.FAINT, label.ljust(_LABEL)), (style.STRONG, way)])
        else:
            lines += wrapped(style.STRONG, way, width)
    return lines
