"""The client's link on real sockets, through a relay that misbehaves."""

import asyncio
import socket

import msgpack
import pytest
from websockets.asyncio.server import serve

from maze_client.net import connection
from maze_client.net.address import Address
from maze_client.net.connection import Connection
from maze_server.net.sockets import tls_context
from maze_shared.clock import now_ms
from maze_shared.errors import CommandError
from maze_shared.protocol import messages as m
from maze_shared.protocol.limits import SILENCE_MS
from tests.support.mazes import course
from tests.support.redis import reserved_port
from tests.support.relay import Relay
from tests.support.servers import eventually, hosted

HALL = {"course": course("S" + " " * 40 + "E"), "countdown": 0, "speed": 100}


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(connection, "RETRY_SECONDS", (0.02, 0.05))


def link(url, role="racer", ca_file=None, **hello):
    return Connection(Address.parse(url, ca_file), m.Hello(1, role, **hello))


async def start(racer):
    racer.send(m.Ready(True))
    await eventually(lambda: racer.state.me)


async def walk(racer, steps):
    racer.send(racer.state.step(steps, now_ms()))
    await eventually(lambda: not racer.state.race.me.pending)


async def refusal(attempt):
    with pytest.raises(CommandError) as problem:
        async with attempt:
            await attempt.lost()
    return str(problem.value)


async def test_a_cut_link_resumes_with_position_trail_and_moves(tmp_path):
    async with hosted(tmp_path, **HALL) as server, link(server.url, "watcher") as watcher:
        with Relay(server.port) as relay:
            async with link(relay.url) as ada:
                await start(ada)
                await walk(ada, "EEEWE")
                relay.refusing = True
                relay.cut()
                await eventually(lambda: not ada.online and not watcher.state.players[1].connected)
                relay.refusing = False
                await eventually(lambda: ada.online and watcher.state.players[1].connected)
                assert (ada.state.id, ada.state.me.racer.trail) == (1, b"EEEWE")
                await walk(ada, "UU")
                assert ada.state.me.confirmed.position == (3, 0)


async def test_a_silent_link_is_noticed_and_its_lost_steps_count(tmp_path, monkeypatch):
    assert connection.PING_SECONDS + connection.SILENCE_SECONDS < 15
    monkeypatch.setattr(connection, "PING_SECONDS", 0.05)
    silent = asyncio.Event()

    def go_silent_between_two_pings():
        """Only from here on is the time short, so that a slow start is not taken for silence."""
        if ada.state.round_trips and not silent.is_set():
            silent.set()
            monkeypatch.setattr(connection, "SILENCE_SECONDS", 0.5)
            relay.stall()
            ada.send(ada.state.step("EEE", now_ms()))

    async with hosted(tmp_path, **HALL) as server:
        with Relay(server.port, delay=0.01) as relay:
            async with link(relay.url) as ada:
                await start(ada)
                await walk(ada, "EE")
                ada.state.round_trips.clear()
                ada.on_change = go_silent_between_two_pings
                await eventually(lambda: ada.state.me and ada.state.me.seq == 5)
                assert (relay.links > 1, ada.state.me.confirmed.position) == (True, (5, 0))


async def test_the_server_notices_a_silent_link_too(tmp_path):
    async with hosted(tmp_path) as server:
        with Relay(server.port) as relay:
            async with link(relay.url):
                relay.stall()
                server.gateway.check(now_ms() + SILENCE_MS)
                (seat,) = server.rooms.find("main").room.seats
                assert await eventually(lambda: seat.member is None)


async def test_a_slow_link_finishes_with_the_same_results_as_a_watcher(tmp_path):
    async with hosted(tmp_path, **HALL) as server, link(server.url, "watcher") as watcher:
        with Relay(server.port, delay=0.15) as relay:
            async with link(relay.url, name="Ada") as ada:
                await start(ada)
                await walk(ada, "E" * 41)
                results = await eventually(lambda: ada.state.race.results)
                assert min(ada.state.round_trips) >= 300
                assert (results, watcher.state.race.win.text) == (
                    watcher.state.race.results,
                    "Ada wins",
                )


async def test_a_seat_that_was_not_held_becomes_a_new_one(tmp_path):
    async with hosted(tmp_path) as server, link(server.url, token="stale") as ada:
        assert ada.state.welcome.token not in (None, "stale")


async def test_a_rooms_maker_resumes_in_that_room_as_its_host(tmp_path):
    async with hosted(tmp_path) as server:
        with Relay(server.port) as relay:
            async with link(relay.url, "watcher", settings={"size": "11x11"}) as maker:
                first = maker.state.welcome
                relay.cut()
                await eventually(lambda: maker.state.welcome is not first)
                assert (maker.state.welcome.room, maker.state.welcome.host) == (first.room, True)
                assert len(server.rooms.guests) == 1


async def test_a_link_that_never_comes_back_is_given_up(tmp_path, monkeypatch):
    monkeypatch.setattr(connection, "GIVE_UP_MS", 200)
    async with hosted(tmp_path) as server:
        with Relay(server.port) as relay:
            async with link(relay.url) as ada:
                relay.refusing = True
                relay.cut()
                with pytest.raises(CommandError, match="did not come back"):
                    await ada.lost()


async def test_those_who_are_refused_do_not_retry(tmp_path):
    async with hosted(tmp_path, max_players=1, password="sesame") as server:
        with Relay(server.port) as relay:
            async with link(server.url, password="sesame"):
                assert "full" in await refusal(link(relay.url, password="sesame"))
                assert "--password" in await refusal(link(relay.url))
            assert relay.links == 2


async def test_leaving_gives_up_the_seat_unless_it_is_to_be_kept(tmp_path):
    async with hosted(tmp_path) as server, link(server.url, "watcher") as watcher:
        async with link(server.url, name="Ada"), link(server.url, name="Bob") as bob:
            bob.keep_seat = True
        seen = watcher.state.players
        assert await eventually(
            lambda: [(p.name, p.connected) for p in seen.values()] == [("Bob", False)]
        )


async def test_proxy_variables_do_not_capture_a_local_server(tmp_path, monkeypatch):
    async with hosted(tmp_path) as server:
        with Relay(server.port) as proxy:
            for name in ("http_proxy", "HTTPS_PROXY", "ws_proxy"):
                monkeypatch.setenv(name, proxy.url.replace("ws", "http"))
            async with link(server.url) as ada:
                assert (ada.online, proxy.links) == (True, 0)


async def test_a_certificate_is_verified_and_can_be_given(tmp_path, certificate):
    pem, ca_file = certificate
    async with hosted(tmp_path, tls=tls_context(pem, pem)) as server:
        assert "--ca-file" in await refusal(link(server.url))
        assert "wss://" in await refusal(link(server.url.replace("wss", "ws")))
        async with link(server.url, ca_file=ca_file) as ada:
            assert ada.state.id == 1


async def test_no_server_and_no_host_each_name_their_cause(monkeypatch):
    with reserved_port() as port:
        assert "no server answers" in await refusal(link(f"127.0.0.1:{port}"))

    def unknown(*arguments, **options):
        raise socket.gaierror

    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    assert "cannot find the host" in await refusal(link("nowhere.invalid"))


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        ("text", "text frames"),
        (b"\xc1", "msgpack"),
        (msgpack.packb({"type": "welcome", "protocol": "\x1b[2J"}), "protocol"),
        (b"\0" * (17 * 2**20), "too large"),
        (msgpack.packb({"type": "error", "code": "new", "message": "\x1b[2JNo."}), "[2JNo."),
    ],
    ids=["text", "garbage", "wrong field", "huge", "unknown error"],
)
async def test_a_broken_server_ends_the_link_with_one_clean_line(frame, cause):
    async def answer(ws):
        await ws.recv()
        await asyncio.gather(ws.send(frame), return_exceptions=True)

    async with serve(answer, "127.0.0.1", 0) as server:
        line = await refusal(link(f"127.0.0.1:{server.sockets[0].getsockname()[1]}"))
    assert cause in line
    assert line.isprintable()
