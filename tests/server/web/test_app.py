"""Plain HTTP on the game's port."""

import asyncio

import pytest

from maze_server.web.replays import Replays
from maze_shared.store.leaderboards import Leaderboards
from maze_shared.store.store import Store
from tests.support.servers import eventually, hosted
from tests.support.wire import exchange, http, metric, route


@pytest.mark.parametrize(
    ("method", "path", "status", "words"),
    [
        ("GET", "/healthz", 200, "ok"),
        ("GET", "/healthz?from=monitor", 200, "ok"),
        ("GET", "/", 200, "maze-client --host ws://127.0.0.1:"),
        ("GET", "/room/AAAAAA", 200, "maze-client --host"),
        ("GET", "/room/AAAAAA/", 200, "maze-client --host"),
        ("GET", "/).", 200, "maze-client --host"),
        ("GET", "/new", 200, "maze-client --host"),
        ("GET", "/favicon.ico", 404, "nothing"),
        ("GET", "/replays/unknown", 404, "no replay"),
        ("GET", "/replays/../races.sqlite3", 404, "nothing"),
        ("DELETE", "/", 405, "That method"),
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


async def test_large_downloads_share_one_copy_and_are_limited(tmp_path, monkeypatch):
    file, reads = bytes(range(256)) * 2**16, []

    async def unchecked(self, file, as_json):
        await eventually(lambda: len(server.gateway.http.connections) == 12)
        await http(server.port, "/healthz")
        return file

    monkeypatch.setattr(Store, "replay", lambda self, id: reads.append(id) or file)
    monkeypatch.setattr(Replays, "_checked", unchecked)
    async with hosted(tmp_path) as server:
        links = [await asyncio.open_connection("127.0.0.1", server.port) for _ in range(12)]
        for _, writer in links:
            writer.write(b"GET /replays/large HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n")
        statuses = [int((await reader.readline()).split()[1]) for reader, _ in links]
        unsent = [
            each.transport.get_write_buffer_size() for each in server.gateway.http.connections
        ]
        assert (sorted(statuses), reads) == ([200] * 8 + [503] * 4, ["large"])
        assert max(unsent) < 200_000
        assert (await links[statuses.index(200)][0].read()).endswith(file)
        for _, writer in links:
            writer.close()


async def test_one_connection_serves_many_requests_each_with_a_date(tmp_path):
    request = b"GET /healthz HTTP/1.1\r\nHost: a\r\n"
    async with hosted(tmp_path) as server:
        answer = await exchange(
            server.port, request + b"\r\n" + request + b"Connection: close\r\n\r\n"
        )
    assert (answer.count(b"200 OK"), answer.count(b"date: ")) == (2, 2)


async def test_a_fault_in_a_route_is_a_500_and_is_logged(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(Leaderboards, "leaderboard", lambda self, own: 1 / 0)
    async with hosted(tmp_path) as server:
        assert (await http(server.port, "/api/leaderboard")).status == 500
        assert await eventually(lambda: "ZeroDivisionError" in caplog.text)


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
