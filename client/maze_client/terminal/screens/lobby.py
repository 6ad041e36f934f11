"""Before a race: how to join, who is here, and what the next race will be."""

from maze_client.core.state import State
from maze_client.terminal.drawing import standings, style
from maze_client.terminal.drawing.canvas import Area, Canvas, Text
from maze_client.terminal.drawing.invitation import Invitation, draw_qr, invitation_lines
from maze_client.terminal.drawing.standings import ready_mark
from maze_client.terminal.screens.chat import draw_chat
from maze_shared import formatting
from maze_shared.names import wrap
from maze_shared.protocol import messages as m

_LOGO = (
    "█▀▄▀█ ▄▀▀▄ ▀▀▀█ █▀▀▀   █▀▀▄ ▄▀▀▄ ▄▀▀▀ █▀▀▀",
    "█ ▀ █ █▄▄█  ▄▀  █▀▀    █▄▄▀ █▄▄█ █    █▀▀ ",
    "█   █ █  █ █▄▄▄ █▄▄▄   █  █ █  █ ▀▄▄▄ █▄▄▄",
)


def draw_lobby(
    canvas: Canvas,
    area: Area,
    state: State,
    invitation: Invitation | None,
    chosen: int | None,
) -> None:
    if invitation and invitation.code:
        # The command is too long to stand beside the QR code.
        canvas.centre(area, area.y + area.height - 1, [(style.FAINT, invitation.command)])
        area = area._replace(height=area.height - 1)
    if invitation:
        area = draw_qr(canvas, area, invitation.scanned, spare=max(len(invitation.link), 44))
    area = draw_chat(canvas, area, state)
    large = canvas.capabilities.half_blocks and area.width >= len(_LOGO[0]) and area.height > 16
    lines: list[Text] = [[(style.WALL, row)] for row in (_LOGO if large else ["M A Z E   R A C E"])]
    if invitation:
        lines += [[], *invitation_lines(invitation)]
    lines += [[], *next_lines(state, area.width - 2), []]
    top = area.y + max((area.height - len(lines) - max(len(state.players), 6)) // 3, 0)
    for y, line in enumerate(lines[: area.height], top):
        canvas.centre(area, y, line)

    top += len(lines)
    players, rows = list(state.players.values()), max(area.y + area.height - top, 1)
    stacks = min(-(-len(players) // rows), max(area.width // 22, 1))
    for stack in range(stacks):
        x = (area.width - 22 * stacks) // 2 + 22 * stack
        names = (
            [ready_mark(player), *_with_figure(state, player, chosen)]
            for player in players[stack * rows :][:rows]
        )
        canvas.lines(Area(max(x, 0) + (2 if stacks == 1 else 0), top, 21, rows), names)


def next_lines(state: State, width: int) -> list[Text]:
    """What the next race is. A plain one needs no explaining."""
    lobby = state.lobby
    lines: list[Text] = [[(style.ROUTE, line)] for line in wrap(lobby.next, width)]
    if lobby.round and lobby.show_round and not lobby.choices:
        lines += ([("", line)] for line in wrap(f"{lobby.round.name}: {lobby.round.text}", width))
    lines += ([(style.FAINT, line)] for line in wrap(lobby.note, width) if line)
    return lines


def _with_figure(state: State, player: m.Player, chosen: int | None) -> Text:
    figure = ""
    if player.points is not None:
        figure = f" {formatting.count(player.points, 'pt')}"
    elif player.rating is not None:
        figure = f" {formatting.rating(player.rating, player.provisional)}"
    name = standings.label(state, player, 19 - len(figure), chosen=player.id == chosen)
    return [*name, (style.FAINT, figure)]
