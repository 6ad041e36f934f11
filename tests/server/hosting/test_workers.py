"""Slow work away from the loop, and taking turns at it."""

import asyncio
import os

import psutil
import pytest

from maze_server.hosting.turns import Asker, Turns
from maze_server.hosting.workers import Workers
from tests.support.servers import eventually


async def order_served(jobs):
    turns, served = Turns(1), []

    async def work(name, asker, cost):
        async with turns.turn(asker, cost):
            served.append(name)
            await asyncio.sleep(0)

    await asyncio.gather(*(work(*job) for job in jobs))
    return "".join(served)


@pytest.mark.parametrize("other", [Asker("there", None), Asker("here", "classmate")])
async def test_one_who_asks_for_many_mazes_keeps_another_waiting_for_one(other):
    greedy = [("g", Asker("here", "greedy"), 1)] * 5
    assert await order_served([*greedy, ("o", other, 9)]) == "gogggg"


async def test_new_names_at_one_address_gain_no_turns_over_another_address():
    greedy = [("g", Asker("here", str(number)), 1) for number in range(4)]
    assert await order_served([*greedy, ("o", Asker("there", None), 9)]) == "goggg"


async def test_a_process_that_has_nothing_to_do_ends_and_the_next_job_starts_another():
    workers = Workers(idle_seconds=0)
    first = await workers.run(os.getpid, large=True)
    await eventually(lambda: not psutil.pid_exists(first))
    assert await workers.run(os.getpid, large=True) not in (first, os.getpid())
    await workers.close()
