import asyncio
import json
import re
from urllib.parse import quote

from maze_server.net.throttle import Throttle
from tests.support.commands import run
from tests.support.servers import hosted
from tests.support.wire import http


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
        assert re.search(rf"{host.welcome['room']} +1 +lobby +39×21 prim, fog 2", listing.stdout)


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
