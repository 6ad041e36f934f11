"""Slow work away from the loop, and taking turns at it."""

import asyncio
import traceback
from functools import partial

import pytest

from maze_server.hosting.turns import Asker, Turns
from maze_server.hosting.workers import Workers
from maze_shared.replays.replay import parse_replay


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


async def test_an_error_in_another_process_arrives_with_its_traceback():
    workers = Workers()
    with pytest.raises(TypeError) as raised:
        await workers.run(partial(parse_replay, 1), large=True)
    await workers.close()
    assert "in parse_replay" in "".join(traceback.format_exception(raised.value))
