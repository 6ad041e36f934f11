import asyncio
import json
import re
from urllib.parse import quote

import pytest

from maze_server.net.throttle import Throttle
from maze_shared.store.store import Store
from tests.support.commands import run
from tests.support.servers import PATIENCE, eventually, hosted
from tests.support.wire import http

pytestmark = pytest.mark.usefixtures("patient_with_the_disk")


async def get(server, path, **headers):
    return json.loads((await http(server.port, path, headers=headers)).body)


async def test_only_the_main_room_and_listed_ones_are_shown(tmp_path, wire):
    file = tmp_path / "secret-name.txt"
    file.write_text("#####\n#S E#\n#####")
    async with hosted(tmp_path, maze=file, seed=123456) as server:
        await wire.join(f"{server.url}/new")
        host = await wire.join(f"{server.url}/new", settings={"fog": 2, "listed": True})
        main, listed = rooms = await get(server, "/api/rooms")
        assert (main["code"], main["racers"], main["settings"]["maze"]) == ("main", 0, "file")
        assert listed["url"] == f"http://127.0.0.1:{server.port}/room/{host.welcome['room']}"
        assert (listed["racers"], listed["phase"], listed["settings"]["fog"]) == (1, "lobby", 2)
        assert not re.search("secret|123456", str(rooms))
        listing = await asyncio.to_thread(run, "maze-client", "--host", server.url, "--rooms")
        assert re.search(rf"{host.welcome['room']} +1 +lobby +39×21 maze, fog", listing.stdout)


async def test_the_password_is_needed_and_a_wrong_one_is_throttled(tmp_path, monkeypatch):
    verdicts, queue = [], Throttle.queue
    monkeypatch.setattr(
        Throttle,
        "queue",
        lambda self, who, attempt: queue(self, who, lambda: verdicts.append(attempt())),
    )
    async with hosted(tmp_path, password="sé same") as server:
        for password, status in [(None, 401), ("wrong", 401), ("sé same", 200)]:
            headers = {"Authorization": f"Bearer {quote(password)}"} if password else {}
            assert (await http(server.port, "/api/rooms", headers=headers)).status == status
        assert (await http(server.port, "/api/replays/nothing")).status == 404
    assert verdicts == ["bad_password", None]


async def test_the_servers_maze_file_is_left_and_restored_without_being_read_again(tmp_path, wire):
    file = tmp_path / "secret-name.txt"
    file.write_text("#######\n#S E# #\n#######")
    async with hosted(tmp_path, maze=file, host_key="key", countdown=0) as server:
        file.unlink()
        host = await wire.join(server.url, host_key="key")
        await host.send("configure", settings={"goal": "5,1"})
        assert "the server's maze has no route" in (await host.until("error"))["message"]
        for change, width in [({"size": "9x9"}, 9), ({"maze": None}, 7)]:
            await host.send("configure", settings=change)
            assert (await host.start_race())["width"] == width
            await host.send("stop")
            await host.until("phase", phase="lobby")


QUICK = {"size": "7x7", "speed": 1000, "countdown": 0}


async def race(*peers):
    courses = await asyncio.gather(*(peer.start_race() for peer in peers))
    for peer, course in zip(peers, courses, strict=True):
        await peer.finish(course)
        await peer.until_player(peer.welcome["id"], place=peers.index(peer) + 1)
    return [await peer.until("results") for peer in peers][0]  # noqa: RUF015


async def test_a_rated_race_reaches_the_results_the_pages_and_the_next_visit(
    tmp_path, wire, database
):
    async with hosted(tmp_path, data=database, min_players=2, **QUICK) as server:
        results = await race(
            *[await wire.join(server.url, name="Sam", secret=c * 22) for c in "ab"]
        )
        assert [(row["rating"], row["rating_change"]) for row in results["standings"]] == [
            (1658, 158),
            (1342, -158),
        ]
        first, _ = (await get(server, "/api/leaderboard"))["people"]
        page = await get(server, f"/api/players/{first['player']}")
        assert (page["rating"], page["recent"][0]["replay"]) == (1658, results["replay"])
        assert (await http(server.port, "/api/players/nobody")).status == 404
        back = await wire.join(
            f"{server.url}/new", secret="a" * 22, settings={"ghost": results["replay"]}
        )
        await back.until_player(1, rating=1658, player=first["player"], provisional=True)
        assert {"ghost": True, "speed": 1000}.items() <= back.all("lobby")[0]["settings"].items()
        listing = await asyncio.to_thread(
            run, "maze-lab", "leaderboard", "--host", server.url, "--json"
        )
        assert json.loads(listing.stdout)["people"][0] == first


async def test_a_ghost_is_only_a_stored_replay_within_the_limits_that_clashes_with_nothing(
    tmp_path, wire
):
    async with hosted(tmp_path, **QUICK | {"size": "203x3"}) as server:
        id = (await race(await wire.join(server.url)))["replay"]
        for settings, cause in [
            ({"ghost": id}, "at most 201x201"),
            ({"ghost": id, "fog": 0}, "do not go together"),
            ({"ghost": "nothing"}, "no replay"),
            ({"ghost": "../file"}, "not a file"),
            ({"daily": True, "speed": 5}, "do not go together"),
        ]:
            assert (
                cause
                in (
                    await (await wire.knock(f"{server.url}/new", settings=settings)).until("error")
                )["message"]
            )


async def test_quitting_the_daily_after_a_step_uses_up_the_attempt(tmp_path, wire):
    async with hosted(tmp_path) as server:
        settings = {"daily": True, "countdown": 0}
        ann = await wire.join(f"{server.url}/new", name="Ann", secret="a" * 22, settings=settings)
        await ann.start_race()
        await ann.send("move", race=1, seq=1, steps="U")
        await ann.until("refused")
        await ann.websocket.close()
        async with asyncio.timeout(PATIENCE):
            while not (table := (await get(server, "/api/daily"))["table"]):
                await asyncio.sleep(0.02)
    assert [(row["name"], "time_ms" in row) for row in table] == [("Ann", False)]


async def test_a_second_person_on_a_phone_spends_no_daily_try_of_its_player(tmp_path, wire):
    async with hosted(tmp_path) as server:
        phone = {"secret": "a" * 22, "settings": {"daily": True}}
        await wire.join(server.url, name="Ann", secret=phone["secret"])
        kit = await wire.join(f"{server.url}/new", name="Kit", **phone)
        ann = await wire.join(f"{server.url}/new", name="ann", **phone)
    assert ("twin" in kit.welcome, "twin" in ann.welcome) == (True, False)


async def test_races_go_on_while_postgres_is_down_and_are_saved_when_it_returns(
    tmp_path, wire, postgres, caplog
):
    async with hosted(tmp_path, data=postgres.new_database(), **QUICK) as server:
        ann = await wire.join(server.url)
        postgres.stop()
        try:
            assert "replay" not in await race(ann)
            assert (await http(server.port, "/api/leaderboard")).status == 503
        finally:
            postgres.start()
        await eventually(lambda: "saved again" in caplog.text)
    assert [len(page) for page in Store(server.config.data).races()] == [1]
    assert "sesame" not in caplog.text
