"""A racer of the load, apart from what each server's protocol adds."""

import random
import time
from collections import Counter
from itertools import islice

from tests.benchmarks.report import Spoiled
from tests.benchmarks.wire import Socket, frame


def explore(maze, seed):
    """Legal steps without end: depth first in a random order, and never onto a goal."""
    rng = random.Random(seed)
    while True:
        seen, path = {maze.start, *maze.goals}, [maze.start]
        while path:
            here = path[-1]
            if unseen := [tile for tile in maze.exits(here) if tile not in seen]:
                path.append(rng.choice(unseen))
                seen.add(path[-1])
            else:
                path.pop()
            if path:
                yield maze.heading(here, path[-1])


class Racer(Socket):
    """Every racer counts ticks. One that `follows` racers also times their steps by its ticks."""

    def __init__(self, name):
        super().__init__()
        self.name = name
        self.id = None
        self.room = None
        self.joined = False
        self.zero = None  # when the race began
        self.ticks = 0
        self.reveals = 0
        self.sent = []  # when each step left
        self.follows = []
        self.waits = []  # when a followed step left, and how long its acknowledgement took
        self._acknowledged = Counter()
        self._by_id = {}
        self._moves = []

    def encode(self, kind, **fields):
        raise NotImplementedError

    def prepare(self, maze, steps):
        """Frame every move in advance, so that a step costs the load only a write."""
        self.maze, self.steps = maze, steps
        self._moves = [
            frame(self.encode("move", race=1, seq=seq, steps=heading), self.opcode)
            for seq, heading in enumerate(islice(explore(maze, self.name), steps), 1)
        ]

    def get_ready(self):
        """Call this once everyone has joined, and so has an id."""
        self._by_id = {racer.id: racer for racer in self.follows}
        self.send(self.encode("ready", ready=True))

    def step(self):
        if self.fault:
            raise Spoiled(self.fault)
        self.sent.append(time.perf_counter())
        self.transport.write(self._moves[len(self.sent) - 1])

    def acknowledge(self, rows):
        now = time.perf_counter()
        for id, seq in rows:
            if racer := self._by_id.get(id):
                for sent in racer.sent[self._acknowledged[id] : seq]:
                    self.waits.append((sent, now - sent))
                self._acknowledged[id] = seq

    @property
    def caught_up(self):
        return all(self._acknowledged[racer.id] == len(racer.sent) for racer in self.follows)
