"""Where this racer is: what the server has confirmed, plus the steps still on their way."""

from collections import deque

from maze_shared.mazes.grid import Maze
from maze_shared.protocol.codec import ProtocolError
from maze_shared.protocol.limits import MAX_WAITING_STEPS
from maze_shared.rules.pace import Pace, to_ms
from maze_shared.rules.step import Racer, TrailRacer


class Prediction:
    """`racer` is where this racer is shown, and `confirmed` where the server last had it."""

    def __init__(
        self, maze: Maze, speed: int, seq: int = 0, trail: str = "", held: int = 0
    ) -> None:
        self.confirmed = Racer(maze)
        if any(self.confirmed.take(step) for step in trail):
            raise ProtocolError("the trail that it resumes goes through a wall")
        self.seq = seq  # the number of the last step confirmed
        self.pending: deque[str] = deque()
        self.racer = TrailRacer(maze, trail)
        self.racer.held = self.confirmed.held = self.confirmed.held | held & maze.all_gems
        self.picked_up_ms: int | None = None  # the race clock when it last gained a gem
        self._speed = speed
        self._pace = Pace(speed)
        self._refused: set[int] = set()

    @property
    def can_step(self) -> bool:
        return not self.racer.finished and len(self.pending) < MAX_WAITING_STEPS // 2

    @property
    def due_ms(self) -> int:
        """The race clock from which the pace allows another step."""
        return to_ms(self._pace.soonest, self._speed)

    def take(self, step: str, clock_ms: int) -> None:
        self._pace.take(max(clock_ms, 0) * self._speed)
        self.pending.append(step)
        if not self.racer.take(step) and self.racer.picked_up:
            self.picked_up_ms = clock_ms

    def refuse(self, seq: int) -> None:
        if self.seq < seq <= self.seq + len(self.pending):
            self._refused.add(seq)

    def confirm(self, seq: int, tile: int) -> None:
        """The server has applied the steps up to `seq`, and they led to `tile`."""
        if seq > self.seq + len(self.pending):
            raise ProtocolError("it acknowledges a step that was never sent")
        if seq < self.seq:
            return
        corrected = False
        while self.seq < seq:
            self.seq += 1
            step = self.pending.popleft()
            if self.seq in self._refused:
                self._refused.remove(self.seq)
                corrected = True
            else:
                self.confirmed.take(step)
        if self.confirmed.tile != tile:
            raise ProtocolError("it puts this racer where its steps do not lead")
        if self.confirmed.finished:
            self.settle()
        elif corrected:
            self._predict_again()

    def gain(self, gems: int) -> None:
        """A teammate has taken these."""
        self.racer.held |= gems
        self.confirmed.held |= gems
        if self.confirmed.finished:
            self.settle()

    def stop(self) -> None:
        """A teammate has finished for this racer."""
        self.confirmed.stopped = self.racer.stopped = True

    def settle(self) -> None:
        """No pending step will count any more."""
        if self.pending or self.racer.tile != self.confirmed.tile:
            self.pending.clear()
            self._predict_again()

    def _predict_again(self) -> None:
        self.racer = TrailRacer(self.confirmed.maze, self.confirmed.trail.decode())
        self.racer.held = self.confirmed.held
        self.racer.stopped = self.confirmed.stopped
        for seq, step in enumerate(self.pending, self.seq + 1):
            if seq not in self._refused:
                self.racer.take(step)
