"""A race as a racer or a watcher sees it: the maze, the countdown, the winner and the status."""

from maze_client.core.cues import LAST_SECONDS
from maze_client.core.hunt import hunter_is_near, recent_catch
from maze_client.core.race_state import RaceState
from maze_client.core.ranking import Rank, ranking
from maze_client.core.state import State
from maze_client.terminal.drawing import dialogs, style
from maze_client.terminal.drawing.canvas import Canvas
from maze_client.terminal.drawing.inks import ROUTE
from maze_client.terminal.drawing.race_view import RaceView
from maze_client.terminal.drawing.status_lines import Status
from maze_shared import formatting
from maze_shared.names import isolated, plain

_FINISH_SHOWN_MS = 2500
_PICKUP_SHOWN_MS = 1000
_CARD_GOES_MS = -2000  # so that there is time to look at the maze
_FRAME_MS = 125  # of the countdown's bar and the winner's sparks


class RaceScreen:
    def __init__(self, state: State) -> None:
        self._state = state
        self._view = RaceView(state)

    def swap_zoom(self) -> None:
        self._view.whole = not self._view.whole

    def draw(self, canvas: Canvas, race: RaceState, chosen: int | None, clock_ms: int) -> Status:
        state, ranks = self._state, ranking(self._state)
        self._view.draw(canvas, ranks, _overlay(race), chosen, clock_ms)
        left_ms, look = (race.ends_ms or 2**53) - clock_ms, style.HEADLINE
        if clock_ms < 0:
            dialogs.seconds(canvas, self._view.panel, -clock_ms, 3000, style.TRAIL)
        elif 0 < left_ms <= 1000 * LAST_SECONDS:
            dialogs.seconds(canvas, self._view.panel, left_ms, 1000 * LAST_SECONDS, style.URGENT)
            look = style.ALARM
        self._draw_box(canvas, race, clock_ms)
        headline = _headline(state, race, clock_ms)
        if catch := recent_catch(state, clock_ms):
            headline, look = catch.text, style.ALARM
        elif hunter_is_near(state, clock_ms):
            headline, look = race.words.hunter_near, style.ALARM
        facts = self._facts(race, ranks, chosen, clock_ms)
        return Status(facts, [(look, f" {plain(headline)} ")] if headline else [])

    def _draw_box(self, canvas: Canvas, race: RaceState, clock_ms: int) -> None:
        state, area, frame = self._state, self._view.clear, clock_ms // _FRAME_MS
        own, win = state.own, race.win
        if race.round and clock_ms < _CARD_GOES_MS:
            dialogs.card(canvas, area, race.round.name, race.round.text)
        elif own and (own.place or 0) > 1 and _is_recent(own.time_ms, _FINISH_SHOWN_MS, clock_ms):
            words = f"You made it! {formatting.ordinal(own.place or 0)}"
            dialogs.finish(canvas, area, words, own.time_ms or 0, frame)
        elif win and _just_won(race, clock_ms) and (not race.me or race.me.racer.finished):
            dialogs.finish(canvas, area, win.text, win.time_ms, frame)
        elif (
            (catch := recent_catch(state, clock_ms))
            and own
            and (own.minotaur or own.id == catch.id)
        ):
            canvas.box(area, [[(style.ALARM, f" {catch.text} ")]], style.URGENT)

    def _facts(
        self, race: RaceState, ranks: list[Rank], chosen: int | None, clock_ms: int
    ) -> list[str]:
        state = self._state
        own = next((rank for rank in ranks if rank.player.id == state.id), None)
        if race.scored:
            clock_ms = (race.ends_ms or 0) - max(clock_ms, 0) + 999
        if not race.me or not own:
            followed = state.players.get(chosen or -1)
            role = f"Following {followed.name}" if followed else "Watching"
            return [role, formatting.clock(clock_ms), formatting.count(len(ranks), "racer")]
        gems, racers = len(race.maze.gems), sum(not rank.player.ghost for rank in ranks)
        last = f"ping {state.round_trips[-1] if state.round_trips else '–'} ms"
        if gems:
            held = race.me.racer.held.bit_count()
            last = "◆" * held + "◇" * (gems - held)
        score = own.player.score
        return [
            f"Moves: {race.me.racer.moves:<3}" if score is None else f"Score: {score:<3}",
            formatting.clock(clock_ms if own.player.time_ms is None else own.player.time_ms),
            f"{formatting.ordinal(own.place) if own.place else '–'} of {racers}",
            last,
        ]


def next_frame_ms(race: RaceState, clock_ms: int) -> int:
    """How long until the picture changes by itself."""
    ending = (race.ends_ms or 2**53) - clock_ms <= 1000 * LAST_SECONDS
    finished = race.me and race.me.racer.finished
    lively = clock_ms < 0 or ending or finished or race.gems.out or _just_won(race, clock_ms)
    every_ms = _FRAME_MS if lively else 1000
    return every_ms - clock_ms % every_ms


def _overlay(race: RaceState) -> bytearray | None:
    """In a race for a score, a trail would soon cover the maze."""
    if race.scored or not race.trail:
        return None
    overlay = bytearray(race.trail) if race.hint else race.trail
    for tile in race.hint.tiles if race.hint else ():
        overlay[tile] |= ROUTE
    return overlay


def _is_recent(at_ms: int | None, shown_ms: int, clock_ms: int) -> bool:
    return at_ms is not None and clock_ms < at_ms + shown_ms


def _just_won(race: RaceState, clock_ms: int) -> bool:
    win = race.win
    return bool(win and not win.ghost_won and _is_recent(win.time_ms, _FINISH_SHOWN_MS, clock_ms))


def _before_the_start(state: State, race: RaceState) -> str:
    if state.own and state.own.head_start:
        return f"Head start {state.own.head_start}% · "
    if race.maze.gems:
        return "Every ◆ first · "
    if race.round and race.words.aim:
        return f"{race.words.aim} · "
    previous = state.previous
    return f"Last race: {previous.win.text} · " if previous and previous.win else ""


def _headline(state: State, race: RaceState, clock_ms: int) -> str:
    if clock_ms < 0:
        return f"{_before_the_start(state, race)}Starting in {formatting.seconds_left(-clock_ms)}"
    left, me = formatting.seconds_left((race.ends_ms or 2**53) - clock_ms), race.me
    if me and not me.racer.finished:
        if _is_recent(me.picked_up_ms, _PICKUP_SHOWN_MS, clock_ms):
            gems = len(race.maze.gems_left(me.racer.held))
            return f"◆ {gems} to go" if gems else race.words.goal_open
        if race.hint and (giver := state.players.get(race.hint.giver)):
            return f"{isolated(giver.name)} lights your way · {left} s"
    if race.win:
        unless = " unless someone moves" if race.unless_moved else ""
        return race.win.text + (f" · {left} s left{unless}" if left < 100 else "")
    if clock_ms < 1000:
        return "GO!"
    return f"{left} s left" if 1000 * left <= race.end_warning_ms else ""
