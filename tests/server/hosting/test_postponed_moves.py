"""Moves wait for the next tick. These tests stop the ticks, and see what else reads them."""

import asyncio
import math
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest

from maze_server.hosting import scheduler
from maze_server.net import connection
from maze_shared.clock import now_ms
from tests.support.servers import eventually, hosted
from tests.support.wire import route


@pytest.fixture
def between_ticks(tmp_path, wire, monkeypatch):
    @asynccontextmanager
    async def race(*, json=False, **options):
        async with hosted(tmp_path, size="7x7", seed=1, countdown=0, **options) as server:
            ann = await wire.join(server.url, json=json)
            course = await ann.start_race()
            await ann.until("tick")
            runner, stopped, reads = server.rooms.find("main"), [], []
            monkeypatch.setattr(scheduler, "now_ms", lambda: stopped.append(True) or 0)
            await eventually(lambda: stopped)
            monkeypatch.setattr(connection, "now_ms", lambda: reads.append(now_ms()) or reads[-1])
            live = runner.room.phases.live

            async def step(steps="U"):
                """Return when the server's socket gave it up, on the race's clock."""
                reads.clear()
                await ann.send("move", race=1, seq=1, steps=steps)
                return (await eventually(lambda: reads))[0] - live.zero_ms

            entry = live.race.entries[ann.welcome["id"]]
            yield SimpleNamespace(
                url=server.url, runner=runner, ann=ann, course=course, entry=entry, step=step
            )

    return race


@pytest.mark.parametrize("json", [False, True])
async def test_a_move_waits_but_a_ping_does_not(between_ticks, json):
    async with between_ticks(json=json) as race:
        came_ms = await race.step()
        await asyncio.sleep(0.01)
        assert race.entry.began_ms is None
        await race.ann.send("ping", t=2**40)
        await race.ann.until("pong")
        assert race.entry.began_ms == came_ms


async def test_a_move_keeps_its_time_when_someone_joins(between_ticks, wire):
    async with between_ticks() as race:
        came_ms = await race.step()
        await asyncio.sleep(0.01)
        await wire.join(race.url)
        assert race.entry.began_ms == came_ms


async def test_a_move_keeps_its_time_when_its_link_is_cut(between_ticks):
    async with between_ticks() as race:
        came_ms = await race.step()
        await asyncio.sleep(0.01)
        race.ann.cut()
        await eventually(lambda: race.entry.began_ms is not None)
        assert race.entry.began_ms == came_ms


@pytest.mark.parametrize("earlier", ["tick", "drop"])
async def test_a_move_keeps_its_time_behind_earlier_work_in_a_slowed_room(
    between_ticks, wire, earlier
):
    async with between_ticks() as race:
        runner = race.runner
        await wire.join(race.url, "watcher")
        runner._share._in_line = True
        if earlier == "tick":
            runner._wake()
        else:
            runner.drop(list(runner._connections)[-1], for_good=True)
        came_ms = await race.step()
        await asyncio.sleep(0.01)
        runner._share.work(math.inf)
        assert race.entry.began_ms == came_ms


async def test_a_winning_move_counts_when_the_room_closes(between_ticks):
    async with between_ticks(speed=1000) as race:
        await race.step(route(race.course))
        await asyncio.sleep(0.05)
        assert race.entry.time_ms is None
        race.runner.close_race()
        assert (await race.ann.until("results"))["standings"][0]["place"] == 1


async def test_a_move_in_fog_does_not_wait(between_ticks):
    async with between_ticks(fog=2) as race:
        came_ms = await race.step()
        assert race.entry.began_ms == came_ms
