"""Whole races on real sockets."""

import asyncio

from tests.rig.servers import hosted
from tests.rig.wire import route

QUICK = {"size": "11x11", "speed": 1000, "countdown": 0}


async def test_a_race_and_a_rematch_on_a_new_maze(tmp_path, wire):
    async with hosted(tmp_path, **QUICK, min_players=2) as server:
        ann = await wire.join(server.url, name="Ann")
        bob = await wire.join(server.url, name="Bob")
        watcher = await wire.join(server.url, "watcher")
        for number, (first, second) in enumerate([(ann, bob), (bob, ann)], 1):
            course, same = await asyncio.gather(ann.start_race(), bob.start_race())
            assert course == same == await watcher.until("course", race=number)
            await first.finish(course)
            for peer in (ann, bob, watcher):
                assert (await peer.until("win"))["winners"] == [first.welcome["id"]]
            await second.finish(course)
            for peer in (ann, bob, watcher):
                results = await peer.until("results", race=number, shortest=len(route(course)))
                assert [(row["name"], row["place"]) for row in results["standings"]] == [
                    (first.welcome["name"], 1),
                    (second.welcome["name"], 2),
                ]
                await peer.until("phase", phase="lobby")
        assert len({results["seed"] for results in watcher.all("results")}) == 2


async def test_a_racer_who_drops_with_steps_waiting_spoils_nothing(tmp_path, wire):
    async with hosted(tmp_path, **QUICK, min_players=2) as server:
        ann, bob = await wire.join(server.url), await wire.join(server.url)
        course, _ = await asyncio.gather(ann.start_race(), bob.start_race())
        await bob.send("move", race=1, seq=1, steps="U" * 1000)
        await bob.until("refused")
        await asyncio.sleep(0.005)
        await bob.websocket.close()
        await ann.finish(course)
        assert [row["id"] for row in (await ann.until("results"))["standings"]] == [1]
