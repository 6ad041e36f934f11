"""Sharing the one core between groups of connections, so that a busy group slows only itself.

Work within a group's share is done at once. Past it, the group's work waits in order, and is done
a slice at a time between turns of the loop. So spare time is never wasted, and whoever is within
its share waits for one slice at most.

A group may also postpone jobs until its next work. Code that runs between two system calls runs
from cold caches, so a run of small jobs costs a third of what they would one at a time.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from time import perf_counter

Job = Callable[[], None]

_WINDOW_SECONDS = 0.08  # a share that is not used is saved up for this long
_MOST_OWED_SECONDS = 1.0  # a group that calms down is within its share again after this long
_SHARED_OUT = 2 / 3  # of the core. The rest is for the slices, and for the loop itself
_SLICE_SECONDS = 0.002


class Cpu:
    """The core that all the rooms share."""

    def __init__(self) -> None:
        self.cost = 0.0  # how long a share takes to earn one second of work
        self._queues = 0
        self._slowed: deque[WorkQueue] = deque()

    def count(self, change: int) -> None:
        self._queues += change
        self.cost = self._queues / _SHARED_OUT

    def wait_in_line(self, queue: "WorkQueue") -> None:
        self._slowed.append(queue)
        if len(self._slowed) == 1:
            asyncio.get_running_loop().call_soon(self._serve)

    def _serve(self) -> None:
        until = perf_counter() + _SLICE_SECONDS
        try:
            while self._slowed and perf_counter() < until:
                if self._slowed[0].work(until):
                    self._slowed.rotate(-1)
                else:
                    self._slowed.popleft()
        finally:
            if self._slowed:
                asyncio.get_running_loop().call_soon(self._serve)


class WorkQueue:
    """One room's work, and how much of its share it has used."""

    def __init__(self, cpu: Cpu) -> None:
        self.works_soon = False  # whether its next work is at most a tick away
        self._cpu = cpu
        self._jobs: deque[Job] = deque()
        self._in_line = self._working = False
        self._earned_at = 0.0  # when it will have earned all the time that it has used
        cpu.count(1)

    def close(self) -> None:
        self.works_soon = False
        self._cpu.count(-1)

    def allows(self, now: float) -> bool:
        """Whether work may be done at once."""
        return not self._in_line and self._earned_at <= now

    def charge(self, began: float) -> None:
        now = perf_counter()
        if self._earned_at < now - _WINDOW_SECONDS:
            self._earned_at = now - _WINDOW_SECONDS
        self._earned_at += (now - began) * self._cpu.cost
        if self._earned_at > now + _MOST_OWED_SECONDS:
            self._earned_at = now + _MOST_OWED_SECONDS

    def postpone(self, job: Job) -> None:
        """Do a job just before the group's next work. It is for when that `works_soon`."""
        self._jobs.append(job)

    def run(self, job: Job) -> None:
        """Do a job after all the earlier ones: at once, if that is within the share."""
        self._jobs.append(job)
        if self._working:
            return
        if self.allows(began := perf_counter()):
            self.catch_up()
            self.charge(began)
        elif not self._in_line:
            self._in_line = True
            self._cpu.wait_in_line(self)

    def catch_up(self) -> None:
        """Do the jobs that were postponed, unless the group is waiting its turn."""
        if self._in_line or self._working:
            return
        jobs = self._jobs
        self._working = True
        try:
            while jobs:
                jobs.popleft()()
        finally:
            self._working = False

    def work(self, until: float) -> bool:
        """Do waiting jobs until this time, and return whether any are left."""
        began = perf_counter()
        while self._jobs:
            self._jobs.popleft()()
            if perf_counter() >= until:
                break
        self.charge(began)
        self._in_line = bool(self._jobs)
        return self._in_line
