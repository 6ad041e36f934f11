"""Between races: who is here, what the lobby waits for, and how the last race went."""

from maze_client import formatting
from maze_client.core.state import State
from maze_client.ui.drawing import standings, style
from maze_client.ui.drawing.canvas import Area, Canvas, Text
from maze_client.ui.drawing.invitation import Invitation, draw_qr, invitation_lines
from maze_client.ui.drawing.standings import ready_mark

_LOGO = (
    "█▀▄▀█ ▄▀▀▄ ▀▀▀█ █▀▀▀   █▀▀▄ ▄▀▀▄ ▄▀▀▀ █▀▀▀",
    "█ ▀ █ █▄▄█  ▄▀  █▀▀    █▄▄▀ █▄▄█ █    █▀▀ ",
    "█   █ █  █ █▄▄▄ █▄▄▄   █  █ █  █ ▀▄▄▄ █▄▄▄",
)


def waiting_for(state: State, now_ms: int) -> Text:
    own = state.own
    people = [player for player in state.players.values() if player.connected]
    text = []
    if own and not own.ready and state.min_players:
        text.append((style.YOU, "Press Enter when you are ready. "))
    if state.starts_ms is not None:
        text.append(
            ("", f"The race starts in {formatting.seconds_left(state.starts_ms - now_ms)} s.")
        )
    elif len(people) < state.min_players:
        text.append(
            ("", f"Waiting for {formatting.count(state.min_players - len(people), 'racer')}.")
        )
    elif late := [player for player in people if not player.ready]:
        who = late[0].name if len(late) == 1 else formatting.count(len(late), "racer")
        if late != [own]:
            text.append(("", f"Waiting for {who} to be ready."))
    elif state.min_players > 1:
        text.append(("", f"The race needs {state.min_players} racers, not counting house bots."))
    else:
        text.append(("", "The race starts soon." if own else "Waiting for a racer."))
    return text


def draw_lobby(
    canvas: Canvas, state: State, invitation: Invitation | None, chosen: int | None
) -> None:
    area = Area(0, 1, canvas.width, canvas.height - 3)
    if invitation and invitation.code:
        # The command is too long to stand beside the QR code.
        canvas.centre(area, area.y + area.height - 1, [(style.FAINT, invitation.command)])
        area = area._replace(height=area.height - 1)
    if invitation and invitation.link:
        area = draw_qr(canvas, area, invitation.link, spare=max(len(invitation.link), 44))
    large = canvas.capabilities.half_blocks and area.width >= len(_LOGO[0]) and area.height > 12
    lines: list[Text] = [[(style.WALL, row)] for row in (_LOGO if large else ["M A Z E   R A C E"])]
    if invitation:
        lines += [[], *invitation_lines(invitation)]
    lines.append([])
    top = area.y + max((area.height - len(lines) - max(len(state.players), 6)) // 3, 0)
    for y, line in enumerate(lines[: area.height], top):
        canvas.centre(area, y, line)

    top += len(lines)
    players, rows = list(state.players.values()), max(area.y + area.height - top, 1)
    stacks = min(-(-len(players) // rows), max(area.width // 26, 1))
    for stack in range(stacks):
        x = (area.width - 26 * stacks) // 2 + 26 * stack
        names = (
            [ready_mark(player), *standings.label(state, player, 22, chosen=player.id == chosen)]
            for player in players[stack * rows :][:rows]
        )
        canvas.lines(Area(max(x, 0) + (4 if stacks == 1 else 0), top, 25, rows), names)
