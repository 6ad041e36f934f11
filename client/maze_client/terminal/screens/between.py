"""What shows between races: the last one's results, or else the lobby."""

from maze_client.core.race_state import RaceState
from maze_client.core.show import SHOW_MS
from maze_client.core.state import State
from maze_client.terminal.drawing import style
from maze_client.terminal.drawing.canvas import Area, Canvas, Text, width_of
from maze_client.terminal.drawing.invitation import Invitation
from maze_client.terminal.drawing.looks import Looks
from maze_client.terminal.drawing.status_lines import Status
from maze_client.terminal.screens.lobby import draw_lobby
from maze_client.terminal.screens.results import draw_results
from maze_shared import formatting
from maze_shared.names import plain, wrap
from maze_shared.protocol.looks import REACTIONS

_REACTION_MS = 2000
_SHOW_FRAME_MS = 100
_CHOICE_COLUMNS = 52


def draw(
    canvas: Canvas,
    state: State,
    race: RaceState | None,
    invitation: Invitation | None,
    chosen: int | None,
    waiting: Text,
    now_ms: int,
) -> Status:
    area = canvas.body._replace(height=canvas.body.height - 1)
    title = "Maze Race"
    if race and race.results:
        draw_results(canvas, area, state, race, chosen, now_ms - race.results_ms)
        match = race.results.match
        title = f"Race {race.number} is over"
        if match and match.race and any(row.gained for row in match.table):
            title = f"Round {match.race} of {match.of} is over"
    else:
        draw_lobby(canvas, area, state, invitation, chosen)
    canvas.centre(area, area.bottom, waiting if width_of(waiting) <= area.width else waiting[-1:])
    if state.is_choosing:
        _draw_choices(canvas, area, state, now_ms)
    role = state.own.name if state.own else "Watching"
    if not invitation:
        return Status([title], [(style.BAR, f"{role} ")])
    facts = [title, f"{formatting.count(len(state.players), 'racer')} here"]
    if invitation.code:
        facts.append(f"room {invitation.code}")
    if names := list(state.watchers.values()):
        facts.append(plain(f"watching: {formatting.listed(names, len(names))}"))
    return Status(facts, [(style.BAR, f"{role}, host " if state.is_host else f"{role} ")])


def _draw_choices(canvas: Canvas, area: Area, state: State, now_ms: int) -> None:
    seconds = formatting.seconds_left((state.starts_ms or now_ms) - now_ms)
    lines: list[Text] = [[(style.HEADLINE, f" Pick the finale in {seconds} s: double points! ")]]
    spans = []  # of each choice's lines
    for number, card in enumerate(state.lobby.choices or (), 1):
        words = wrap(card.text, min(area.width - 10, _CHOICE_COLUMNS))
        spans.append((len(lines) + 1, len(words) + 1))
        lines += [[], [(style.KEY, f"{number}  "), (style.STRONG, card.name)]]
        lines += ([("", f"   {line}")] for line in words)
    inside = canvas.box(area, lines, style.GOLD)
    for number, (first, height) in enumerate(spans, 1):
        canvas.on_click(inside.below(first)._replace(height=height), str(number))


def waiting_line(state: State, now_ms: int) -> Text:
    lobby = state.lobby
    if state.is_choosing:
        return []
    if state.starts_ms is not None:
        seconds = formatting.seconds_left(state.starts_ms - now_ms)
        clock = f"{seconds} s left." if lobby.chooser else f"The race starts in {seconds} s."
        return [("", f"{lobby.waiting} {clock}".strip())]
    if lobby.min_players and state.own and not (state.own.ready or lobby.chooser):
        return [(style.GOOD, "Press Enter when you are ready. "), ("", lobby.waiting)]
    return [("", lobby.waiting)]


def reactions_line(state: State, now_ms: int) -> Text:
    line: list[tuple[str, str]] = []
    for reaction, at_ms in reversed(state.reactions):
        if now_ms < at_ms + _REACTION_MS:
            sender = state.players.get(reaction.id or -1)
            name = sender.name if sender else "Watcher"
            line.append((Looks(state).colour(reaction.id), f" {name}: "))
            line.append((style.STRONG, f"{REACTIONS[reaction.n]} "))
    return line


def next_change_ms(state: State, now_ms: int) -> int | None:
    """When the show next moves, a reaction goes, or the lobby's clock loses a second."""
    times = [at_ms + _REACTION_MS for _, at_ms in state.reactions]
    for race in filter(None, (state.race, state.previous)):
        if race.results and race.results.trails and now_ms < race.results_ms + SHOW_MS:
            times.append(now_ms + _SHOW_FRAME_MS)
    if state.starts_ms is not None and state.starts_ms > now_ms:
        times.append(now_ms + (state.starts_ms - now_ms - 1) % 1000 + 1)
    return min((ms for ms in times if ms > now_ms), default=None)
