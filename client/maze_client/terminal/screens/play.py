"""The screen of `maze-client`: it turns keys into messages, and picks the view for the phase."""

import asyncio
from collections import deque
from functools import partial
from typing import Literal

from maze_client.core.cues import cue
from maze_client.core.steering import Steering
from maze_client.net.connection import Connection
from maze_client.net.download import download_replay
from maze_client.terminal.drawing import status_lines, style
from maze_client.terminal.drawing.canvas import Canvas
from maze_client.terminal.drawing.invitation import Invitation
from maze_client.terminal.drawing.status_lines import Status
from maze_client.terminal.keys import ARROWS, typed_as
from maze_client.terminal.screens import hints
from maze_client.terminal.screens.between import (
    draw_between_races,
    draw_copied,
    next_change_ms,
    reactions_line,
    waiting_line,
)
from maze_client.terminal.screens.chat import ChatInput
from maze_client.terminal.screens.help import draw_help
from maze_client.terminal.screens.layers import Layer, Picture, Question, WholeScreen
from maze_client.terminal.screens.leaderboard import LeaderboardScreen, draw_own_player
from maze_client.terminal.screens.profile import ProfileForm
from maze_client.terminal.screens.race import RaceScreen, next_frame_ms
from maze_client.terminal.screens.replay import ReplayScreen
from maze_client.terminal.screens.requests import request_for
from maze_client.terminal.screens.settings import SettingsForm
from maze_client.terminal.terminal import Terminal
from maze_shared import formatting
from maze_shared.clock import now_ms
from maze_shared.errors import CommandError
from maze_shared.names import plain
from maze_shared.protocol import messages as m
from maze_shared.replays.playback import played
from maze_shared.replays.replay import parse_replay
from maze_shared.rules.step import UNDO

_STEP_KEYS = {
    key: heading
    for keys in (ARROWS, "wdsa", "kljh")
    for key, heading in zip(keys, "NESW", strict=True)
}
_AGAIN: dict[str, Literal["same", "new", "bigger"]] = {
    "r": "same",
    "n": "new",
    "+": "bigger",
    "=": "bigger",
}


class PlayScreen:
    def __init__(
        self,
        connection: Connection,
        terminal: Terminal,
        invitation: Invitation | None,
        *,
        bell: bool = False,
    ) -> None:
        self.line_to_share: str | None = None  # of a daily race or a match
        self._connection, self._terminal, self._invitation = connection, terminal, invitation
        self._state = state = connection.state
        self._steering, self._race_screen = Steering(state), RaceScreen(state)
        self._layers: list[Layer] = []
        self._chat, self._form = ChatInput(connection), SettingsForm(connection)
        self._chosen: int | None = None  # whom a watcher follows, or the host may kick
        self._quit_key = typed_as("q", terminal.layout)
        self._run_by_default = False
        self._was_racing = state.racing
        self._bell = bell
        self._cues: deque[object] = deque(maxlen=32)  # those that have rung
        self._fetching: asyncio.Task[None] | None = None
        connection.on_change, connection.on_message = terminal.refresh, self._hear

    @property
    def typing(self) -> bool:
        return any(layer.typing for layer in self._open_layers()[-1:])

    def press(self, key: str, now_ms: int) -> None:
        for layer in reversed(self._open_layers()):
            if layer.press(key, now_ms):
                return
            layer.close()
        shifted = key.isupper() or key.startswith("s-")
        key = key.lower().removeprefix("s-")
        is_racer = self._state.id is not None and self._connection.online
        if request := request_for(self._state, key, self._chosen):
            self._connection.send(request)
        elif (
            not (self._press_as_host(key, now_ms) or self._press(key, shifted, now_ms)) and is_racer
        ):
            self._press_as_racer(key, shifted, now_ms)

    def _press(self, key: str, shifted: bool, now_ms: int) -> bool:
        state, connection, layout = self._state, self._connection, self._terminal.layout
        match key:
            case "q":
                self._ask_to_quit(now_ms)
            case "?" | "f1":
                self._open(
                    Picture(lambda canvas, _: draw_help(canvas, state, layout), key, covers=False)
                )
            case "tab":
                self._chosen = state.racer_after(self._chosen, -1 if shifted else 1)
                if watcher := state.watchers.get(self._chosen or -1):
                    state.notify(f"{watcher} is watching. Press x to kick.", now_ms)
            case "escape":
                self._chosen = None
            case "z" if state.racing:
                self._race_screen.swap_zoom()
            case "j" if state.id is None:
                connection.rejoin(role="racer")
            case "c" if state.first_seat:
                connection.rejoin(claim=True)
            case "c" if self.line_to_share and not state.racing:
                self._terminal.copy(self.line_to_share)
                self._open(Picture(partial(draw_copied, self.line_to_share), covers=True))
            case "p":
                self._fetching = self._fetching or asyncio.create_task(self._fetch_replay())
            case "t" | "/" if state.lobby.settings.get("chat") and not state.racing:
                self._open(self._chat)
            case "b" if not state.racing:
                self._open(WholeScreen(partial(LeaderboardScreen, connection, self._terminal)))
            case "y" if not state.racing and state.own and state.own.player:
                link, secret = self._invitation and self._invitation.link, connection.secret or ""
                self._open(
                    Picture(
                        lambda canvas, _: draw_own_player(canvas, state, link, secret), covers=True
                    )
                )
            case "m" if state.own and not state.racing:
                self._open(ProfileForm(connection, state.own))
            case "i" if not state.racing:
                self._open(Picture(partial(self._draw_game, inviting=True), key, covers=True))
            case _:
                return False
        return True

    def _press_as_host(self, key: str, now_ms: int) -> bool:
        state, send = self._state, self._connection.send
        if key == "e" and state.lobby.can_restart and not state.racing:
            question = "Press e again to end this match with no podium, and start over."
            self._open(Question(question, partial(send, m.NewMatch()), now_ms, "e"))
            return True
        match key if state.has_all_powers or (state.is_host and key == "g") else "":
            case "g":
                self._ask_before_starting(m.Start(), now_ms)
            case "x":
                self._ask_to_kick(now_ms)
            case "e" if state.racing:
                question = "Press e again to end the race for everyone."
                self._open(Question(question, partial(send, m.Stop()), now_ms, "e"))
            case "o" if not state.me:
                self._open(self._form)
            case _ if key in _AGAIN and state.lobby.again and not state.racing:
                send(m.Again(_AGAIN[key]))
            case _:
                return False
        return True

    def _press_as_racer(self, key: str, shifted: bool, now_ms: int) -> None:
        me = self._state.me
        if key in _STEP_KEYS:
            self._steering.press(_STEP_KEYS[key], now_ms, run=shifted != self._run_by_default)
        elif key == "u":
            self._steering.press(UNDO, now_ms)
        elif key == "space":
            self._steering.halt()
        elif key == "r":
            self._run_by_default = not self._run_by_default
        elif key == "enter" and (not me or me.racer.finished):
            self._ask_before_starting(m.Ready(True, "once" if self._state.racing else None), now_ms)
        elif key == "backspace":
            self._connection.always_ready = False
            self._connection.send(m.Ready(False))

    def _ask_before_starting(self, request: m.Message, now_ms: int) -> None:
        send = partial(self._connection.send, request)
        if ask := self._state.lobby.ask:
            self._open(Question(f"{ask} Press y if so.", send, now_ms, "y"))
        else:
            send()

    def _ask_to_quit(self, now_ms: int) -> None:
        state = self._state
        hosts_others = (
            state.has_all_powers and self._invitation is not None and state.id is not None
        )
        if not (state.racing or hosts_others):
            self._terminal.close()
            return
        what = "Quit the race?" if state.racing else "Leave the room that you host?"
        text = f"{what} Press {self._quit_key} again, or Enter. Any other key stays."
        self._open(Question(text, self._terminal.close, now_ms, "q", "enter"))

    def _ask_to_kick(self, now_ms: int) -> None:
        state, id = self._state, self._chosen or -1
        if name := state.players[id].name if id in state.players else state.watchers.get(id):
            kick = partial(self._connection.send, m.Kick(id))
            self._open(Question(f"Press x again to kick {name}.", kick, now_ms, "x"))
        else:
            state.notify("Choose a racer or a watcher with Tab first.", now_ms)

    def _open(self, layer: Layer) -> None:
        self._layers = [*self._open_layers(), layer]
        layer.open, self._state.notice = True, None

    def _open_layers(self) -> list[Layer]:
        return [layer for layer in self._layers if layer.open]

    def _hear(self, message: m.FromServer) -> None:
        for layer in (self._chat, self._form):
            layer.hear(message)
        if (
            isinstance(message, m.Error)
            and message.request == "configure"
            and self._form in self._open_layers()
        ):
            self._state.notice = None  # the form shows it

    async def _fetch_replay(self) -> None:
        state = self._state
        try:
            if not (id := state.race and state.race.results and state.race.results.replay):
                raise CommandError("There is no replay to show just now.")
            file = await asyncio.to_thread(download_replay, self._connection.server, id)
            replay = await asyncio.to_thread(lambda: played(parse_replay(file)))
            if not state.racing:
                self._open(WholeScreen(partial(ReplayScreen, replay, follow=state.id)))
        except CommandError as error:
            state.notify(plain(str(error)), now_ms())
        self._fetching = None
        self._terminal.refresh()

    def advance(self, now_ms: int) -> int | None:
        state, connection = self._state, self._connection
        for layer in self._open_layers() if state.racing and not self._was_racing else ():
            layer.race_starts(racing=state.id is not None)
        if state.racing and not self._was_racing and state.id is not None:
            self._chosen = None
        self._was_racing = state.racing
        if state.race and state.race.summary:
            self.line_to_share = state.race.summary.share or self.line_to_share
        if state.notice and now_ms >= state.notice[1]:
            state.notice = None
        wakes = [layer.advance(now_ms) for layer in self._open_layers()]
        wakes.append(state.notice[1] if state.notice else None)
        if connection.online:
            for move in self._steering.advance(now_ms):
                connection.send(move)
            wakes.append(self._steering.wake_ms)
        else:
            self._steering.halt()
        if any(race and race.measure_more() for race in (state.race, state.previous)):
            wakes.append(now_ms)
        if self._bell and (moment := cue(state, now_ms)) and moment not in self._cues:
            self._cues.append(moment)
            self._terminal.bell()
        if state.race and state.racing:
            wakes.append(now_ms + next_frame_ms(state.race, state.clock_ms(now_ms)))
        elif state.starts_ms is not None and state.starts_ms > now_ms:
            wakes.append(now_ms + (state.starts_ms - now_ms - 1) % 1000 + 1)
        wakes.append(next_change_ms(state, now_ms))
        return min(filter(None, wakes), default=None)

    def draw(self, canvas: Canvas, now_ms: int) -> None:
        layers = self._open_layers()
        if not any(layer.covers for layer in layers):
            self._draw_game(canvas, now_ms)
        for layer in layers:
            layer.draw(canvas, now_ms)

    def _draw_game(self, canvas: Canvas, now_ms: int, *, inviting: bool = False) -> None:
        facts, headline = self._draw_phase(canvas, now_ms, inviting)
        if not self._connection.online:
            headline = [(style.ALARM, " Connection lost: reconnecting… ")]
        if canvas.height > 2:
            status_lines.status_bar(canvas, facts, headline)
        if self._state.notice:
            status_lines.notice(canvas, self._state.notice[0])
        elif canvas.height > 4 and (reactions := reactions_line(self._state, now_ms)):
            canvas.write(0, canvas.height - 1, [*reactions, ("", " " * canvas.width)])
        elif canvas.height > 4:
            status_lines.key_hints(
                canvas, [*self._hints(), ("?", "help"), (self._quit_key, "quit")]
            )

    def _draw_phase(self, canvas: Canvas, now_ms: int, inviting: bool) -> Status:
        state, clock_ms = self._state, self._state.clock_ms(now_ms)
        if not state.race or not state.racing:
            shown, waiting = None if inviting else state.race, waiting_line(state, now_ms)
        elif (
            state.id is None
            and clock_ms < -1000
            and not state.race.round
            and state.previous
            and state.previous.results
        ):
            # Bots are ready at once, and their audience would never see a result.
            shown = state.previous
            waiting = [("", f"The next race starts in {formatting.seconds_left(-clock_ms)} s.")]
        else:
            return self._race_screen.draw(canvas, state.race, self._chosen, clock_ms)
        status = draw_between_races(canvas, state, shown, self._invitation, self._chosen, now_ms)
        canvas.write(1, canvas.height - 2, waiting)
        return status

    def _hints(self) -> hints.Hints:
        if not self._state.racing:
            return hints.between_races(self._state, solo=self._invitation is None)
        following, runs = self._chosen is not None, self._run_by_default
        return hints.in_race(
            self._state, self._terminal.layout, following=following, run_by_default=runs
        )
