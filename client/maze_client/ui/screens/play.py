"""The screen of `maze-client`: it turns keys into messages, and picks the view for the phase."""

import asyncio
from collections import deque
from collections.abc import Mapping

from maze_client import formatting
from maze_client.core.cues import cue
from maze_client.core.lobby_text import line_to_share, waiting_for
from maze_client.core.session import NOTICE_MS, Session
from maze_client.core.state import State
from maze_client.core.steering import Steering
from maze_client.net.connection import Connection
from maze_client.net.download import download_replay
from maze_client.ui.drawing import status_lines, style
from maze_client.ui.drawing.canvas import Canvas
from maze_client.ui.drawing.invitation import Invitation
from maze_client.ui.drawing.status_lines import Status
from maze_client.ui.keys import typed_as
from maze_client.ui.screens import hints
from maze_client.ui.screens.between import draw_between_races
from maze_client.ui.screens.boards import BoardsScreen, draw_own_player
from maze_client.ui.screens.chat import ChatBox
from maze_client.ui.screens.help import draw_help
from maze_client.ui.screens.race import RaceScreen, next_frame_ms
from maze_client.ui.screens.replay import ReplayScreen
from maze_client.ui.screens.settings import SettingsForm
from maze_client.ui.terminal import Terminal
from maze_shared.clock import now_ms
from maze_shared.errors import CommandError
from maze_shared.names import plain
from maze_shared.records.replay import parse_replay
from maze_shared.rules.step import UNDO

_ARROWS = ("up", "right", "down", "left")
_STEP_KEYS = {
    key: heading
    for keys in (_ARROWS, "wdsa", "kljh")
    for key, heading in zip(keys, "NESW", strict=True)
}


class PlayScreen:
    def __init__(
        self,
        connection: Connection,
        terminal: Terminal,
        invitation: Invitation | None,
        *,
        always_ready: bool,
        bell: bool = False,
    ) -> None:
        self._connection, self._terminal = connection, terminal
        self._state = state = connection.state
        self._invitation = invitation
        self._steering = Steering(state)
        self._session = Session(state, always_ready=always_ready)
        self._race_screen = RaceScreen(state)
        self._quit_key = typed_as("q", terminal.layout)
        self._run_by_default = False
        self._chat = ChatBox(state, self._session)
        self._form: SettingsForm | None = None
        self._bell = bell
        self._cues: deque[object] = deque(maxlen=32)  # those that have rung
        self._helping = self._inviting = False
        self._quitting_ms: int | None = None  # when it asked whether to
        self._overlay: ReplayScreen | BoardsScreen | None = None
        self._shows_secret = False
        self.line_to_share: str | None = None  # of the first daily race that was finished
        self._fetching: asyncio.Task[None] | None = None
        connection.on_change = terminal.refresh

    @property
    def typing(self) -> bool:
        return self._chat.text is not None or self._form is not None

    def press(self, key: str, now_ms: int) -> None:
        # Letters stay text even when a race starts in the middle of a word. An arrow means racing.
        if self._state.me and key.removeprefix("s-") in _ARROWS:
            self._chat.text = self._form = None
        if self._shows_secret:
            self._shows_secret = False
        elif self._overlay:
            self._overlay.press(key, now_ms)
        elif self._form:
            self._form.press(key)
        elif self._chat.text is not None:
            self._chat.press(key)
        else:
            self._press_command(key, now_ms)

    def _press_command(self, key: str, now_ms: int) -> None:
        state, session = self._state, self._session
        inviting, self._inviting = self._inviting, False
        helping, self._helping = self._helping, False
        shifted = key.isupper() or key.startswith("s-")
        key = key.lower().removeprefix("s-")
        if key not in ("x", "e"):
            session.cancel_question()
        asked, self._quitting_ms = self._asks_to_quit(now_ms), None
        match key:
            case "q" | "enter" if asked:
                self._terminal.close()
            case "q" if state.racing:
                self._quitting_ms = now_ms
            case "q":
                self._terminal.close()
            case "?" | "f1":
                self._helping = not helping
            case "tab":
                session.choose_next(-1 if shifted else 1)
            case "escape":
                session.chosen = None
            case "z" if state.racing:
                self._race_screen.swap_zoom()
            case "p":
                self._fetching = self._fetching or asyncio.create_task(self._fetch_replay())
            case "g" if state.is_host:
                session.start()
            case "x" if state.is_host:
                session.kick(now_ms)
            case "e" if state.is_host and state.racing and state.offers("configure"):
                session.stop(now_ms)
            case "o" if state.is_host and not state.me and state.offers("configure"):
                self._form = SettingsForm(state, self._configure)
            case "t" | "/" if self._chat.available:
                self._chat.text = ""
            case "b" if not state.racing and state.offers("players"):
                self._overlay = BoardsScreen(
                    self._connection, self._terminal.refresh, self._leave_overlay
                )
            case "y" if not state.racing and state.own and state.own.player:
                self._shows_secret = True
            case "i" if not state.racing:
                self._inviting = not inviting
            case "r" if session.may_choose_next_race:
                session.retry(now_ms)
            case "n" | "+" | "=" if session.may_choose_next_race:
                session.race_new_maze(now_ms, bigger=key != "n")
            case _ if state.id is not None and self._connection.online:
                self._press_as_racer(key, shifted, now_ms)

    def _configure(self, changes: Mapping[str, object]) -> None:
        self._form = None
        if changes:
            self._session.configure(changes)

    def _asks_to_quit(self, now_ms: int) -> bool:
        return self._quitting_ms is not None and now_ms < self._quitting_ms + NOTICE_MS

    def _press_as_racer(self, key: str, shifted: bool, now_ms: int) -> None:
        if key in _STEP_KEYS:
            self._steering.press(_STEP_KEYS[key], now_ms, run=shifted != self._run_by_default)
        elif key == "u":
            self._steering.press(UNDO, now_ms)
        elif key == "space":
            self._steering.halt()
        elif key == "r":
            self._run_by_default = not self._run_by_default
        elif key == "enter":
            self._session.ready(now_ms)
        elif key == "backspace":
            self._session.not_ready()

    async def _fetch_replay(self) -> None:
        state = self._state
        try:
            if not (id := _replay_id(state)):
                raise CommandError("There is no replay to show just now.")
            file = await asyncio.to_thread(download_replay, self._connection.server, id)
            replay = await asyncio.to_thread(parse_replay, file)
            self._overlay = ReplayScreen(replay, self._leave_overlay, follow=state.id)
        except CommandError as error:
            state.notice = plain(str(error)), now_ms()
        self._fetching = None
        self._terminal.refresh()

    def _leave_overlay(self) -> None:
        self._overlay = None

    def advance(self, now_ms: int) -> int | None:
        state, connection = self._state, self._connection
        wakes: list[int | None] = []
        if state.racing:
            self._overlay, self._shows_secret = None, False
        self.line_to_share = self.line_to_share or line_to_share(state)
        if connection.online:
            for move in self._steering.advance(now_ms):
                connection.send(move)
            wakes.append(self._steering.wake_ms)
        for message in self._session.advance(now_ms, online=connection.online):
            connection.send(message)
        wakes.append(self._session.wake_ms)
        if self._quitting_ms is not None and self._asks_to_quit(now_ms):
            wakes.append(self._quitting_ms + NOTICE_MS)
        if self._overlay:
            wakes.append(self._overlay.advance(now_ms))
        if any(race and race.measure_more() for race in (state.race, state.previous)):
            wakes.append(now_ms)
        if self._bell and (moment := cue(state, now_ms)) and moment not in self._cues:
            self._cues.append(moment)
            self._terminal.bell()
        if state.race and state.racing:
            wakes.append(now_ms + next_frame_ms(state.race, state.clock_ms(now_ms)))
        elif state.starts_ms is not None and state.starts_ms > now_ms:
            wakes.append(now_ms + (state.starts_ms - now_ms - 1) % 1000 + 1)
        return min(filter(None, wakes), default=None)

    def draw(self, canvas: Canvas, now_ms: int) -> None:
        state = self._state
        if self._overlay:
            self._overlay.draw(canvas, now_ms)
            return
        if self._shows_secret:
            link = self._invitation and self._invitation.link
            draw_own_player(canvas, state, link, self._connection.secret or "")
            return
        facts, headline = self._draw_phase(canvas, now_ms)
        if not self._connection.online:
            headline = [(style.ALARM, " Connection lost: reconnecting… ")]
        if canvas.height > 2:
            status_lines.status_bar(canvas, facts, headline)
        notice = state.notice and state.notice[0]
        if self._asks_to_quit(now_ms):
            notice = f"Quit the race? Press {self._quit_key} again, or Enter. Any other key stays."
        if self._chat.text is not None:
            self._chat.draw_input(canvas)
        elif canvas.height > 4 and notice:
            line = [(style.HEADLINE, f" {notice} "), ("", " " * canvas.width)]
            canvas.write(0, canvas.height - 1, line)
        elif canvas.height > 4:
            status_lines.key_hints(
                canvas, [*self._hints(), ("?", "help"), (self._quit_key, "quit")]
            )
        if self._form:
            self._form.draw(canvas)
        if self._helping:
            draw_help(canvas, state, self._terminal.layout)

    def _draw_phase(self, canvas: Canvas, now_ms: int) -> Status:
        state, chosen = self._state, self._session.chosen
        clock_ms = state.clock_ms(now_ms)
        if not state.race or not state.racing:
            shown = None if self._inviting else state.race
            waiting = [("", waiting_for(state, now_ms))]
            willing = not state.own or state.own.ready or self._session.wants_race
            if state.lobby.min_players and not willing:
                waiting.insert(0, (style.YOU, "Press Enter when you are ready. "))
        elif state.id is None and clock_ms < -1000 and state.previous and state.previous.results:
            # Bots are ready at once, and their audience would never see a result.
            shown = state.previous
            waiting = [("", f"The next race starts in {formatting.seconds_left(-clock_ms)} s.")]
        else:
            return self._race_screen.draw(canvas, state.race, chosen, clock_ms)
        status = draw_between_races(canvas, state, shown, self._invitation, chosen, self._chat)
        canvas.write(1, canvas.height - 2, waiting)
        return status

    def _hints(self) -> hints.Hints:
        state, session = self._state, self._session
        if state.racing:
            layout = self._terminal.layout
            return hints.in_race(state, session, layout, run_by_default=self._run_by_default)
        return hints.between_races(state, session, solo=self._invitation is None)


def _replay_id(state: State) -> str | None:
    return state.race.results.replay if state.race and state.race.results else None
