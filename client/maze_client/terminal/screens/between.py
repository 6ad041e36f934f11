"""What shows between races: the last one's results, or else the lobby."""

from maze_client.core.race_state import RaceState
from maze_client.core.show import SHOW_MS
from maze_client.core.state import State
from maze_client.terminal.drawing import standings, status_lines, style
from maze_client.terminal.drawing.canvas import Area, Canvas, Text
from maze_client.terminal.drawing.invitation import Invitation
from maze_client.terminal.drawing.status_lines import Status
from maze_client.terminal.screens.lobby import draw_lobby
from maze_client.terminal.screens.requests import is_choosing
from maze_client.terminal.screens.results import draw_results
from maze_shared import formatting
from maze_shared.names import plain, wrap
from maze_shared.protocol.looks import REACTIONS

_REACTION_MS, _SHOW_FRAME_MS = 2000, 100


def draw_between_races(
    canvas: Canvas,
    state: State,
    race: RaceState | None,
    invitation: Invitation | None,
    chosen: int | None,
    now_ms: int,
) -> Status:
    facts = ["Maze Race", f"{formatting.count(len(state.players), 'racer')} here"]
    area = Area(0, 1, canvas.width, canvas.height - 3)
    if race and race.results:
        draw_results(canvas, area, state, race, chosen, now_ms - race.results_ms)
        match = race.results.match
        facts[0] = f"Race {race.number} is over"
        if match and match.race and any(row.gained for row in match.table):
            facts[0] = f"Race {match.race} of {match.of} is over"
        if race.me and not race.scored:
            facts.insert(0, f"Moves: {race.me.racer.moves:<3}")
    else:
        draw_lobby(canvas, area, state, invitation, chosen)
    if is_choosing(state):
        seconds = formatting.seconds_left((state.starts_ms or now_ms) - now_ms)
        lines: list[Text] = [
            [(style.HEADLINE, f" Pick the finale in {seconds} s: double points! ")]
        ]
        for number, card in enumerate(state.lobby.choices or (), 1):
            lines += [], [(style.STRONG, f"{number}  {card.name}")]
            lines += ([("", f"   {line}")] for line in wrap(card.text, min(area.width - 10, 44)))
        canvas.box(area, lines, style.TRAIL)
    if invitation and invitation.code:
        facts.append(f"room {invitation.code}")
    if names := list(state.watchers.values()):
        facts.append(plain(f"watching: {formatting.listed(names, len(names))}"))
    role = state.own.name if state.own else "Watching"
    return Status(facts, [(style.BAR, f"{role}, host " if state.is_host else f"{role} ")])


def draw_copied(text: str, canvas: Canvas, now_ms: int) -> None:
    lines: list[Text] = [[("", line)] for line in wrap(plain(text, 2000), canvas.width - 2)]
    canvas.lines(Area(1, 2, canvas.width - 1, canvas.height - 3), lines)
    status_lines.status_bar(canvas, ["Copied, if this terminal allows it. If not, select it here."])
    status_lines.key_hints(canvas, [("Any key", "back")])


def waiting_line(state: State, now_ms: int) -> Text:
    line = [("", state.lobby.waiting)]
    if state.starts_ms is not None:
        seconds = formatting.seconds_left(state.starts_ms - now_ms)
        clock = f"{seconds} s left." if state.lobby.chooser else f"The race starts in {seconds} s."
        return [("", f"{state.lobby.waiting} {clock}".strip())]
    if state.lobby.min_players and state.own and not (state.own.ready or state.lobby.chooser):
        line.insert(0, (style.YOU, "Press Enter when you are ready. "))
    return line


def reactions_line(state: State, now_ms: int) -> Text:
    line: list[tuple[str, str]] = []
    for reaction, at_ms in reversed(state.reactions):
        if now_ms < at_ms + _REACTION_MS:
            sender = state.players.get(reaction.id or -1)
            name = (
                standings.colour(state, reaction.id or -1),
                f" {sender.name if sender else 'Watcher'}: ",
            )
            line += name, (style.STRONG, f"{REACTIONS[reaction.n]} ")
    return line


def next_change_ms(state: State, now_ms: int) -> int | None:
    """When the show next moves, or a reaction next goes."""
    times = [at_ms + _REACTION_MS for _, at_ms in state.reactions]
    for race in filter(None, (state.race, state.previous)):
        if race.results and race.results.trails and now_ms < race.results_ms + SHOW_MS:
            times.append(now_ms + _SHOW_FRAME_MS)
    return min((ms for ms in times if ms > now_ms), default=None)
