"""What each key does in a room, for whoever has it just now."""

import asyncio
from collections.abc import Iterator
from functools import partial
from typing import Literal, NamedTuple

from maze_client.core.ranking import ranking
from maze_client.core.steering import Steering
from maze_client.net.connection import Connection
from maze_client.net.memory import Memory
from maze_client.terminal.drawing.invitation import Invitation
from maze_client.terminal.keys import ARROWS, typed_as
from maze_client.terminal.screens.chat import ChatInput
from maze_client.terminal.screens.keyed import Key, KeyedScreen
from maze_client.terminal.screens.layers import Picture, Question, WholeScreen, copied
from maze_client.terminal.screens.leaderboard import LeaderboardScreen
from maze_client.terminal.screens.profile import ProfileForm, draw_own_player
from maze_client.terminal.screens.race import RaceScreen
from maze_client.terminal.screens.replay import ReplayScreen
from maze_client.terminal.screens.results import draw_details
from maze_client.terminal.screens.settings import SettingsForm
from maze_client.terminal.terminal import Terminal
from maze_shared.clock import now_ms
from maze_shared.errors import CommandError
from maze_shared.names import plain
from maze_shared.protocol import messages as m
from maze_shared.protocol.looks import REACTIONS
from maze_shared.rules.step import UNDO

_HEADINGS = {
    key: heading
    for keys in (ARROWS, "wdsa", "kljh")
    for key, heading in zip(keys, "NESW", strict=True)
}
_STEP_KEYS = " ".join(_HEADINGS)
_SHIFTED_STEP_KEYS = " ".join(f"s-{key}" if key in ARROWS else key.upper() for key in _HEADINGS)


class Visit(NamedTuple):
    """All that a room's screen is given."""

    connection: Connection
    terminal: Terminal
    memory: Memory
    invitation: Invitation | None  # a game alone has none
    bell: bool = False
    leaving: Literal["quit", "leave"] = "quit"  # the word for it: is there a screen to go back to?
    runs_server: bool = False  # if so, leaving ends everyone's game


class RoomKeys:
    """The keys, and the few things that they choose."""

    def __init__(
        self, screen: KeyedScreen, visit: Visit, steering: Steering, race_screen: RaceScreen
    ) -> None:
        self.chosen: int | None = None  # whom a watcher follows, or the host may kick
        self.line_to_share: str | None = None
        self.shows_lobby = False  # in place of the last race's results
        self._screen = screen
        self._visit = visit
        self._connection = connection = visit.connection
        self._state = connection.state
        self._steering = steering
        self._race_screen = race_screen
        self._chat = ChatInput(connection)
        self._form = SettingsForm(connection)
        self._runs_by_default = False
        self._fetching: asyncio.Task[None] | None = None

    def hear(self, message: m.FromServer) -> None:
        self._chat.hear(message)
        self._form.hear(message)
        is_forms_error = isinstance(message, m.Error) and message.request == "configure"
        if is_forms_error and self._form in self._screen.layers:
            self._state.notice = None  # the form shows it
        if isinstance(message, m.Results):
            self.shows_lobby = False

    def all(self) -> Iterator[Key]:
        state = self._state
        connection = self._connection
        if state.id is None:
            yield Key("j", "join the race", partial(connection.rejoin, role="racer"), "join in")
        if first := state.first_seat:
            claim = partial(connection.rejoin, claim=True, name=None)
            question = f"Press c again to give this seat up, and race as {first.name}."
            ask = partial(self._screen.open, Question(question, claim, "c"))
            yield Key("c", "take over your first seat", ask, f"take over {first.name}")
        yield from self._in_race() if state.racing else self._between_races()
        leaving = self._visit.leaving
        words = f"{leaving}, giving up your seat" if state.own else leaving
        yield Key("q", words, self._ask_to_leave, leaving)

    def _in_race(self) -> Iterator[Key]:
        state = self._state
        own = state.own
        if state.me and not (own and own.place):
            yield from self._steering_keys()
        elif own:
            ready = self._sends(m.Ready(True, "once"))
            yield Key("enter", "be ready for the next race", ready, "✓" if own.keep else "ready")
            yield Key("backspace", "be not ready after all", self._not_ready)
        if own and own.lantern:
            yield Key("l", "light the way for a racer", self._give_lantern, "lantern")
        is_running = bool(state.me and state.me.can_step)
        yield from self._choosing_keys("" if is_running else "follow")
        if not is_running:
            yield from self._reacting_keys("react")
        if state.me or self.chosen:
            yield Key("z", "zoom out, or back in", self._race_screen.swap_zoom)
        if state.has_all_powers:
            words = "end the race" if self._is_alone else "end the race for everyone"
            stop = self._asks(f"Press e again to {words}.", m.Stop(), "e")
            yield Key("e", words, stop, "end the race")
        if state.has_all_powers and not state.me:
            yield Key("o", "set up the next race", partial(self._screen.open, self._form))

    def _steering_keys(self) -> Iterator[Key]:
        ways = {False: ("step", "step one tile"), True: ("run", "run to the next junction")}
        runs = self._runs_by_default
        plain_word, plain_words = ways[runs]
        shifted_word, shifted_words = ways[not runs]
        step = partial(self._step, run=runs)
        shifted_step = partial(self._step, run=not runs)
        yield Key(_STEP_KEYS, f"{plain_words} (or hjkl)", step, plain_word, "←↑→↓ WASD")
        yield Key(_SHIFTED_STEP_KEYS, shifted_words, shifted_step, shifted_word, "+Shift")
        yield Key(
            "r",
            f"always {shifted_word}, with no Shift",
            self._swap_running,
            f"always {shifted_word}",
        )
        yield Key("u", "undo a step", self._undo, "undo")
        yield Key("space", "stop, and forget keys typed ahead", self._steering.halt)

    def _between_races(self) -> Iterator[Key]:
        state = self._state
        lobby = state.lobby
        open = self._screen.open
        if state.is_choosing:
            names = " ".join(map(str, range(1, len(lobby.choices or "1") + 1)))
            yield Key(names, "pick the finale", self._pick_finale, "pick", f"1-{names[-1]}")
        if state.own:
            start = partial(self._ask_before_starting, m.Ready(True))
            yield Key("enter", "say that you are ready", start, "ready")
            yield Key("backspace", "say that you are not", self._not_ready)
        if lobby.can_wait:
            yield Key("w", "ask for more time", self._sends(m.Wait()), "wait for me")
        if self.line_to_share and not state.first_seat:
            is_fresh = state.race and state.race.summary and state.race.summary.share
            copy = partial(self._copy, self.line_to_share)
            yield Key("c", "copy your result", copy, "copy result" if is_fresh else "")
        if lobby.can_change_team:
            yield Key("v", "go to the next team", self._change_team, "change team")
        yield from self._host_keys() if state.is_host else ()
        if state.own:
            form = partial(ProfileForm, self._connection, self._visit.memory, state.own)
            hint = "" if state.race else "name"
            yield Key("m", "change name and looks", lambda: open(form()), hint)
        if lobby.settings.get("chat"):
            yield Key("t /", "talk", partial(open, self._chat), "talk")
        yield from () if state.is_choosing else self._reacting_keys("")
        yield from self._looking_keys()
        yield from self._choosing_keys("")

    def _host_keys(self) -> Iterator[Key]:
        state = self._state
        lobby = state.lobby
        if lobby.again:
            yield Key("r", "race your ghost here", self._sends(m.Again("same")), "retry with ghost")
            yield Key("n", "race a new maze", self._sends(m.Again("new")), "new maze")
            yield Key("+ =", "race a bigger maze", self._sends(m.Again("bigger")), "bigger")
        start = partial(self._ask_before_starting, m.Start())
        yield Key("g", "start the race now", start, "" if self._is_alone else "start now")
        if lobby.teams:
            yield Key("V", "shuffle the teams evenly", self._sends(m.Shuffle()), "shuffle")
        if lobby.can_restart:
            words = "Press e again to end this match with no podium, and start over."
            yield Key("e", "start the match over", self._asks(words, m.NewMatch(), "e"))
        if state.has_all_powers:
            open_form = partial(self._screen.open, self._form)
            yield Key("o", "set up the next race", open_form, "options")

    def _looking_keys(self) -> Iterator[Key]:
        state = self._state
        visit = self._visit
        open = self._screen.open
        results = state.race and state.race.results
        if results and results.replay:
            yield Key("p", "replay the last race", partial(self._replay, results.replay), "replay")
        if results:
            details = Picture(partial(draw_details, results), "f", covers=False)
            yield Key("f", "show its seed and replay id", partial(open, details))
        if visit.invitation and results:
            words = "show the results again" if self.shows_lobby else "show how others can join"
            yield Key("i", words, self._swap_lobby, "results" if self.shows_lobby else "invite")
        if visit.invitation:
            ways = "\n".join(f"{how}: {way}" for how, way in visit.invitation.ways_in.items())
            yield Key("I", "copy the invitation", partial(self._copy, ways))
        yield Key("b", "show the tables", self._show_tables, "tables")
        if state.own and state.own.player and (secret := self._connection.secret):
            link = visit.invitation and visit.invitation.link
            player = Picture(partial(draw_own_player, state.own.name, link, secret), covers=True)
            yield Key("y", "be you on another device", partial(open, player))

    def _choosing_keys(self, hint: str) -> Iterator[Key]:
        state = self._state
        if len(state.players) + len(state.watchers) > bool(state.own):
            does = "follow the next racer" if state.racing else "choose the next racer"
            yield Key("tab", does, self._choose_next, hint)
        if self.chosen:
            yield Key("escape", "choose nobody", self._choose_nobody)
        if self._is_alone:
            return
        if state.is_host and not state.racing and state.lobby.settings.get("head_starts"):
            yield Key("a", "assist the chosen racer", self._assist, "assist" if self.chosen else "")
        if state.has_all_powers:
            yield Key("x", "kick the chosen one", self._ask_to_kick, "kick" if self.chosen else "")

    def _reacting_keys(self, hint: str) -> Iterator[Key]:
        if self._state.lobby.settings.get("chat"):
            names = " ".join(map(str, range(1, len(REACTIONS) + 1)))
            yield Key(names, "cheer, laugh, groan, urge", self._react, hint, f"1-{names[-1]}")

    @property
    def _is_alone(self) -> bool:
        return self._visit.invitation is None

    def _sends(self, message: m.Message) -> "partial[None]":
        return partial(self._connection.send, message)

    def _asks(self, question: str, message: m.Message, key: str) -> "partial[None]":
        return partial(self._screen.open, Question(question, self._sends(message), key))

    def _step(self, *, run: bool) -> None:
        heading = _HEADINGS[self._screen.key.lower().removeprefix("s-")]
        self._steering.press(heading, self._screen.now_ms, run=run)

    def _undo(self) -> None:
        self._steering.press(UNDO, self._screen.now_ms)

    def _swap_running(self) -> None:
        self._runs_by_default = not self._runs_by_default

    def _swap_lobby(self) -> None:
        self.shows_lobby = not self.shows_lobby

    def _not_ready(self) -> None:
        self._connection.always_ready = False
        self._connection.send(m.Ready(False))

    def _pick_finale(self) -> None:
        self._connection.send(m.Choose(int(self._screen.key) - 1))

    def _react(self) -> None:
        self._connection.send(m.React(int(self._screen.key) - 1))

    def _change_team(self) -> None:
        own = self._state.own
        teams = self._state.lobby.settings.get("teams")
        if own and own.team is not None and isinstance(teams, int) and teams:
            self._connection.send(m.Team((own.team + 1) % teams))

    def _give_lantern(self) -> None:
        """To the chosen racer, or else to the last person."""
        players = (rank.player for rank in ranking(self._state))
        behind = [player.id for player in players if not (player.place or player.bot)]
        self._connection.send(m.Lantern(self.chosen or (behind[-1] if behind else 0)))

    def _choose_next(self) -> None:
        state = self._state
        self.chosen = state.racer_after(self.chosen, 1 if self._screen.key == "tab" else -1)
        if watcher := state.watchers.get(self.chosen or -1):
            state.notify(f"{watcher} is watching. Press x to kick.", self._screen.now_ms)

    def _choose_nobody(self) -> None:
        self.chosen = None

    def _assist(self) -> None:
        if player := self._state.players.get(self.chosen or -1):
            self._connection.send(m.Assist(player.id, not player.assisted))
        else:
            self._state.notify("Choose a racer with Tab first.", self._screen.now_ms)

    def _ask_to_kick(self) -> None:
        state = self._state
        id = self.chosen or -1
        if name := state.players[id].name if id in state.players else state.watchers.get(id):
            others = ", and all on their device" if state.shares_device(id) else ""
            self._asks(f"Press x again to kick {name}{others}.", m.Kick(id), "x")()
        else:
            state.notify("Choose a racer or a watcher with Tab first.", self._screen.now_ms)

    def _ask_before_starting(self, request: m.Message) -> None:
        if question := self._state.lobby.ask:
            self._asks(f"{question} Press y if so.", request, "y")()
        else:
            self._connection.send(request)

    def _ask_to_leave(self) -> None:
        state = self._state
        terminal = self._visit.terminal
        if self._visit.runs_server:
            question = (
                "This terminal is the server, so leaving ends the game for everyone. "
                "Host the same party within 15 minutes, and it goes on."
            )
        elif state.me and state.lobby.settings.get("daily"):
            question = "Leave the race? A first try that you have begun is spent."
        elif state.racing:
            question = f"{self._visit.leaving.capitalize()} the race?"
        elif state.has_all_powers and state.own and not self._is_alone:
            question = "Leave the room that you host?"
        else:
            terminal.close()
            return
        keys = f"Press {typed_as('q', terminal.layout)} again, or Enter. Any other key stays."
        self._screen.open(Question(f"{question} {keys}", terminal.close, "q", "enter"))

    def _copy(self, text: str) -> None:
        self._visit.terminal.copy(text)
        self._screen.open(copied(text))

    def _show_tables(self) -> None:
        own = self._state.own
        is_daily = bool(self._state.lobby.settings.get("daily"))
        tables = partial(
            LeaderboardScreen,
            self._connection.api,
            self._visit.terminal,
            own_player=own.player if own else None,
            daily_first=is_daily,
        )
        self._screen.open(WholeScreen(tables))

    def _replay(self, id: str) -> None:
        self._fetching = self._fetching or asyncio.create_task(self._fetch_replay(id))

    async def _fetch_replay(self, id: str) -> None:
        state = self._state
        try:
            replay = await self._connection.api.replay(id)
            if not state.racing:
                self._screen.open(WholeScreen(partial(ReplayScreen, replay, follow=state.id)))
        except CommandError as error:
            state.notify(plain(str(error)), now_ms())
        self._fetching = None
        self._visit.terminal.refresh()
