"""What shows between races: the last one's results, or else the lobby."""

from maze_client.core.race_state import RaceState
from maze_client.core.state import State
from maze_client.ui.drawing import style
from maze_client.ui.drawing.canvas import Area, Canvas, Text
from maze_client.ui.drawing.invitation import Invitation
from maze_client.ui.drawing.status_lines import Status
from maze_client.ui.screens.lobby import draw_lobby
from maze_client.ui.screens.results import draw_results
from maze_shared import formatting
from maze_shared.names import plain


def draw_between_races(
    canvas: Canvas,
    state: State,
    race: RaceState | None,
    invitation: Invitation | None,
    chosen: int | None,
) -> Status:
    facts = ["Maze Race", f"{formatting.count(len(state.players), 'racer')} here"]
    area = Area(0, 1, canvas.width, canvas.height - 3)
    if race and race.results:
        draw_results(canvas, area, state, race, chosen)
        match = race.results.match
        facts[0] = f"Race {race.number} is over"
        if match and race.win:
            facts[0] = f"Race {match.race} of {match.of} is over"
        if race.me:
            facts.insert(0, f"Moves: {race.me.racer.moves:<3}")
    else:
        draw_lobby(canvas, area, state, invitation, chosen)
    if invitation and invitation.code:
        facts.append(f"room {invitation.code}")
    if names := list(state.watchers.values()):
        facts.append(plain(f"watching: {formatting.listed(names, len(names))}"))
    role = state.own.name if state.own else "Watching"
    return Status(facts, [(style.BAR, f"{role}, host " if state.is_host else f"{role} ")])


def waiting_line(state: State, now_ms: int) -> Text:
    line = [("", state.lobby.waiting)]
    if state.starts_ms is not None:
        starts = f" The race starts in {formatting.seconds_left(state.starts_ms - now_ms)} s."
        return [("", (state.lobby.waiting + starts).strip())]
    if state.lobby.min_players and state.own and not state.own.ready:
        line.insert(0, (style.YOU, "Press Enter when you are ready. "))
    return line
