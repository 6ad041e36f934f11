"""Plain HTTP on the game's port."""

import pytest

from maze_server.hosting.recorder import Recorder
from maze_server.net import connection
from tests.support.servers import eventually, hosted
from tests.support.wire import http, metric, route


@pytest.mark.parametrize(
    ("method", "path", "status", "words"),
    [
        ("GET", "/healthz", 200, "ok"),
        ("GET", "/healthz?from=monitor", 200, "ok"),
        ("GET", "/", 200, "maze-client --host ws://127.0.0.1:"),
        ("GET", "/room/AAAAAA", 200, "maze-client --host"),
        ("GET", "/new", 200, "maze-client --host"),
        ("GET", "/favicon.ico", 404, "nothing"),
        ("GET", "/replays/unknown", 404, "no replay"),
        ("GET", "/replays/../races.sqlite3", 404, "nothing"),
        ("DELETE", "/", 405, "GET"),
    ],
)
async def test_each_path_gets_a_short_answer(tmp_path, method, path, status, words):
    async with hosted(tmp_path) as server:
        answer = await http(server.port, path, method)
        assert (answer.status, int(answer.headers["content-length"])) == (status, len(answer.body))
        assert words in answer.body.decode()
        assert not server.rooms.guests


async def test_head_has_no_body(tmp_path):
    async with hosted(tmp_path) as server:
        answer = await http(server.port, "/healthz", "HEAD")
        assert (answer.status, answer.headers["content-length"], answer.body) == (200, "3", b"")


async def test_a_strange_host_header_is_not_offered_as_a_command(tmp_path):
    async with hosted(tmp_path) as server:
        assert b"echo" not in (await http(server.port, "/", headers={"Host": "a; echo"})).body


async def test_a_large_replay_is_not_cut_off_at_the_output_limit(tmp_path, monkeypatch):
    file = bytes(range(256)) * 2**16

    async def replay(self, id):
        return file

    monkeypatch.setattr(Recorder, "replay", replay)
    async with hosted(tmp_path) as server:
        assert (await http(server.port, "/replays/large")).body == file
        await eventually(lambda: not server.gateway.pool.downloads)
        monkeypatch.setattr(connection, "_MAX_DOWNLOADS", 0)
        assert (await http(server.port, "/replays/large")).status == 503


async def test_metrics_count_what_happened_and_name_nobody(tmp_path, wire):
    async with hosted(tmp_path) as server:
        settings = {"size": "7x7", "speed": 1000, "countdown": 0}
        peer = await wire.join(f"{server.url}/new", name="Zebedee", settings=settings)
        steps = "U" + route(await peer.start_race())
        await peer.send("move", race=1, seq=1, steps=steps)
        await peer.until("results")
        await (await wire.knock(server.url, token="wrong")).until_closed()
        wanted = {
            "maze_rooms": 2,
            "maze_races_total": 1,
            "maze_steps_total": len(steps),
            'maze_refusals_total{reason="no_trail"}': 1,
            'maze_drops_total{reason="bad_token"}': 1,
        }
        assert {name: await metric(server.port, name) for name in wanted} == wanted
        for name in ("maze_connections", "maze_tick_delay_seconds_count"):
            assert await metric(server.port, name) > 0
        text = (await http(server.port, "/metrics")).body.decode()
        assert "Zebedee" not in text
        assert peer.welcome["room"] not in text
