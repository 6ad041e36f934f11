import asyncio
from types import SimpleNamespace

import pytest

from maze_server.net import fair_share
from maze_server.net.fair_share import Cpu, WorkQueue
from tests.support.servers import eventually, hosted
from tests.support.wire import route


@pytest.fixture
def work(monkeypatch):
    """Make a job that takes this long on the test's clock, and then signs `work.done`."""
    clock = SimpleNamespace(seconds=100.0)
    monkeypatch.setattr(fair_share, "perf_counter", lambda: clock.seconds)

    def work(name, ms):
        def job():
            clock.seconds += ms / 1000
            work.done.append(name)

        return job

    work.done, work.clock = [], clock
    return work


async def test_a_group_past_its_share_waits_in_order_and_another_does_not(work):
    core = Cpu()
    busy, calm = WorkQueue(core), WorkQueue(core)
    for number in range(5):
        busy.run(work(number, 50))
    calm.run(work("calm", 1))
    assert work.done == [0, "calm"]
    await asyncio.sleep(0)
    calm.run(work("calm", 1))
    assert work.done == [0, "calm", 1, "calm"]
    await eventually(lambda: 4 in work.done)
    assert work.done[4:] == [2, 3, 4]
    assert not busy.allows(work.clock.seconds)
    assert busy.allows(work.clock.seconds + 1)


async def test_busy_groups_take_turns(work):
    core = Cpu()
    for name, share in zip("ab", (WorkQueue(core), WorkQueue(core)), strict=True):
        share.run(work("", 500))
        for _ in range(3):
            share.run(work(name, 5))
    await eventually(lambda: len(work.done) == 8)
    assert "".join(work.done) == "ababab"


async def test_postponed_jobs_come_first_and_a_job_never_runs_inside_another(work):
    share = WorkQueue(Cpu())

    def job_that_asks_for_more():
        share.run(work("asked for", 0))
        work.done.append("postponed")

    for _ in range(2000):
        share.postpone(job_that_asks_for_more)
    await asyncio.sleep(0)
    assert work.done == []
    share.run(work("next", 0))
    assert work.done == ["postponed"] * 2000 + ["next"] + ["asked for"] * 2000


async def test_a_room_that_is_always_past_its_share_still_races(tmp_path, wire, monkeypatch):
    monkeypatch.setattr(WorkQueue, "allows", lambda share, now: False)
    async with hosted(tmp_path, size="21x21", speed=1000, countdown=0, fog=0) as server:
        watcher, ann = await wire.join(server.url, "watcher"), await wire.join(server.url)
        steps = "U" * 300 + route(await ann.start_race())
        for seq, step in enumerate(steps, 1):
            await ann.send("move", race=1, seq=seq, steps=step, padding=" " * 100)
        assert (await ann.until("results"))["standings"][0]["place"] == 1
        await ann.websocket.close()
        await watcher.until("players", left=[ann.welcome["id"]])
