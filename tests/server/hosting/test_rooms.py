"""Rooms that guests make."""

import asyncio
import gc
import weakref

import pytest

from maze_server.hosting import ids
from maze_server.hosting.workers import Workers
from maze_server.room import room
from tests.support.servers import eventually, hosted
from tests.support.wire import route


async def test_a_guest_makes_a_room_and_friends_join_it_by_its_code(tmp_path, wire):
    async with hosted(tmp_path, fog=3, min_players=5) as server:
        outsider = await wire.join(server.url, name="Outsider")
        settings = {"size": "11x7", "speed": 500, "countdown": 0, "grace": 0}
        maker = await wire.join(f"{server.url}/new", settings=settings)
        code = maker.welcome["room"]
        friend = await wire.join(f"{server.url}/room/{code[:3].lower()}-{code[3:]}")
        assert (friend.welcome["room"], "host_key" in friend.welcome) == (code, False)
        await maker.send("start")
        course = await friend.until("course", width=11, height=7, speed=500, fog=0)
        await friend.finish(course)
        await maker.until("results")
        await outsider.round_trip()
        assert not outsider.all("course")
        assert "Outsider" not in str(maker.heard)


async def test_keys_and_tokens_work_only_in_their_own_room(tmp_path, wire):
    async with hosted(tmp_path, host_key="main-key") as server:
        made = (await wire.join(f"{server.url}/new")).welcome
        url = f"{server.url}/room/{made['room']}"
        for where, fields, code in [
            (url, {"host_key": "main-key"}, "bad_host_key"),
            (server.url, {"host_key": made["host_key"]}, "bad_host_key"),
            (server.url, {"token": made["token"]}, "bad_token"),
        ]:
            assert await (await wire.knock(where, **fields)).last_error() == code
        assert (await wire.join(url, "watcher", host_key=made["host_key"])).welcome["host"]


async def test_settings_are_bounded_and_name_no_file_or_command(tmp_path, wire):
    file = tmp_path / "maze.txt"
    file.write_text("#####\n#S E#\n#####\n")
    async with hosted(tmp_path) as server:
        for settings in [
            "11x11",
            [],
            {"size": "203x11"},
            {"size": 11},
            {"speed": 0},
            {"speed": True},
            {"fog": 17},
            {"seed": 2**64 - 1},
            {"loops": float("nan")},
            {"time_limit": float("inf")},
            {"countdown": 61},
            {"maze": str(file)},
            {"bots": "mms:./mouse"},
            {"bots": ",".join(["dfs"] * 9)},
            {"data": str(tmp_path)},
            {b"size": "11x11"},
            {"start": "1,1", "goal": "1,1"},
            {"size": "61x61", "start": "99,99"},
        ]:
            peer = await wire.knock(f"{server.url}/new", settings=settings)
            assert (await peer.last_error(), len(peer.heard)) == ("bad_settings", 1), settings
            assert str(tmp_path) not in str(peer.heard)
        assert not server.rooms.guests


@pytest.mark.parametrize(
    "settings",
    [{"maze": "classic"}, {"size": "201x201", "seed": 0, "bots": ",".join(["astar"] * 8)}],
)
async def test_a_built_in_maze_and_the_largest_room_are_allowed(tmp_path, wire, settings):
    async with hosted(tmp_path) as server:
        maker = await wire.join(f"{server.url}/new", settings=settings | {"countdown": 0})
        assert route(await maker.start_race())


@pytest.mark.parametrize("max_rooms", [0, 2])
async def test_no_more_rooms_are_made_than_allowed(tmp_path, wire, max_rooms):
    async with hosted(tmp_path, max_rooms=max_rooms) as server:
        peers = await asyncio.gather(*(wire.knock(f"{server.url}/new") for _ in range(5)))
        answers = [(await peer.read()).get("code", "made") for peer in peers]
        assert sorted(answers) == ["full"] * (5 - max_rooms) + ["made"] * max_rooms


async def test_a_guest_is_told_if_its_maze_cannot_be_made(tmp_path, wire, monkeypatch, caplog):
    async def fail(self, factory, asker):
        raise OSError("no more processes")

    monkeypatch.setattr(Workers, "make", fail)
    async with hosted(tmp_path) as server:
        assert await (await wire.knock(f"{server.url}/new")).last_error() == "server_error"
    assert "no more processes" in caplog.text
    caplog.clear()


async def test_an_empty_room_goes_away_and_leaves_no_memory(tmp_path, wire, monkeypatch):
    monkeypatch.setattr(room, "KEPT_MS", 0)
    async with hosted(tmp_path) as server:
        settings = {"size": "7x7", "speed": 1000, "countdown": 0, "grace": 0, "bots": "dfs"}
        maker = await wire.knock(f"{server.url}/new", settings=settings)
        code = (await maker.read())["room"]
        await maker.finish(await maker.start_race())
        await maker.until("results")
        left = [
            weakref.ref(server.rooms.find(code).saves),
            weakref.ref(server.rooms.find(code).room.settings),
        ]
        maker.cut()
        await eventually(lambda: not server.rooms.guests)
        assert await (await wire.knock(f"{server.url}/room/{code}")).last_error() == "no_such_room"
        gc.collect()
        assert [reference() for reference in left] == [None, None]


def test_codes_have_no_look_alikes_and_do_not_repeat():
    made = [ids.new_room_code("") for _ in range(200)]
    assert not set("".join(made)) & set("0OQ1IL2Z5S6G8BUV")
    assert len(set(made)) > 195


async def test_the_room_that_has_been_empty_longest_gives_way(tmp_path, wire):
    async with hosted(tmp_path, max_rooms=3) as server:
        makers = [await wire.join(f"{server.url}/new") for _ in range(3)]
        codes = [maker.welcome["room"] for maker in makers]
        for index in (2, 0):
            await makers[index].websocket.close()
            left = server.rooms.find(codes[index]).room
            await eventually(lambda left=left: left.empty_since_ms is not None)
            await asyncio.sleep(0.002)  # so that the two times differ
        newest = (await wire.join(f"{server.url}/new")).welcome["room"]
        assert set(server.rooms.guests) == {*codes[:2], newest}


async def test_one_address_holds_three_quarters_of_the_rooms(tmp_path, wire):
    async def ask_from(address):
        peer = await wire.open(f"{server.url}/new", additional_headers={"X-Forwarded-For": address})
        await peer.hello()
        return (await peer.read()).get("code", "made")

    async with hosted(tmp_path, max_rooms=4, behind_proxy=True) as server:
        answers = [await ask_from(f"192.0.2.{n}") for n in (1, 1, 1, 1, 2, 3)]
    assert answers == ["made", "made", "made", "full", "made", "full"]
