"""How others can join: the room's code, the command, and the page's link with its QR code."""

from functools import lru_cache
from typing import NamedTuple

from maze_client.terminal.drawing import style
from maze_client.terminal.drawing.canvas import Area, Canvas, Text
from maze_shared.cli.qr import qr_lines


class Invitation(NamedTuple):
    code: str | None  # of a guest's room
    command: str
    link: str
    scanned: str  # the link, with the password if there is one


_qr_lines = lru_cache(maxsize=4)(qr_lines)


def draw_qr(canvas: Canvas, area: Area, link: str, *, spare: int = 0) -> Area:
    """Draw at the right of an area if that leaves `spare` columns, and return what is left."""
    lines = _qr_lines(link)
    width = len(lines[0])
    fits = len(lines) <= area.height and width + spare <= area.width
    if not (fits and canvas.capabilities.half_blocks and canvas.capabilities.colour):
        return area
    x = area.x + area.width - width - min((area.width - width - spare) // 3, 20)
    y = area.y + (area.height - len(lines)) // 2
    canvas.lines(Area(x, y, width, len(lines)), ([(style.QR, line)] for line in lines))
    return area._replace(width=x - area.x)


def invitation_lines(invitation: Invitation) -> list[Text]:
    lines: list[Text] = []
    if invitation.code:
        lines.append([("", "Room code  "), (style.HEADLINE, f" {invitation.code} ")])
    return [*lines, [(style.STRONG, invitation.link)]]
