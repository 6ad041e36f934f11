"""The screen of a room: it sends the steps that are due, and picks the view for the phase."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence

from maze_client.core.cues import cue
from maze_client.core.steering import Steering
from maze_client.terminal.drawing import status_lines, style
from maze_client.terminal.drawing.canvas import Canvas, Text
from maze_client.terminal.drawing.status_lines import Status
from maze_client.terminal.keys import typed_as
from maze_client.terminal.screens import between
from maze_client.terminal.screens.keyed import Key, KeyedScreen
from maze_client.terminal.screens.layers import Layer
from maze_client.terminal.screens.race import RaceScreen, explain_race, next_frame_ms
from maze_client.terminal.screens.room_keys import RoomKeys, Visit
from maze_shared import formatting
from maze_shared.protocol import messages as m

_RESULTS_GIVE_WAY_MS = -1000  # on the next race's clock, for a watcher


class PlayScreen(KeyedScreen):
    """A room, for a racer or a watcher."""

    def __init__(self, visit: Visit, on_replay: Callable[[str, str], None] | None = None) -> None:
        """`on_replay` is given each race's replay id, and the race in words."""
        super().__init__()
        self._on_replay = on_replay
        self._visit = visit
        self._connection = visit.connection
        self._state = state = visit.connection.state
        self._steering = Steering(state)
        self._race_screen = RaceScreen(state, shows_ping=visit.invitation is not None)
        self._keys = RoomKeys(self, visit, self._steering, self._race_screen)
        self._was_racing = state.racing
        self._cues: deque[object] = deque(maxlen=32)  # those that have rung
        self._connection.on_change = visit.terminal.refresh
        self._connection.on_message = self._hear

    @property
    def line_to_share(self) -> str | None:
        """Of the last daily race or match."""
        return self._keys.line_to_share

    def keys(self) -> Iterable[Key]:
        return self._keys.all()

    def explanation(self) -> Sequence[Text]:
        return explain_race(self._state)

    def open(self, layer: Layer) -> None:
        super().open(layer)
        self._state.notice = None

    def _hear(self, message: m.FromServer) -> None:
        self._keys.hear(message)
        race = self._state.race
        if isinstance(message, m.Results) and message.replay and race and self._on_replay:
            name = race.round.name if race.round else "Race"
            self._on_replay(message.replay, f"{name}: {message.text}")

    def catch_up(self, now_ms: int) -> int | None:
        state = self._state
        if state.racing and not self._was_racing:
            self._race_starts()
        self._was_racing = state.racing
        if state.race and state.race.summary and state.race.summary.share:
            self._keys.line_to_share = state.race.summary.share
        if state.notice and now_ms >= state.notice[1]:
            state.notice = None
        self._ring(now_ms)
        wakes = [self._steer(now_ms), state.notice[1] if state.notice else None]
        if any(race and race.measure_more() for race in (state.race, state.previous)):
            wakes.append(now_ms)
        if state.race and state.racing:
            wakes.append(now_ms + next_frame_ms(state.race, state.clock_ms(now_ms)))
        wakes.append(between.next_change_ms(state, now_ms))
        return min(filter(None, wakes), default=None)

    def _race_starts(self) -> None:
        is_racer = self._state.id is not None
        for layer in self.layers:
            layer.race_starts(racing=is_racer)
        if is_racer:
            self._keys.chosen = None

    def _steer(self, now_ms: int) -> int | None:
        if not self._connection.online:
            self._steering.halt()
            return None
        for move in self._steering.advance(now_ms):
            self._connection.send(move)
        return self._steering.wake_ms

    def _ring(self, now_ms: int) -> None:
        moment = self._visit.bell and cue(self._state, now_ms)
        if moment and moment not in self._cues:
            self._cues.append(moment)
            self._visit.terminal.bell()

    def draw_own(self, canvas: Canvas, now_ms: int) -> None:
        facts, headline = self._draw_phase(canvas, now_ms)
        if not self._connection.online:
            headline = [(style.ALARM, " Connection lost: reconnecting… ")]
        if canvas.height > 2:
            status_lines.status_bar(canvas, facts, headline)

    def draw_bottom_line(self, canvas: Canvas, now_ms: int) -> None:
        if not self._connection.online and self._connection.server_has_stopped:
            leave = typed_as("q", canvas.capabilities.layout)
            words = f"The server has stopped. This waits 15 minutes for it, or {leave} leaves."
            canvas.fill(canvas.whole.below(canvas.height - 2))
            status_lines.notice(canvas, words)
        elif self._state.notice:
            status_lines.notice(canvas, self._state.notice[0])
        elif reactions := between.reactions_line(self._state, now_ms):
            canvas.write(0, canvas.height - 1, reactions)
        else:
            super().draw_bottom_line(canvas, now_ms)

    def _draw_phase(self, canvas: Canvas, now_ms: int) -> Status:
        state = self._state
        chosen = self._keys.chosen
        clock_ms = state.clock_ms(now_ms)
        if not (state.race and state.racing):
            shown = None if self._keys.shows_lobby else state.race
            waiting = between.waiting_line(state, now_ms)
        elif self._lingers_on_results(clock_ms):
            shown = state.previous
            waiting = [("", f"The next race starts in {formatting.seconds_left(-clock_ms)} s.")]
        else:
            return self._race_screen.draw(canvas, state.race, chosen, clock_ms)
        return between.draw(canvas, state, shown, self._visit.invitation, chosen, waiting, now_ms)

    def _lingers_on_results(self, clock_ms: int) -> bool:
        """Bots are ready at once, and their audience would never see a result."""
        state = self._state
        has_results = bool(state.previous and state.previous.results)
        has_card = bool(state.race and state.race.round)
        return state.id is None and has_results and not has_card and clock_ms < _RESULTS_GIVE_WAY_MS
