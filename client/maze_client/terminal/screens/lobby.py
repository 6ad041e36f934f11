"""Before a race: who is here, what the next race will be, and how to join."""

from collections.abc import Iterator

from maze_client.core.state import State
from maze_client.terminal.drawing import style
from maze_client.terminal.drawing.canvas import Area, Canvas, Text, wrapped
from maze_client.terminal.drawing.invitation import Invitation, draw_qr, invitation_lines
from maze_client.terminal.drawing.lettering import draw_logo
from maze_client.terminal.drawing.looks import Looks, team_label
from maze_client.terminal.screens.chat import draw_chat
from maze_shared import formatting
from maze_shared.names import wrap
from maze_shared.protocol import messages as m

_LARGEST = (112, 32)  # columns and rows. In a larger window it stands in the middle
_ROWS_UNDER_LOGO = 22
_BESIDE_QR = 36  # columns
_NARROWEST_STACK = 21
_WIDEST_STACK = 44


def draw_lobby(
    canvas: Canvas, area: Area, state: State, invitation: Invitation | None, chosen: int | None
) -> None:
    area = draw_logo(canvas, area.middle(*_LARGEST), spare=_ROWS_UNDER_LOGO)
    if invitation:
        ways = invitation_lines(invitation, area.width - 2)
        area = area._replace(height=area.height - len(ways))
        canvas.lines(Area(area.x + 1, area.bottom, area.width - 1, len(ways)), ways)
        area = draw_qr(canvas, area, invitation.scanned, spare=_BESIDE_QR)
    upcoming = next_lines(state, area.width - 4)
    title = f"Room {invitation.code}" if invitation and invitation.code else ""
    top = area._replace(height=min(len(upcoming) + 2, area.height // 2))
    canvas.lines(canvas.frame(top, title), upcoming)
    inside = canvas.frame(area.below(top.height), "Racers")
    _draw_racers(canvas, draw_chat(canvas, inside, state), state, chosen)


def next_lines(state: State, width: int) -> list[Text]:
    """What the next race is. A plain one needs no explaining."""
    lobby = state.lobby
    lines = wrapped(style.ROUTE, lobby.next, width)
    if lobby.round and lobby.show_round and not lobby.choices:
        lines += wrapped("", f"{lobby.round.name}: {lobby.round.text}", width)
    lines += ([(style.FAINT, line)] for line in wrap(lobby.note, width) if line)
    return lines


def _draw_racers(canvas: Canvas, area: Area, state: State, chosen: int | None) -> None:
    rows = max(area.height, 1)
    needed = len(state.players) + len(state.lobby.teams or ())
    stacks = max(min(-(-needed // rows), area.width // _NARROWEST_STACK), 1)
    width = min(area.width // stacks, _WIDEST_STACK)
    lines = list(_racer_lines(state, chosen, width - 1, most=stacks * rows))
    for stack in range(stacks):
        place = area._replace(x=area.x + stack * width, width=width)
        canvas.lines(place, lines[stack * rows :])


def _racer_lines(state: State, chosen: int | None, width: int, *, most: int) -> Iterator[Text]:
    looks = Looks(state)
    teams = {row.team: row for row in state.lobby.teams or ()}
    players = sorted(state.players.values(), key=lambda player: player.team or 0)
    room = most - len(teams)
    shown = players if len(players) <= room else players[: max(room - 1, 0)]
    for player in shown:
        if player.team is not None and (team := teams.pop(player.team, None)):
            points = f"  {formatting.count(team.points, 'point')}" if team.points else ""
            yield [*team_label(team.team), (style.FAINT, points)]
        ready = (style.GOOD, "✓ ") if player.ready else ("", "  ")
        figure = _figure(player) if width > _NARROWEST_STACK + 10 else ""
        label = looks.label(player, width - len(figure) - 2, chosen=player.id == chosen)
        yield [ready, *label, (style.FAINT, figure)]
    if len(shown) < len(players):
        yield [(style.FAINT, f"  and {len(players) - len(shown)} more")]


def _figure(player: m.Player) -> str:
    if player.points is not None:
        return f"  {formatting.count(player.points, 'point')}"
    return "" if player.rating is None else f"  rated {player.rating}"
