"""From key presses to steps, at the race's pace.

A terminal reports no key-up, only repeats. Keys that were typed must all count, however far
ahead, and repeats must not, or a racer would slide on after letting go. Timing tells them apart.
"""

from collections import deque
from typing import NamedTuple

from maze_client.state import State, Track
from maze_shared.mazes.grid import HEADINGS, OPPOSITE, UNSEEN, WALL
from maze_shared.protocol.messages import Move
from maze_shared.rules.step import UNDO, Racer

_REPEAT_MS = range(5, 110)  # between repeats. Anything faster is a paste, or a network's burst
_FIRST_REPEAT_MS = range(150, 1100)  # the pause before a held key starts to repeat
_SURE_STREAK = 7  # repeats that mean a held key even when that pause was not seen
_MAX_ORDERS = 4096
# The pace lets a rested racer take several steps at once. A run spreads them over frames.
_FRAME_MS = 16


class Order(NamedTuple):
    step: str
    run: bool
    expires_ms: int | None = None  # only a repeat does
    doubt_ms: int = 0  # until when it may yet turn out to be one


class Keyboard:
    """Tells whether a key is being held."""

    def __init__(self) -> None:
        self.presses = 0  # that belong to this hold, if it is one
        self._order: Order | None = None
        self._last_ms = 0
        self._streak = 0
        self._paused = False
        self._held = False

    def is_held(self, order: Order, now_ms: int, *, alone: bool) -> bool:
        """`alone` says that no other key is waiting, as one would be in a typed route."""
        gap = now_ms - self._last_ms if order == self._order else _FIRST_REPEAT_MS.stop
        self._order, self._last_ms = order, now_ms
        if gap in _REPEAT_MS or (self._held and gap < _REPEAT_MS.start):
            self._streak += 1
            self.presses += 1
            self._held |= (
                self._streak >= 2 if self._paused else alone and self._streak >= _SURE_STREAK
            )
        else:
            self._streak, self._held, self._paused = 0, False, gap in _FIRST_REPEAT_MS
            self.presses = 2 if self._paused else 1
        return self._held


class Steering:
    def __init__(self, state: State) -> None:
        self._state = state
        self._keyboard = Keyboard()
        self._orders: deque[Order] = deque()
        self._race: int | None = None
        self._running = False
        self._last_step = UNDO
        self._stepped_ms = -_FRAME_MS
        self.wake_ms: int | None = None  # when `advance` next has a step to take

    def press(self, step: str, now_ms: int, *, run: bool = False) -> None:
        self._keep_to_this_race()
        order, orders = Order(step, run), self._orders
        alone = all(waiting.step == step for waiting in orders)
        if self._keyboard.is_held(order, now_ms, alone=alone):
            # One repeat stands in for all the earlier ones, and only until the next is due.
            for _ in range(self._keyboard.presses):
                if orders and orders[-1].step == step:
                    orders.pop()
            self._keyboard.presses = 1
            order = Order(step, run, now_ms + _REPEAT_MS.stop)
        elif self._keyboard.presses > 1:
            order = Order(step, run, None, now_ms + 2 * _REPEAT_MS.stop)
        if self._state.me and len(orders) < _MAX_ORDERS:
            orders.append(order)

    def halt(self) -> None:
        self._orders.clear()
        self._running = False

    def advance(self, now_ms: int) -> list[Move]:
        """Take the steps that are due."""
        self._keep_to_this_race()
        self.wake_ms = None
        state, moves = self._state, []
        while state.track and (me := state.me) and me.can_step:
            if not (step := self._next_step(state.track, me.racer, now_ms)):
                break
            wait_ms = me.due_ms - state.clock_ms(now_ms)
            if self._running and 2 * _FRAME_MS * state.track.speed <= 1000:
                wait_ms = max(wait_ms, self._stepped_ms + _FRAME_MS - now_ms)
            if wait_ms > 0:
                self.wake_ms = now_ms + wait_ms
                break
            if not self._running:
                self._running = self._orders.popleft().run
            self._last_step, self._stepped_ms = step, now_ms
            moves.append(state.step(step, now_ms))
        return [Move(moves[0].race, moves[0].seq, "".join(m.steps for m in moves))] if moves else []

    def _keep_to_this_race(self) -> None:
        track = self._state.track
        if track and track.number != self._race:
            self._race = track.number
            self.halt()

    def _next_step(self, track: Track, racer: Racer, now_ms: int) -> str | None:
        """The step to take next, or None if there is none, or fog still hides it."""
        maze = track.maze
        ahead = {heading: maze.kind(maze.beside(racer.tile, heading)) for heading in HEADINGS}
        back = OPPOSITE.get(self._last_step)
        if self._running:
            if UNSEEN in ahead.values():
                return None
            ways = [way for way, kind in ahead.items() if kind != WALL and way != back]
            if len(ways) == 1:
                return ways[0]
            self._running = False
        while self._orders:
            step, run, expires_ms, doubt_ms = self._orders[0]
            # After a run round a bend, the key still held may point back the way it came.
            bounces = run and step == back
            if bounces and now_ms < doubt_ms:
                self.wake_ms = doubt_ms
                return None
            stale = expires_ms is not None and (now_ms > expires_ms or bounces)
            if not stale and (racer.trail if step == UNDO else ahead[step] != WALL):
                return None if ahead.get(step) == UNSEEN else step
            self._orders.popleft()
        return None
