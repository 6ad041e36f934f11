"""From key presses to steps, at the race's pace.

A terminal reports no key-up, only repeats. Keys that were typed must all count, however far
ahead, and repeats must not, or a racer would slide on after letting go. Timing tells them apart.
"""

from collections import deque

from maze_client.core.key_repeat import REPEAT_MS, KeyRepeat, Order
from maze_client.core.race_state import RaceState
from maze_client.core.state import State
from maze_shared.mazes.grid import HEADINGS, OPPOSITE, UNSEEN, WALL
from maze_shared.protocol.messages import Move
from maze_shared.rules.running import STOP, WAIT, run_on
from maze_shared.rules.step import UNDO, Racer

_MAX_ORDERS = 4096
# The pace lets a rested racer take several steps at once. A run spreads them over frames.
_FRAME_MS = 16


class Steering:
    """The orders that a racer has typed and not yet taken."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._key_repeat = KeyRepeat()
        self._orders: deque[Order] = deque()
        self._race_number: int | None = None
        self._running = False
        self._last_step = UNDO
        self._stepped_ms = -_FRAME_MS
        self.wake_ms: int | None = None  # when `advance` next has a step to take

    def press(self, step: str, now_ms: int, *, run: bool = False) -> None:
        self._halt_on_new_race()
        order = Order(step, run)
        orders = self._orders
        alone = all(waiting.step == step for waiting in orders)
        if self._key_repeat.is_repeat(order, now_ms, alone=alone):
            # One repeat stands in for all the earlier ones, and only until the next is due.
            for _ in range(self._key_repeat.presses - 1):
                if orders and orders[-1].step == step:
                    orders.pop()
            self._key_repeat.presses = 1
            order = Order(step, run, now_ms + REPEAT_MS.stop)
        elif self._key_repeat.presses > 1:
            order = Order(step, run, None, now_ms + 2 * REPEAT_MS.stop)
        if self._state.me and len(orders) < _MAX_ORDERS:
            orders.append(order)

    def halt(self) -> None:
        self._orders.clear()
        self._running = False

    def advance(self, now_ms: int) -> list[Move]:
        """Take the steps that are due."""
        self._halt_on_new_race()
        self.wake_ms = None
        state = self._state
        moves = []
        while state.race and (me := state.me) and me.can_step:
            if not (step := self._next_step(state.race, me.racer, now_ms)):
                break
            wait_ms = me.due_ms - state.clock_ms(now_ms)
            if self._running and 2 * _FRAME_MS * state.race.speed <= 1000:
                wait_ms = max(wait_ms, self._stepped_ms + _FRAME_MS - now_ms)
            if wait_ms > 0:
                self.wake_ms = now_ms + wait_ms
                break
            if not self._running:
                self._running = self._orders.popleft().run
            self._last_step = step
            self._stepped_ms = now_ms
            moves.append(state.step(step, now_ms))
        return [Move(moves[0].race, moves[0].seq, "".join(m.steps for m in moves))] if moves else []

    def _halt_on_new_race(self) -> None:
        race = self._state.race
        if race and race.number != self._race_number:
            self._race_number = race.number
            self.halt()

    def _next_step(self, race: RaceState, racer: Racer, now_ms: int) -> str | None:
        """The step to take next, or None if there is none, or fog still hides it."""
        maze = race.maze
        ahead = {heading: maze.kind(maze.beside(racer.tile, heading)) for heading in HEADINGS}
        back = OPPOSITE.get(self._last_step)
        if self._running:
            if (onward := run_on(racer, self._last_step)) != STOP:
                return None if onward == WAIT else onward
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
