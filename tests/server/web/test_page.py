"""The page's files, the JSON subprotocol, and what else a browser is served."""

import base64
import gzip
import json
import re

import pytest

from maze_server.web import replays
from tests.support.servers import hosted
from tests.support.wire import http, route

BROWSER = {"Accept": "text/html,*/*", "Accept-Encoding": "gzip, deflate"}
QUICK = {"size": "7x7", "speed": 1000, "countdown": 0}
pytestmark = pytest.mark.usefixtures("patient_with_the_disk")


async def test_the_page_is_under_120_kb_and_a_browser_may_keep_its_files_for_good(tmp_path):
    async with hosted(tmp_path) as server:
        page = await http(server.port, "/", headers=BROWSER)
        again = await http(
            server.port, "/", headers=BROWSER | {"If-None-Match": page.headers["etag"]}
        )
        links = set(
            re.findall(
                r'(?:href|src)="(?!data:|\./lab)([^"]+)"', gzip.decompress(page.body).decode()
            )
        )
        assert len({re.match(r"\./static/\w{12}/", link)[0] for link in links}) == 1
        files = [await http(server.port, link[1:], headers=BROWSER) for link in links]
        other_version = await http(server.port, "/static/earlier/main.js")
    assert {(file.status, "immutable" in file.headers["cache-control"]) for file in files} == {
        (200, True)
    }
    assert (page.headers["cache-control"], again.status, again.body) == ("no-cache", 304, b"")
    assert (other_version.status, other_version.headers["cache-control"]) == (200, "no-store")
    assert "default-src 'none'" in page.headers["content-security-policy"]
    assert sum(len(file.body) for file in (page, *files)) < 120_000


async def test_only_a_browser_gets_the_page_and_it_says_nothing_of_the_room(tmp_path, wire):
    async with hosted(tmp_path) as server:
        code = (await wire.join(f"{server.url}/new")).welcome["room"]
        paths = f"/room/{code}", "/room/AAAAAA", "/replay/nothing"
        (body,) = {
            (await http(server.port, p, headers={"Accept": "text/html"})).body for p in paths
        }
        static = re.search(r'src="\.\.(/static/\w+)/main.js"', body.decode())[1]
        for path in ("/replay/nothing", f"{static}/__init__.py", f"{static}/../maze_client/cli.py"):
            assert (await http(server.port, path)).status == 404


@pytest.mark.parametrize("large", [False, True])
async def test_json_and_msgpack_race_in_one_room(tmp_path, wire, monkeypatch, large):
    monkeypatch.setattr(replays, "_MOST_BYTES_FOR_A_THREAD", 0 if large else 10**6)
    seed = 2**63 - 1
    async with hosted(tmp_path) as server:
        browser = await wire.join(
            f"{server.url}/new", json=True, settings=QUICK | {"seed": str(seed)}
        )
        terminal = await wire.join(f"{server.url}/room/{browser.welcome['room']}", "watcher")
        walls = (await browser.start_race())["walls"]
        course = await terminal.until("course", walls=base64.b64decode(walls))
        await browser.send("move", race=1.0, seq=1, steps=route(course))
        results = await browser.until("results", seed=str(seed))
        await terminal.until("results", seed=seed, standings=results["standings"])
        fields = json.loads((await http(server.port, f"/api/replays/{results['replay']}")).body)
    assert (fields["seed"], fields["walls"]) == (str(seed), walls)
    assert browser.all("tick")[-1] == terminal.all("tick")[-1]


@pytest.mark.parametrize("data", [b"{}", "", "[]", "[" * 4000, '{"type":"hello","name":"\\ud83d"}'])
async def test_bad_json_is_a_bad_message(tmp_path, wire, data):
    async with hosted(tmp_path) as server:
        peer = await wire.open(server.url, subprotocols=["other", "maze.json"])
        await peer.websocket.send(data)
        assert await peer.last_error() == "bad_message"


@pytest.mark.parametrize("json", [False, True])
async def test_a_ping_is_answered_with_its_number(tmp_path, wire, json):
    async with hosted(tmp_path) as server:
        peer = await wire.join(server.url, "watcher", json=json)
        await peer.send("ping", t=12.5)
        assert await peer.until("pong") == {"type": "pong", "t": 12.5}


async def test_a_client_on_the_servers_own_machine_is_given_a_link_that_others_can_use(
    tmp_path, wire
):
    async with hosted(tmp_path, public_url="wss://maze.example/one") as server:
        welcome = (await wire.join(f"{server.url}/new")).welcome
    assert welcome["link"] == f"https://maze.example/one/room/{welcome['room']}"


async def test_a_qr_code_is_made_only_of_a_short_link(tmp_path):
    async with hosted(tmp_path) as server:
        rows = json.loads(
            (await http(server.port, "/api/qr", headers={"Maze-Link": "http://a/"})).body
        )
        assert (len(rows), rows[2][:10]) == (25, "0011111110")
        for link in ("words", "http://" + "a" * 999):
            assert (await http(server.port, "/api/qr", headers={"Maze-Link": link})).status == 400
