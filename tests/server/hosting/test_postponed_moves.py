"""A move may wait for the next tick to be read, but it counts from when it came."""

import time
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest

from maze_server.net.fair_share import WorkQueue
from maze_shared import clock
from tests.support.mazes import course
from tests.support.servers import hosted

CAME_MS = 120  # on the race's clock, between two ticks


@pytest.fixture
def race(tmp_path, wire, monkeypatch, patient_with_the_disk):
    """A race in which Ann's one winning step has just reached the server. Time stands still."""
    now = SimpleNamespace(ms=1_000_000)
    stopped = SimpleNamespace(perf_counter_ns=lambda: now.ms * 1_000_000, time_ns=time.time_ns)
    monkeypatch.setattr(clock, "time", stopped)

    @asynccontextmanager
    async def race(*, json=False, fog=0):
        options = {"course": course("SE "), "countdown": 0, "grace": 0, "speed": 1000, "fog": fog}
        async with hosted(tmp_path, **options) as server:
            watcher, ann = (
                await wire.join(server.url, "watcher"),
                await wire.join(server.url, json=json),
            )
            await ann.send("ready", ready=True)
            await ann.round_trip()
            now.ms += 50
            await ann.until("phase", phase="racing")
            now.ms += CAME_MS
            await watcher.send("ready", ready=True)  # any message, so that the tick due has passed
            await watcher.until("error")
            await ann.send("move", race=1, seq=1, steps="E")
            for _ in range(2):
                await watcher.round_trip()
            now.ms += 10

            async def time_of_win():
                now.ms += 100
                return (await watcher.until("win"))["time_ms"]

            yield SimpleNamespace(url=server.url, ann=ann, watcher=watcher, time_of_win=time_of_win)

    return race


@pytest.mark.parametrize("json", [False, True])
async def test_a_ping_is_answered_before_the_tick_and_the_move_keeps_its_time(race, json):
    async with race(json=json) as running:
        await running.ann.send("ping", t=2**40)
        await running.ann.until("pong")
        assert await running.time_of_win() == CAME_MS


async def test_a_move_keeps_its_time_when_someone_joins(race, wire):
    async with race() as running:
        await wire.join(running.url)
        assert await running.time_of_win() == CAME_MS


async def test_a_move_keeps_its_time_when_its_link_is_cut(race):
    async with race() as running:
        running.ann.cut()
        await running.watcher.round_trip()
        assert await running.time_of_win() == CAME_MS


async def test_a_move_keeps_its_time_in_a_room_that_is_past_its_share(race, monkeypatch):
    monkeypatch.setattr(WorkQueue, "allows", lambda queue, now: False)
    async with race() as running:
        assert await running.time_of_win() == CAME_MS


async def test_a_winning_move_counts_when_the_server_stops(race):
    async with race() as running:
        pass
    assert (await running.watcher.until("results"))["standings"][0]["time_ms"] == CAME_MS


async def test_a_move_in_fog_is_answered_before_the_tick(race):
    async with race(fog=1) as running:
        assert (await running.ann.until("reveal"))["floor"] == [2]
