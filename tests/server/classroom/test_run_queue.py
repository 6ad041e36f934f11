"""A quick run never waits for long ones."""

import asyncio
import os
import time
from functools import partial

from maze_server.classroom import run_queue
from maze_server.classroom.run_queue import RunQueue
from tests.support.servers import PATIENCE, eventually


async def test_long_runs_wait_in_a_lane_of_their_own_and_know_their_place(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 1)
    monkeypatch.setattr(run_queue, "QUICK_SECONDS", 0.05)
    monkeypatch.setattr(run_queue, "_QUICK_PLACES", 1)
    queue = RunQueue(most_seconds=10 * PATIENCE, warm_up=os.getpid)
    loops = [asyncio.create_task(queue.run(partial(exec, "while True: pass"))) for _ in range(3)]
    try:
        # Sleeping uses no processor, as waiting for a busy one does not.
        assert await queue.run(partial(time.sleep, 0.2)) is None
        await eventually(lambda: list(map(queue.place, loops)) == [0, 1, 2])
    finally:
        for each in loops:
            each.cancel()
        await queue.close()
