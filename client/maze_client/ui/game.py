"""The scene of `maze-client`: it turns keys into messages, and picks the view for the phase."""

import asyncio

from maze_client import words
from maze_client.connection import Link
from maze_client.download import download_replay
from maze_client.state import Track
from maze_client.steering import Steering
from maze_client.ui import bars, lobby_view, signs, style
from maze_client.ui.canvas import Canvas, Text
from maze_client.ui.race_view import RaceView
from maze_client.ui.replay_player import ReplayPlayer
from maze_client.ui.stage import Stage
from maze_client.ui.standings import Rank, ranking
from maze_shared.clock import now_ms
from maze_shared.names import plain
from maze_shared.problems import Problem
from maze_shared.protocol.messages import Kick, Ready, Start
from maze_shared.records.replay import parse_replay
from maze_shared.rules.step import UNDO

_STEP_KEYS = {
    key: heading
    for keys in (("up", "right", "down", "left"), "wdsa", "kljh")
    for key, heading in zip(keys, "NESW", strict=True)
}
_RESULTS_MS = 3000  # a racer who is ready in advance still gets to see them
_NOTICE_MS = 5000
_SIGN_MS = 2500


class Game:
    def __init__(
        self, link: Link, stage: Stage, invitation: str | None, *, always_ready: bool
    ) -> None:
        self._link, self._stage, self._state = link, stage, link.state
        self._invitation = invitation
        self._steering = Steering(link.state)
        self._view = RaceView(link.state)
        self._always_ready = always_ready
        self._wants_race = always_ready
        self._ready_ms: int | None = None  # when to say so
        self._run_by_default = False
        self._helping = False
        self._kicking: int | None = None
        self._replay: ReplayPlayer | None = None
        self._fetching: asyncio.Task[None] | None = None
        link.on_change = stage.refresh

    @property
    def _is_host(self) -> bool:
        return bool(self._state.welcome and self._state.welcome.host)

    def press(self, key: str, now_ms: int) -> None:
        if self._replay:
            self._replay.press(key, now_ms)
            return
        helping, self._helping = self._helping, False
        kicking, self._kicking = self._kicking, None
        shifted = key.isupper() or key.startswith("s-")
        match key := key.lower().removeprefix("s-"):
            case "q":
                self._stage.close()
            case "?" | "f1":
                self._helping = not helping
            case "tab":
                self._view.choose_next(-1 if shifted else 1)
            case "escape":
                self._view.chosen = None
            case "p":
                self._fetching = self._fetching or asyncio.create_task(self._fetch_replay())
            case "g" if self._is_host:
                self._link.send(Start())
            case "x" if self._is_host:
                self._kick(kicking, now_ms)
            case _ if self._state.id is not None and self._link.online:
                self._race(key, shifted, now_ms)

    def _race(self, key: str, shifted: bool, now_ms: int) -> None:
        me = self._state.me
        if key in _STEP_KEYS:
            self._steering.press(_STEP_KEYS[key], now_ms, run=shifted != self._run_by_default)
        elif key == "u":
            self._steering.press(UNDO, now_ms)
        elif key == "space":
            self._steering.halt()
        elif key == "r":
            self._run_by_default = not self._run_by_default
        elif key == "enter" and not self._state.racing:
            self._wants_race, self._ready_ms = True, now_ms
        elif key == "enter" and (not me or me.racer.finished):
            self._wants_race = True
        elif key == "backspace":
            self._wants_race = self._always_ready = False
            self._link.send(Ready(False))

    def _kick(self, asked: int | None, now_ms: int) -> None:
        player = self._state.players.get(self._view.chosen or -1)
        if not player:
            self._state.notice = "Choose a racer with Tab first.", now_ms
        elif asked == player.id:
            self._link.send(Kick(player.id))
            self._state.notice = self._view.chosen = None
        else:
            self._kicking = player.id
            self._state.notice = f"Press x again to kick {player.name}.", now_ms

    async def _fetch_replay(self) -> None:
        state = self._state
        id = state.track and state.track.results and state.track.results.replay
        try:
            if not id:
                raise Problem("There is no replay to show just now.")
            file = await asyncio.to_thread(download_replay, self._link.server, id)
            replay = await asyncio.to_thread(parse_replay, file)
            self._replay = ReplayPlayer(replay, self._leave_replay, follow=state.id)
        except Problem as problem:
            state.notice = plain(str(problem)), now_ms()
        self._fetching = None
        self._stage.refresh()

    def _leave_replay(self) -> None:
        self._replay = None

    def advance(self, now_ms: int) -> int | None:
        state = self._state
        wakes: list[int | None] = []
        if state.racing:
            self._replay = None
        if self._link.online:
            for move in self._steering.advance(now_ms):
                self._link.send(move)
            wakes += self._steering.wake_ms, self._get_ready(now_ms)
        if self._replay:
            wakes.append(self._replay.advance(now_ms))
        if any(track and track.survey_more() for track in (state.track, state.previous)):
            wakes.append(now_ms)
        if state.notice and now_ms >= state.notice[1] + _NOTICE_MS:
            state.notice = self._kicking = None
        wakes.append(state.notice[1] + _NOTICE_MS if state.notice else None)
        if state.racing:
            wakes.append(now_ms + 1000 - state.clock_ms(now_ms) % 1000)
        elif state.starts_ms is not None and state.starts_ms > now_ms:
            wakes.append(now_ms + (state.starts_ms - now_ms - 1) % 1000 + 1)
        return min(filter(None, wakes), default=None)

    def _get_ready(self, now_ms: int) -> int | None:
        """Say `ready` when that is wanted and due. Return when it will be due."""
        state = self._state
        own = state.players.get(state.id or -1)
        if state.racing or not own or own.ready or not self._wants_race:
            self._ready_ms = None
            if state.phase == "countdown" or (own and own.ready and not state.racing):
                self._wants_race = self._always_ready
            return None
        if self._ready_ms is None:
            self._ready_ms = now_ms + _RESULTS_MS * bool(state.track)
        if now_ms < self._ready_ms:
            return self._ready_ms
        own.ready = True
        self._wants_race = self._always_ready
        self._link.send(Ready(True))
        return None

    def draw(self, canvas: Canvas, now_ms: int) -> None:
        state = self._state
        if self._replay:
            self._replay.draw(canvas, now_ms)
            return
        clock_ms = state.clock_ms(now_ms)
        if not state.track or not state.racing:
            self._draw_lobby(canvas, state.track, lobby_view.waiting_for(state, now_ms))
        elif state.id is None and clock_ms < -1000 and state.previous and state.previous.results:
            # Bots are ready at once, and their audience would never see a result.
            wait = f"The next race starts in {words.seconds_left(-clock_ms)} s."
            self._draw_lobby(canvas, state.previous, [("", wait)])
        else:
            self._draw_race(canvas, state.track, clock_ms)
        if canvas.height > 4 and state.notice:
            notice = [(style.HEADLINE, f" {state.notice[0]} "), ("", " " * canvas.width)]
            canvas.write(0, canvas.height - 1, notice)
        elif canvas.height > 4:
            bars.key_hints(canvas, [*self._hints(), ("?", "help"), ("q", "quit")])
        if self._helping:
            signs.help(canvas, racer=state.id is not None, host=self._is_host)

    def _draw_lobby(self, canvas: Canvas, track: Track | None, waiting: Text) -> None:
        state = self._state
        facts = ["Maze Race", f"{words.count(len(state.players), 'racer')} here"]
        if track and track.results:
            lobby_view.draw_results(canvas, state, track, self._view.chosen)
            facts[0] = f"Race {track.number} is over"
            if track.me:
                facts.insert(0, f"Moves: {track.me.racer.moves:<3}")
        else:
            lobby_view.draw_lobby(canvas, state, self._invitation, self._view.chosen)
        if self._invitation and state.welcome:
            facts.append(f"room {state.welcome.room}")
        canvas.write(1, canvas.height - 2, waiting)
        role = "Watching" if state.id is None else state.welcome and state.welcome.name
        self._draw_status(canvas, facts, [(style.BAR, f"{role}{', host' * self._is_host} ")])

    def _draw_race(self, canvas: Canvas, track: Track, clock_ms: int) -> None:
        ranks, me = ranking(self._state), track.me
        self._view.draw(canvas, ranks, track.trail)
        just_won = track.win and clock_ms < track.win.time_ms + _SIGN_MS
        if clock_ms < 0:
            signs.countdown(canvas, self._view.clear, words.seconds_left(-clock_ms))
        elif track.win and just_won and (not me or me.racer.finished):
            signs.winner(canvas, self._view.clear, track.winners, track.win.time_ms)
        if canvas.height > 2:
            headline = _headline(track, self._state.previous, clock_ms)
            sign = [(style.HEADLINE, f" {headline} ")] if headline else []
            self._draw_status(canvas, self._facts(track, ranks, clock_ms), sign)

    def _facts(self, track: Track, ranks: list[Rank], clock_ms: int) -> list[str]:
        state = self._state
        own = next((rank for rank in ranks if rank.player.id == state.id), None)
        if not track.me or not own:
            followed = state.players.get(self._view.chosen or -1)
            role = f"Following {followed.name}" if followed else "Watching"
            return [role, words.clock(clock_ms), words.count(len(ranks), "racer")]
        return [
            f"Moves: {track.me.racer.moves:<3}",
            words.clock(clock_ms if own.player.time_ms is None else own.player.time_ms),
            f"{words.ordinal(own.place) if own.place else '–'} of {len(ranks)}",
            f"ping {state.round_trips[-1] if state.round_trips else '–'} ms",
        ]

    def _draw_status(self, canvas: Canvas, facts: list[str], headline: Text) -> None:
        alarm = [(style.ALARM, " Connection lost: reconnecting… ")]
        bars.status_bar(canvas, facts, headline if self._link.online else alarm)

    def _hints(self) -> list[tuple[str, str]]:
        state, me = self._state, self._state.me
        host = [("Tab x", "kick")] * self._is_host
        if not state.racing:
            replay = bool(state.track and state.track.results and state.track.results.replay)
            ready = [("Enter", "ready")] * (state.id is not None)
            return ready + [("p", "replay")] * replay + [("g", "start now")] * self._is_host + host
        if not me:
            return [("Tab", "follow a racer"), *[("x", "kick")] * self._is_host]
        if me.racer.finished:
            return [("Finished!", ""), ("Enter", "✓" if self._wants_race else "race again"), *host]
        plain_keys, shifted = ("run", "step") if self._run_by_default else ("step", "run")
        return [
            ("arrows/WASD", plain_keys),
            ("+Shift", shifted),
            ("r", f"always {shifted}"),
            ("u", "undo"),
            *host,
        ]


def _headline(track: Track, previous: Track | None, clock_ms: int) -> str:
    if clock_ms < 0:
        last = f"{previous.winners[0]} won · " if previous and len(previous.winners) == 1 else ""
        return f"{last}Starting in {words.seconds_left(-clock_ms)}"
    left = words.seconds_left((track.ends_ms or 2**53) - clock_ms)
    if track.win:
        return words.who_wins(track.winners) + f" · {left} s left" * (left < 100)
    return "GO!" if clock_ms < 1000 else f"{left} s left" if left <= 30 else ""
