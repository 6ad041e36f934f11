"""A race as a racer or a watcher sees it: the maze, the countdown, the winner and the status."""

from maze_client.core.cues import LAST_SECONDS
from maze_client.core.race_state import RaceState
from maze_client.core.ranking import Rank, ranking
from maze_client.core.state import State
from maze_client.ui.drawing import dialogs, style
from maze_client.ui.drawing.canvas import Canvas
from maze_client.ui.drawing.race_view import RaceView
from maze_client.ui.drawing.status_lines import Status
from maze_shared import formatting

_WINNER_SHOWN_MS, _PICKUP_SHOWN_MS = 2500, 1000
_FRAME_MS = 125  # of the countdown's bar and the winner's sparks


class RaceScreen:
    def __init__(self, state: State) -> None:
        self._state = state
        self._view = RaceView(state)

    def swap_zoom(self) -> None:
        self._view.whole = not self._view.whole

    def draw(self, canvas: Canvas, race: RaceState, chosen: int | None, clock_ms: int) -> Status:
        ranks, me = ranking(self._state), race.me
        self._view.draw(canvas, ranks, race.trail, chosen)
        left_ms, look = (race.ends_ms or 2**53) - clock_ms, style.HEADLINE
        if clock_ms < 0:
            dialogs.seconds(canvas, self._view.panel, -clock_ms, 3000, style.TRAIL)
        elif 0 < left_ms <= 1000 * LAST_SECONDS:
            dialogs.seconds(canvas, self._view.panel, left_ms, 1000 * LAST_SECONDS, style.URGENT)
            look = style.ALARM
        if race.win and _just_won(race, clock_ms) and (not me or me.racer.finished):
            dialogs.winner(canvas, self._view.clear, race.win, clock_ms // _FRAME_MS)
        headline = _headline(race, self._state.previous, clock_ms)
        facts = self._facts(race, ranks, chosen, clock_ms)
        return Status(facts, [(look, f" {headline} ")] if headline else [])

    def _facts(
        self, race: RaceState, ranks: list[Rank], chosen: int | None, clock_ms: int
    ) -> list[str]:
        state = self._state
        own = next((rank for rank in ranks if rank.player.id == state.id), None)
        if not race.me or not own:
            followed = state.players.get(chosen or -1)
            role = f"Following {followed.name}" if followed else "Watching"
            return [role, formatting.clock(clock_ms), formatting.count(len(ranks), "racer")]
        gems, racers = len(race.maze.gems), sum(not rank.player.ghost for rank in ranks)
        last = f"ping {state.round_trips[-1] if state.round_trips else '–'} ms"
        if gems:
            held = race.me.racer.held.bit_count()
            last = "◆" * held + "◇" * (gems - held)
        return [
            f"Moves: {race.me.racer.moves:<3}",
            formatting.clock(clock_ms if own.player.time_ms is None else own.player.time_ms),
            f"{formatting.ordinal(own.place) if own.place else '–'} of {racers}",
            last,
        ]


def next_frame_ms(race: RaceState, clock_ms: int) -> int:
    """How long until the picture changes by itself."""
    ending = (race.ends_ms or 2**53) - clock_ms <= 1000 * LAST_SECONDS
    every_ms = _FRAME_MS if clock_ms < 0 or ending or _just_won(race, clock_ms) else 1000
    return every_ms - clock_ms % every_ms


def _just_picked_up(race: RaceState, clock_ms: int) -> bool:
    picked_ms = race.me and not race.me.racer.finished and race.me.picked_up_ms
    return bool(picked_ms and clock_ms < picked_ms + _PICKUP_SHOWN_MS)


def _just_won(race: RaceState, clock_ms: int) -> bool:
    win = race.win
    return win is not None and not win.ghost_won and clock_ms < win.time_ms + _WINNER_SHOWN_MS


def _headline(race: RaceState, previous: RaceState | None, clock_ms: int) -> str:
    if clock_ms < 0:
        last = f"Last race: {previous.win.text} · " if previous and previous.win else ""
        if race.maze.gems:
            last = "Every ◆ first · "
        return f"{last}Starting in {formatting.seconds_left(-clock_ms)}"
    left = formatting.seconds_left((race.ends_ms or 2**53) - clock_ms)
    if race.me and _just_picked_up(race, clock_ms):
        gems = len(race.maze.gems_left(race.me.racer.held))
        return f"◆ {gems} to go" if gems else "The goal is open!"
    if race.win:
        unless = " unless someone moves" if race.unless_moved else ""
        return race.win.text + (f" · {left} s left{unless}" if left < 100 else "")
    if clock_ms < 1000:
        return "GO!"
    return f"{left} s left" if left <= 30 else ""
