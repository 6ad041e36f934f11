"""What a player asks of the room apart from steps: being ready, and the host's commands."""

from maze_client.core.state import State
from maze_shared.protocol import messages as m

NOTICE_MS = 5000
_RESULTS_MS = 3000  # a racer who is ready in advance still gets to see them


class Session:
    """Each method takes the time, and leaves what is to be sent for `advance` to return."""

    def __init__(self, state: State, *, always_ready: bool) -> None:
        self.wants_race = always_ready
        self.chosen: int | None = None  # whom a watcher follows, or the host may kick
        self.wake_ms: int | None = None  # when `advance` next has something to do
        self._state = state
        self._always_ready = always_ready
        self._ready_ms: int | None = None  # when to say so
        self._kicking: int | None = None
        self._outbox: list[m.Message] = []

    def ready(self, now_ms: int) -> None:
        """Be ready now, or after this race if this racer is home."""
        me = self._state.me
        if not self._state.racing:
            self.wants_race, self._ready_ms = True, now_ms
        elif not me or me.racer.finished:
            self.wants_race = True

    def not_ready(self) -> None:
        self.wants_race = self._always_ready = False
        self._outbox.append(m.Ready(False))

    def start(self) -> None:
        self._outbox.append(m.Start())

    def choose_next(self, step: int) -> None:
        self.chosen = self._state.racer_after(self.chosen, step)

    def kick(self, now_ms: int) -> None:
        """Kick the chosen racer, if this is the second time of asking."""
        state = self._state
        player = state.players.get(self.chosen or -1)
        if not player:
            state.notice = "Choose a racer with Tab first.", now_ms
        elif self._kicking == player.id:
            self._outbox.append(m.Kick(player.id))
            state.notice = self.chosen = self._kicking = None
        else:
            self._kicking = player.id
            state.notice = f"Press x again to kick {player.name}.", now_ms

    def cancel_kick(self) -> None:
        self._kicking = None

    def advance(self, now_ms: int, *, online: bool) -> list[m.Message]:
        state = self._state
        if state.notice and now_ms >= state.notice[1] + NOTICE_MS:
            state.notice = self._kicking = None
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
            self._ready_ms = now_ms + _RESULTS_MS if state.race else now_ms
        if now_ms < self._ready_ms:
            return self._ready_ms
        own.ready = True
        self.wants_race = self._always_ready
        self._outbox.append(m.Ready(True))
        return None
