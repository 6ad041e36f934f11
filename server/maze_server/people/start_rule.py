"""Who is ready, and when the next countdown starts."""

from collections.abc import Collection, Iterable

from maze_shared.protocol.messages import Keep

STRAGGLER_MS = 15_000
LONGEST_WAIT_MS = 30_000
RESULTS_MS = 3_000  # a racer who is ready in advance still gets to see them
PODIUM_MS = 12_000  # likewise. In company, only the host can cut a podium short
WAIT_MS = 20_000  # that each racer who asks for more time adds
RETURN_MS = 15_000  # after a restart, for everyone to come back


class StartRule:
    """Racers are named by the ids of their seats."""

    def __init__(self, min_players: int) -> None:
        self.min_players = min_players
        self.ready: set[int] = set()
        self.idle: set[int] = set()  # those who took no step in a race, and have done nothing since
        self.never_awaited: set[int] = set()
        self.kept: dict[int, Keep] = {}  # those who stay ready when a race ends
        self.waits: set[int] = set()  # those who have asked for more time before this race
        self.starts_ms: int | None = None
        self.draining = False  # if so, no new race starts
        self._called = False  # the host has said to start
        self._reading: set[int] = set()  # ready in advance, and still being shown the results
        self._read_by_ms = 0
        self._not_before_ms = 0
        self._returning: set[int] = set()  # after a restart, those who are not back yet
        self._return_by_ms = 0
        self._opened_ms: int | None = None
        self._half_ready_ms: int | None = None
        self._one_ready_ms: int | None = None

    def set_ready(self, id: int, ready: bool, keep: Keep | None, *, in_lobby: bool) -> None:
        kept = "always" if keep == "always" else self.kept.get(id) or keep
        self.forget(id)
        if ready:
            self.ready.add(id)
            if kept == "always" or (kept and not in_lobby):
                self.kept[id] = kept

    def forget(self, id: int) -> None:
        for group in (self.ready, self.idle, self._reading):
            group.discard(id)
        self.kept.pop(id, None)

    def drain(self) -> None:
        self.draining = True

    def call(self) -> None:
        self._called = True

    def race_ended(self, stepped: Iterable[int], stood_still: Iterable[int]) -> None:
        self.idle = self.idle.difference(stepped).union(stood_still)
        self.ready = set()

    def reopen(self, now_ms: int, *, podium: bool, alone: bool) -> None:
        """The results are out."""
        self.ready = set(self.kept)
        self._reading = set(self.kept)
        self.idle -= self.ready
        self.kept = {id: keep for id, keep in self.kept.items() if keep == "always"}
        self._called = False
        self._opened_ms = now_ms
        self._read_by_ms = now_ms + (PODIUM_MS if podium else RESULTS_MS)
        self._not_before_ms = self._read_by_ms if podium and not alone else 0
        self._half_ready_ms = self._one_ready_ms = None
        self.waits = set()

    def await_return(self, ids: Iterable[int], now_ms: int) -> None:
        """The room has been reopened, and these racers are away."""
        self._returning = set(ids)
        self._return_by_ms = now_ms + RETURN_MS

    def note_return(self, id: int) -> None:
        self._returning.discard(id)

    def returning(self, now_ms: int) -> set[int]:
        """Those who are still waited for after a restart."""
        return self._returning - self.never_awaited if now_ms < self._return_by_ms else set()

    def awaited(self, here: Collection[int]) -> set[int]:
        """Those of the connected racers whom the start is waiting for."""
        unready = set(here) - self.ready - self.never_awaited
        return unready if self.ready.isdisjoint(here) else unready - self.idle

    def is_due(self, now_ms: int, here: Collection[int], *, can_race: bool, hold: bool) -> bool:
        """Work out `starts_ms` for the racers who are connected, and say whether it has come."""
        starts_ms = self._starts_at(now_ms, here, can_race and not self.draining, hold)
        due = starts_ms is not None and starts_ms <= now_ms
        self.starts_ms = None if due else starts_ms
        return due

    def _starts_at(
        self, now_ms: int, here: Collection[int], can_race: bool, hold: bool
    ) -> int | None:
        self._called &= can_race
        if self._called:
            return now_ms
        possible = can_race and not hold and not self.returning(now_ms)
        extra_ms = WAIT_MS * len(self.waits)
        if possible and self.min_players == 0:
            opened_ms = self._opened_ms
            usual_ms = now_ms if opened_ms is None else opened_ms + RESULTS_MS
            return max(usual_ms, self._not_before_ms) + extra_ms
        ready = len(self.ready.intersection(here))
        # Someone who asked for more time keeps it through a reload.
        awaited = len(self.awaited(here) | (self.waits - self.ready))
        if not (possible and len(here) >= self.min_players and ready):
            self._half_ready_ms = self._one_ready_ms = None
            return None
        if not self._reading.isdisjoint(here):
            now_ms = max(now_ms, self._read_by_ms)
        now_ms = max(now_ms, self._not_before_ms)
        if self._one_ready_ms is None:
            self._one_ready_ms = now_ms
        latest_ms = self._one_ready_ms + LONGEST_WAIT_MS
        if ready < awaited:
            self._half_ready_ms = None
            return latest_ms + extra_ms
        if self._half_ready_ms is None:
            self._half_ready_ms = now_ms
        if awaited:
            return min(self._half_ready_ms + STRAGGLER_MS, latest_ms) + extra_ms
        return now_ms
