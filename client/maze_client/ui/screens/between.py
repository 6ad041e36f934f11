"""What shows between races: the last one's results, or else the lobby."""

from maze_client import formatting
from maze_client.core.race_state import RaceState
from maze_client.core.state import State
from maze_client.ui.drawing import style
from maze_client.ui.drawing.canvas import Area, Canvas
from maze_client.ui.drawing.invitation import Invitation
from maze_client.ui.drawing.status_lines import Status
from maze_client.ui.screens.chat import ChatBox
from maze_client.ui.screens.lobby import draw_lobby
from maze_client.ui.screens.results import draw_results


def draw_between_races(
    canvas: Canvas,
    state: State,
    race: RaceState | None,
    invitation: Invitation | None,
    chosen: int | None,
    chat: ChatBox,
) -> Status:
    facts = ["Maze Race", f"{formatting.count(len(state.players), 'racer')} here"]
    area = Area(0, 1, canvas.width, canvas.height - 3)
    if race and race.results:
        draw_results(canvas, area, state, race, chosen, chat)
        match = race.results.match
        facts[0] = f"Race {race.number} is over"
        if match and race.win:
            facts[0] = f"Race {match.race} of {match.of} is over"
        if race.me:
            facts.insert(0, f"Moves: {race.me.racer.moves:<3}")
    else:
        draw_lobby(canvas, area, state, invitation, chosen, chat)
    if invitation and invitation.code:
        facts.append(f"room {invitation.code}")
    role = "Watching" if state.id is None else state.welcome and state.welcome.name
    return Status(facts, [(style.BAR, f"{role}, host " if state.is_host else f"{role} ")])
