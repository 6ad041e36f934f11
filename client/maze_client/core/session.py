"""What a player asks of the room apart from steps: being ready, chat, and the host's commands."""

import random
from collections.abc import Mapping

from maze_client.core.state import State
from maze_shared.options.race_options import BEST, OFF, size_above
from maze_shared.protocol import messages as m

NOTICE_MS = 5000
_RESULTS_MS, _PODIUM_MS = 3000, 8000  # a racer who is ready in advance still gets to see them


class Session:
    """Each method takes the time, and leaves what is to be sent for `advance` to return."""

    def __init__(self, state: State, *, always_ready: bool) -> None:
        self.wants_race = always_ready
        self.chosen: int | None = None  # whom a watcher follows, or the host may kick
        self.wake_ms: int | None = None  # when `advance` next has something to do
        self._state = state
        self._always_ready = always_ready
        self._ready_ms: int | None = None  # when to say so
        self._asked: m.Message | None = None  # what it has asked the host to confirm
        self._for_one_race: set[str] = set()  # settings to put back after the next race
        self._last_race = 0  # the number of the one before that
        self._usual: dict[str, object] = {}  # what to put them back to, where that is known
        self._outbox: list[m.Message] = []

    def ready(self, now_ms: int) -> None:
        """Be ready now, or after this race if this racer is home."""
        me = self._state.me
        if not self._state.racing:
            self.wants_race, self._ready_ms = True, now_ms
            self._put_back()
        elif not me or me.racer.finished:
            self.wants_race = True

    def not_ready(self) -> None:
        self.wants_race = self._always_ready = False
        self._outbox.append(m.Ready(False))

    def start(self) -> None:
        self._outbox.append(m.Start())

    def configure(self, settings: Mapping[str, object]) -> None:
        self._for_one_race -= settings.keys()
        self._usual |= settings
        self._outbox.append(m.Configure(dict(settings)))

    def say(self, text: str) -> None:
        self._outbox.append(m.Say(text))

    @property
    def may_choose_next_race(self) -> bool:
        """Whether this is a host who plays alone, and has just raced."""
        state = self._state
        alone = all(player.bot or player.id == state.id for player in state.players.values())
        raced = state.race and state.race.results and state.race.me and not state.racing
        return bool(state.is_host and alone and raced and state.offers("configure"))

    def retry(self, now_ms: int) -> None:
        """The same course again, against the ghost of this racer's best run on it."""
        state, settings = self._state, dict[str, object]()
        results = state.race and state.race.results
        if not state.settings.get("ghost"):
            self._usual["ghost"] = OFF
        if state.offers("ghost") and self._usual.get("ghost") == OFF:
            settings["ghost"] = BEST
        # A daily course stays the same by itself, as does a replay's, which has no source.
        has_source = state.settings.keys() & {"algorithm", "maze"}
        if results and results.seed is not None and has_source and not results.daily:
            settings["seed"] = results.seed
        self._race_on(settings, now_ms)

    def race_new_maze(self, now_ms: int, *, bigger: bool = False) -> None:
        state, settings = self._state, dict[str, object]()
        if state.lobby.fixed_seed and self._usual.get("seed") != OFF:
            settings["seed"] = random.getrandbits(53)
        fixed = (
            any(state.settings.get(name) for name in ("maze", "daily"))
            or "algorithm" not in state.settings
        )
        if state.race and (bigger or fixed):
            maze = state.race.maze
            settings["size"] = (
                size_above(maze.width, maze.height) if bigger else f"{maze.width}x{maze.height}"
            )
        self._race_on(settings, now_ms)

    def _race_on(self, settings: Mapping[str, object], now_ms: int) -> None:
        state = self._state
        if not state.lobby.fixed_seed:
            self._usual["seed"] = OFF
        if settings:
            self._outbox.append(m.Configure(dict(settings)))
        self._for_one_race |= settings.keys() & {"seed", "ghost"}
        self._last_race = state.race.number if state.race else 0
        self.wants_race, self._ready_ms = True, now_ms

    def _put_back(self) -> None:
        if self._for_one_race:
            self.configure({name: self._usual.get(name) for name in self._for_one_race})

    def choose_next(self, step: int) -> None:
        self.chosen = self._state.racer_after(self.chosen, step)

    def kick(self, now_ms: int) -> None:
        """Kick the chosen racer, if this is the second time of asking."""
        state = self._state
        player = state.players.get(self.chosen or -1)
        if not player:
            state.notice = "Choose a racer with Tab first.", now_ms
        elif self._confirmed(m.Kick(player.id), f"Press x again to kick {player.name}.", now_ms):
            self.chosen = None

    def stop(self, now_ms: int) -> None:
        """End the race, if this is the second time of asking."""
        self._confirmed(m.Stop(), "Press e again to end the race for everyone.", now_ms)

    def cancel_question(self) -> None:
        self._asked = None

    def _confirmed(self, message: m.Message, question: str, now_ms: int) -> bool:
        if self._asked != message:
            self._asked, self._state.notice = message, (question, now_ms)
            return False
        self._outbox.append(message)
        self._state.notice = self._asked = None
        return True

    def advance(self, now_ms: int, *, online: bool) -> list[m.Message]:
        state = self._state
        if state.notice and now_ms >= state.notice[1] + NOTICE_MS:
            state.notice = self._asked = None
        if online and not state.racing and state.race and state.race.number != self._last_race:
            self._put_back()
        wakes = [self._get_ready(now_ms) if online else None]
        wakes.append(state.notice[1] + NOTICE_MS if state.notice else None)
        self.wake_ms = min(filter(None, wakes), default=None)
        messages, self._outbox = self._outbox, []
        return messages

    def _get_ready(self, now_ms: int) -> int | None:
        """Say `ready` when that is wanted and due. Return when it will be due."""
        state = self._state
        own = state.own
        if state.racing or not own or own.ready or not self.wants_race:
            self._ready_ms = None
            if state.phase == "countdown" or (own and own.ready and not state.racing):
                self.wants_race = self._always_ready
            return None
        if self._ready_ms is None:
            self._ready_ms = now_ms
            if state.race:
                self._ready_ms += _PODIUM_MS if state.race.ends_match else _RESULTS_MS
        if now_ms < self._ready_ms:
            return self._ready_ms
        own.ready = True
        self.wants_race = self._always_ready
        self._outbox.append(m.Ready(True))
        return None
