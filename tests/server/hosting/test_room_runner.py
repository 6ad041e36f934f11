"""Whole races on real sockets."""

import asyncio

import pytest

from maze_shared.clock import now_ms
from maze_shared.rules.step import Racer
from tests.support.programs import skip_if_compiled
from tests.support.servers import hosted
from tests.support.wire import route

QUICK = {"size": "11x11", "speed": 1000, "countdown": 0}


async def test_a_race_and_a_rematch_on_a_new_maze(tmp_path, wire):
    async with hosted(tmp_path, **QUICK, min_players=2) as server:
        ann = await wire.join(server.url, name="Ann")
        bob = await wire.join(server.url, name="Bob")
        watcher = await wire.join(server.url, "watcher")
        for number, (first, second) in enumerate([(ann, bob), (bob, ann)], 1):
            course, same = await asyncio.gather(ann.start_race(), bob.start_race())
            assert course == same
            assert course["walls"] == (await watcher.until("course", race=number))["walls"]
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


async def test_thirty_racers_who_step_in_the_countdown_share_the_win(tmp_path, wire):
    async with hosted(tmp_path, size="7x7", speed=100, countdown=3600, min_players=30) as server:
        racers = await asyncio.gather(*(wire.join(server.url) for _ in range(30)))
        for racer in racers:
            await racer.send("ready", ready=True)
        for racer in racers:
            await racer.finish(await racer.until("course"))
            await racer.round_trip()
        skip_to_the_start(server)
        for racer in racers:
            assert (await racer.until("win"))["winners"] == list(range(1, 31))
            assert [row["place"] for row in (await racer.until("results"))["standings"]] == [1] * 30


def skip_to_the_start(server):
    live = server.rooms.find("main").room.races.running
    live.plan.zero_ms = now_ms()


async def test_a_cut_link_holds_the_seat_and_a_resume_finishes_the_race(tmp_path, wire):
    async with hosted(tmp_path, **QUICK) as server:
        watcher, ann = await wire.join(server.url, "watcher"), await wire.join(server.url)
        steps = route(await ann.start_race())
        await ann.send("move", race=1, seq=1, steps=steps[:4])
        while (await ann.until("tick"))["racers"][0][3] < 4:
            pass
        ann.cut()
        await watcher.until_player(1, connected=False)
        back = await wire.join(server.url, token=ann.welcome["token"])
        assert [back.welcome[field] for field in ("id", "seq", "trail")] == [1, 4, steps[:4]]
        await back.send("move", race=1, seq=1, steps=steps)
        assert (await watcher.until("results"))["standings"][0]["moves"] == len(steps)


async def test_a_resume_wins_over_the_open_socket(tmp_path, wire):
    async with hosted(tmp_path, **QUICK) as server:
        old = await wire.join(server.url)
        new = await wire.join(server.url, token=old.welcome["token"])
        assert await old.last_error() == "replaced"
        await new.finish(await new.start_race())
        assert (await new.until("win"))["winners"] == [old.welcome["id"]]


@pytest.mark.parametrize(
    ("json", "code", "answer"),
    [
        *((False, 1000, "error"), (False, 1001, "error"), (False, 4000, "welcome")),
        *((True, 1000, "error"), (True, 1001, "welcome")),
    ],
)
async def test_only_a_goodbye_gives_up_the_seat(tmp_path, wire, json, code, answer):
    async with hosted(tmp_path) as server:
        ann = await wire.join(server.url, json=json)
        await ann.websocket.close(code)
        back = await wire.knock(server.url, token=ann.welcome["token"])
        assert (await back.read())["type"] == answer


async def test_the_host_starts_a_race_and_kicks(tmp_path, wire):
    async with hosted(tmp_path, **QUICK, host_key="sesame", min_players=9) as server:
        ann = await wire.join(server.url)
        host = await wire.join(server.url, "watcher", host_key="sesame")
        await ann.send("start")
        await ann.until("error", code="not_allowed")
        await host.send("start")
        await ann.until("phase", phase="racing")
        await host.send("kick", id=ann.welcome["id"])
        assert (host.welcome["host"], await ann.last_error()) == (True, "kicked")


async def test_a_fault_in_the_game_closes_only_its_room(tmp_path, wire, monkeypatch, caplog):
    skip_if_compiled()
    async with hosted(tmp_path, **QUICK) as server:
        ann, watcher = await wire.join(server.url), await wire.join(server.url, "watcher")
        guest = await wire.join(f"{server.url}/new", settings=QUICK)
        first = await ann.start_race()
        with monkeypatch.context() as patch:
            patch.setattr(Racer, "take", lambda *_: 1 / 0)
            await ann.finish(first)
            assert [await peer.last_error() for peer in (ann, watcher)] == ["server_error"] * 2
        assert "ZeroDivisionError" in caplog.text
        caplog.clear()
        for peer in (guest, await wire.join(server.url)):
            course = await peer.start_race()
            await peer.finish(course)
            await peer.until("results")
            assert course["walls"] != first["walls"]


async def test_everyone_is_told_of_a_shutdown(tmp_path, wire):
    async with hosted(tmp_path) as server:
        peers = [
            await wire.open(server.url),
            await wire.join(server.url),
            await wire.join(f"{server.url}/new"),
        ]
    for peer in peers:
        assert (await peer.last_error(), peer.websocket.close_code) == ("shutting_down", 1001)
