"""Several real servers on a real Redis."""

import asyncio
import signal
from contextlib import ExitStack

import pytest

from maze_server.hosting import cluster
from maze_server.hosting.cluster import Cluster
from maze_shared.errors import BadInput
from tests.support.commands import run
from tests.support.redis import NO_LAPSES, redis_server, reserved_port
from tests.support.relay import Relay
from tests.support.servers import ON_LOOPBACK, PATIENCE, UNHURRIED, eventually, server_process
from tests.support.wire import http

HANDSHAKE = {"Upgrade": "websocket", "Connection": "Upgrade"}
QUICK = {"size": "7x7", "speed": 1000, "countdown": 0}


@pytest.fixture
def redis(tmp_path):
    with redis_server(tmp_path) as server:
        yield server


@pytest.fixture
def start(tmp_path, redis):
    """Start a server in the cluster, with a store of its own."""
    with ExitStack() as stack:

        def start(port=None):
            port = port or stack.enter_context(reserved_port())
            url = f"ws://127.0.0.1:{port}"
            options = ("--port", port, "--data", tmp_path / str(port))
            server = stack.enter_context(
                server_process(
                    *options,
                    "--cluster",
                    redis.url,
                    "--public-url",
                    url,
                    limits=UNHURRIED | NO_LAPSES,
                )
            )
            stack.callback(server.process.kill)  # a goodbye would wait for the test's peers
            server.id = {url: id for id, url in directory(redis).items()}[url]
            return server

        yield start


@pytest.fixture
async def pair(start):
    """Two servers that know of each other."""
    one, other = await asyncio.gather(asyncio.to_thread(start), asyncio.to_thread(start))
    await asyncio.gather(leads(one, other), leads(other, one))
    return one, other


def directory(redis):
    with redis.client() as client:
        return client.hgetall("maze:servers")


async def redirect(server, path):
    """Where a handshake for this path is sent, or None if the server keeps it."""
    answer = await http(server.port, path, headers=HANDSHAKE)
    return answer.headers["location"] if answer.status == 307 else None


async def until_sent(server, path, location):
    async with asyncio.timeout(PATIENCE):
        while await redirect(server, path) != location:
            await asyncio.sleep(0.05)


async def leads(server, owner):
    await until_sent(server, f"/room/{owner.id}AAAAAA", f"{owner.url}/room/{owner.id}AAAAAA")


async def room_on(server, wire):
    maker = await wire.join(f"{server.url}/new?placed=1", settings=QUICK)
    assert maker.welcome["room"].startswith(server.id)
    return maker, maker.welcome["room"]


async def test_any_address_works_for_any_room_or_replay_and_new_rooms_spread(wire, pair):
    one, other = pair
    maker, code = await room_on(one, wire)
    course = await maker.start_race()
    maker.cut()
    back = await wire.join(f"{other.url}/room/{code.lower()}", token=maker.welcome["token"])
    await back.finish(course)
    path = f"/replays/{(await back.until('results'))['replay']}"
    assert (await http(other.port, path)).headers[
        "location"
    ] == f"http://127.0.0.1:{one.port}{path}"
    assert (await http(one.port, path)).body.startswith(b"MAZEREPLAY")
    stranger = await wire.knock(f"{other.url}/room/{one.id}AAAAAA")
    assert await stranger.last_error() == "no_such_room"

    codes = [(await wire.join(f"{one.url}/new")).welcome["room"] for _ in range(12)]
    assert {code[:2] for code in codes} == {one.id, other.id}


async def test_play_goes_on_without_redis_and_the_directory_heals(wire, redis, pair):
    one, other = pair
    before = directory(redis)
    redis.stop()
    await eventually(lambda: all("not answering" in server.log for server in pair))
    code = (await wire.join(f"{one.url}/new", "watcher", settings=QUICK)).welcome["room"]
    friend = await wire.join(f"{other.url}/room/{code}")
    await friend.finish(await friend.start_race())
    await friend.until("results")
    redis.start()
    await eventually(lambda: all("Redis is back" in server.log for server in pair))
    assert directory(redis) == before
    await leads(other, one)
    assert "Traceback" not in one.log + other.log


async def test_a_dead_servers_code_gets_an_error_and_a_restart_has_its_id(wire, redis, start, pair):
    one, other = pair
    _, code = await room_on(other, wire)
    other.process.kill()
    other.process.wait()
    with redis.client() as client:
        assert client.pexpire(f"maze:alive:{other.id}", 1, xx=True)  # it would lapse, but later
    await until_sent(one, f"/room/{code}", None)
    member = await wire.knock(f"{one.url}/room/{code}")
    assert await member.last_error() == "no_such_room"
    assert "not running" in member.heard[-1]["message"]
    for _ in range(2):
        assert (await wire.join(f"{one.url}/new")).welcome["room"].startswith(one.id)
    assert start(other.port).id == other.id


async def test_a_paused_servers_clients_are_still_sent_to_it(wire, redis, pair):
    one, other = pair
    maker, code = await room_on(other, wire)
    other.process.send_signal(signal.SIGSTOP)
    with redis.client() as client:
        client.delete(f"maze:alive:{other.id}")
    await asyncio.sleep((cluster._MISSES_UNTIL_DEAD + 1) * cluster._BEAT_SECONDS)
    assert await redirect(one, f"/room/{code}") == f"{other.url}/room/{code}"
    other.process.send_signal(signal.SIGCONT)
    back = await wire.join(f"{one.url}/room/{code}", token=maker.welcome["token"])
    assert back.welcome["id"] == maker.welcome["id"]


async def test_after_a_failover_the_server_finds_the_new_primary(
    tmp_path, redis, monkeypatch, caplog
):
    monkeypatch.setattr(cluster, "_BEAT_SECONDS", 0.01)
    monkeypatch.setattr(cluster, "_TIMEOUT_SECONDS", PATIENCE)
    (tmp_path / "second").mkdir()
    with redis_server(tmp_path / "second") as second, Relay(redis.port) as name:
        member = Cluster(name.url.replace("ws", "redis"), "ws://127.0.0.1/1", lambda: 0)
        await member.join()
        heartbeat = asyncio.create_task(member.keep_heartbeat())
        name.target = second.port
        with redis.client() as client:
            client.replicaof("127.0.0.1", second.port)
        assert await eventually(lambda: directory(second)) == {member.id: "ws://127.0.0.1/1"}
        heartbeat.cancel()
        await member.leave()


async def test_a_draining_server_sends_new_rooms_elsewhere_and_ends_its_race(wire, redis, pair):
    one, other = pair
    maker, code = await room_on(one, wire)
    course = await maker.start_race()
    one.process.send_signal(signal.SIGUSR1)
    await eventually(lambda: "draining" in one.log)
    for server in (one, other, other, other):
        assert (await wire.join(f"{server.url}/new")).welcome["room"].startswith(other.id)
    watcher = await wire.join(f"{other.url}/room/{code}", "watcher")
    await maker.finish(course)
    await watcher.until("results")
    assert await asyncio.to_thread(one.process.wait, PATIENCE) == 0
    assert directory(redis) == {other.id: other.url}


@pytest.fixture
def member(redis, monkeypatch):
    """Make a server's part in the cluster alone, with no waiting and no lapses."""
    monkeypatch.setattr(cluster, "_BEAT_SECONDS", 0.01)
    monkeypatch.setattr(cluster, "_TIMEOUT_SECONDS", PATIENCE)
    monkeypatch.setattr(cluster, "_ALIVE_MS", PATIENCE * 1000)
    return lambda number: Cluster(redis.url, f"ws://127.0.0.1/{number}", lambda: 0)


async def test_a_draining_server_finds_one_that_has_only_just_started(redis, member):
    draining, new = Cluster(redis.url, "ws://127.0.0.1/1", lambda: None), member(2)
    await draining.join()
    await new.join()
    heartbeat = asyncio.create_task(draining.keep_heartbeat())
    assert await draining.place() == "ws://127.0.0.1/2"
    heartbeat.cancel()
    await asyncio.gather(draining.leave(), new.leave())


async def test_a_server_takes_rooms_from_the_moment_that_it_looks_alive(redis, member, monkeypatch):
    joining, busy = member(1), Cluster(redis.url, "ws://127.0.0.1/2", lambda: 9)
    monkeypatch.setattr(joining, "_beat", lambda: asyncio.sleep(0))
    await joining.join()
    await busy.join()
    assert await busy.place() == "ws://127.0.0.1/1"
    await asyncio.gather(joining.leave(), busy.leave())


async def test_servers_that_all_want_one_id_get_one_each(redis, member, monkeypatch):
    monkeypatch.setattr(cluster, "_ids_for", lambda url: iter(["AA", "AC", "AD", "AE"]))
    members = [member(number) for number in range(4)]
    await asyncio.gather(*(one.join() for one in members))
    assert [directory(redis)[one.id][-1] for one in members] == ["0", "1", "2", "3"]
    await asyncio.gather(*(one.leave() for one in members))


async def test_two_running_servers_cannot_have_one_url(redis, member, monkeypatch):
    first, second = member(1), member(1)
    await first.join()
    monkeypatch.setattr(cluster, "_ALIVE_MS", 10)
    with pytest.raises(BadInput, match="already has --public-url"):
        await second.join()
    assert list(directory(redis)) == [first.id]
    await first.leave()


def test_a_server_that_cannot_reach_redis_says_so_without_its_password():
    with reserved_port() as port:
        url = f"redis://:hidden@127.0.0.1:{port}"
        done = run("maze-server", *ON_LOOPBACK, "--cluster", url, "--public-url", "ws://127.0.0.1")
    (line,) = done.stderr.splitlines()
    assert (done.returncode, "cannot use Redis" in line, "hidden" in line) == (1, True, False)
