"""The limits on a connection: a bad client is cut off, and nobody else is."""

import asyncio
import logging
import ssl
from contextlib import suppress
from types import SimpleNamespace

import msgpack
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.frames import Frame, Opcode

from maze_server.net import connection, gateway, inbox, slots
from maze_server.net import http as http_module
from maze_server.net.framing import frame
from maze_server.net.sockets import tls_context
from maze_shared.clock import now_ms
from maze_shared.protocol import messages as m
from tests.support.servers import eventually, hosted
from tests.support.wire import Peer, exchange, http, metric

MARK = "raw-input"
READY = msgpack.packb({"type": "ready", "ready": True})


def move(**fields):
    return msgpack.packb({"type": "move", "race": 1, "seq": 1, "steps": "E", "x": MARK} | fields)


BAD_MESSAGES = {
    "text": MARK,
    "empty": b"",
    "not msgpack": b"\xc1" + MARK.encode(),
    "cut": move()[:-2],
    "two in one": READY * 2,
    "nested": b"\x91" * 4000 + b"\x01",
    "a length that lies": b"\xdd\xff\xff\xff\xff",
    "not a map": msgpack.packb([MARK]),
    "number keys": msgpack.packb({1: MARK}),
    "bad UTF-8": b"\x81\xa4type\xa2\xff\xfe",
    "no type": msgpack.packb({"x": MARK}),
    "no field": msgpack.packb({"type": "ready"}),
    "true for a number": move(seq=True),
    "NaN": move(race=float("nan")),
    "a huge number": move(seq=2**64 - 1),
    "an extension": move(steps=msgpack.ExtType(1, MARK.encode())),
    "not steps": move(steps=MARK),
    "a second hello": msgpack.packb({"type": "hello", "protocol": 1, "role": "racer"}),
}


@pytest.mark.parametrize("kind", BAD_MESSAGES)
async def test_a_bad_message_cuts_off_only_its_sender(tmp_path, wire, caplog, kind):
    async with hosted(tmp_path) as server:
        bystander, sender = await wire.join(server.url), await wire.join(server.url)
        await sender.websocket.send(BAD_MESSAGES[kind])
        assert (await sender.last_error(), sender.websocket.close_code) == ("bad_message", 1008)
        await bystander.until("players", left=[2])
        assert MARK not in caplog.text + sender.heard[-1]["message"]


@pytest.mark.parametrize("pieces", [1, 4])
async def test_a_message_may_be_4_kib_in_any_number_of_frames(tmp_path, wire, pieces):
    async def send(size):
        data = msgpack.packb({"type": "x", "pad": b"." * (size - 15)})
        assert len(data) == size
        cut = size // pieces + 1
        frames = [data[start : start + cut] for start in range(0, size, cut)]
        with suppress(ConnectionClosed):
            await peer.websocket.send(frames if pieces > 1 else data)

    async with hosted(tmp_path) as server:
        peer = await wire.join(server.url)
        await send(4096)
        await peer.until("error", code="unknown_type")
        await send(4097)
        assert await peer.until_closed() == 1009


@pytest.mark.parametrize("padding", [0, 200])
async def test_a_frame_inside_a_message_is_not_taken_for_one(tmp_path, wire, padding):
    def masked(payload):
        whole = Frame(Opcode.BINARY, payload).serialize(mask=False)
        header = bytes([whole[0], whole[1] | 0x80]) + whole[2 : -len(payload)]
        return header + bytes(4) + payload

    inner = masked(b"\xc1")  # it would get its sender cut off
    outer = masked(msgpack.packb({"type": "x", "pad": bytes(padding) + inner}))
    async with hosted(tmp_path) as server:
        peer, other = await wire.join(server.url), await wire.join(server.url)
        for piece in (outer.removesuffix(inner), inner):
            peer.websocket.transport.write(piece)
            await other.round_trip()  # so that each piece is a read of its own
        assert (await peer.until("error"))["code"] == "unknown_type"
        await peer.send("ready", ready=True)
        assert await other.until_player(1, ready=True)


async def test_unknown_fields_are_ignored_and_compression_is_off(tmp_path, wire):
    async with hosted(tmp_path) as server, connect(server.url, proxy=None) as websocket:
        peer = Peer(websocket)
        await peer.hello(hat="tall")
        assert (await peer.read())["type"] == "welcome"
        assert "Sec-WebSocket-Extensions" not in websocket.response.headers


@pytest.fixture
def clock(monkeypatch):
    """The gateway's own clock, which stands still until the test moves it."""
    clock = SimpleNamespace(ms=now_ms())
    for module in (gateway, connection, http_module, inbox):
        monkeypatch.setattr(module, "now_ms", lambda: clock.ms)
    return clock


@pytest.mark.parametrize(("seconds", "earned"), [(0, 0), (3, 3 * (30 + 50))])
async def test_messages_are_rationed_by_the_rooms_speed(tmp_path, wire, clock, seconds, earned):
    async def send(count):
        for _ in range(count):
            await peer.send("kick", id=1)
        for _ in range(count):
            await peer.until("error", code="not_allowed")

    async with hosted(tmp_path, speed=30) as server:
        peer = await wire.join(server.url)
        await send(1023)
        clock.ms += seconds * 1000
        await send(earned)
        await peer.websocket.send(READY)
        assert await peer.last_error() == "flood"


async def test_a_flood_of_pings_is_a_flood(tmp_path, wire):
    async with hosted(tmp_path) as server:
        peer = await wire.join(server.url)
        peer.websocket.transport.write(b"\x89\x80\0\0\0\0" * 20_000)
        assert await peer.last_error() == "flood"


async def test_hello_must_come_within_ten_seconds(tmp_path, wire, clock):
    async with hosted(tmp_path) as server:
        mute, slow = await wire.open(server.url), await wire.open(server.url)
        probe = asyncio.create_task(exchange(server.port, b"GET / HT"))
        await eventually(lambda: server.gateway.http.connections)
        server.gateway.check(clock.ms + 9999)
        await slow.hello()
        await slow.until("welcome")
        server.gateway.check(clock.ms + 10_000)
        assert (await mute.last_error(), await probe) == ("bad_message", b"")
        await slow.round_trip()


async def test_a_silent_peer_is_away_within_15_seconds_and_a_quiet_one_stays(tmp_path, wire, clock):
    async with hosted(tmp_path) as server:
        quiet = await wire.join(server.url)
        (connection,) = server.gateway.pool.connections
        silent = await wire.join(server.url)
        silent.stop_reading()
        for _ in range(2):
            clock.ms += 7000
            server.gateway.check(clock.ms)
            await eventually(lambda: connection.reader.heard_ms == clock.ms)
        await quiet.until_player(2, connected=False)
        assert await metric(server.port, 'maze_drops_total{reason="silent"}') == 1
        assert (await wire.join(server.url, token=silent.welcome["token"])).welcome["id"] == 2


async def test_a_peer_that_stops_reading_is_dropped_at_the_limit_and_may_resume(tmp_path, wire):
    async with hosted(tmp_path) as server:
        stuck = await wire.join(server.url)
        (connection,) = server.gateway.pool.connections
        bystander = await wire.join(server.url)
        stuck.stop_reading()
        page = frame(m.Error("filler", "." * 50_000))
        while not connection.closing:
            assert connection._transport.get_write_buffer_size() <= 2**20
            connection.send(page)
        await bystander.until_player(1, connected=False)
        assert await metric(server.port, 'maze_drops_total{reason="slow_reader"}') == 1
        assert (await wire.join(server.url, token=stuck.welcome["token"])).welcome["id"] == 1


async def test_a_dismissed_peer_that_never_hangs_up_is_let_go(tmp_path, wire):
    async with hosted(tmp_path) as server:
        peer = await wire.join(server.url)
        (connection,) = server.gateway.pool.connections
        peer.stop_reading()
        await peer.websocket.send("text")
        await eventually(lambda: connection.closing)
        server.gateway.check(now_ms() + 2000)
        assert await eventually(lambda: not server.gateway.pool.connections)


async def test_connections_past_the_limit_get_a_short_answer(tmp_path, wire, monkeypatch):
    async with hosted(tmp_path, max_connections=2) as server:
        first, _ = await wire.join(server.url), await wire.join(server.url)
        with pytest.raises(InvalidStatus, match="503"):
            await wire.open(server.url)
        assert (await http(server.port, "/healthz")).status == 200
        monkeypatch.setattr(slots, "SPARE_CONNECTIONS", 0)
        assert (await exchange(server.port, b"")).startswith(b"HTTP/1.1 503")
        await first.websocket.close()
        await eventually(lambda: len(server.gateway.pool.connections) == 1)
        await wire.join(server.url)


@pytest.mark.parametrize(
    "probe",
    [
        b"\x16\x03\x01\x02\x00\x01\x00\n",
        b"SSH-2.0-raw-input\r\n\r\n",
        b"GET /" + b"a" * 40_000,
        b"GET / HTTP/1.1\r\n" + b"A: raw-input\r\n" * 500 + b"\r\n",
        b"POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\nraw-input",
        b"GET /\xff\x1b HTTP/1.1\r\nHost: \xff\r\nHost: b\r\n\r\n",
        b"GET / HTTP/1.1\r\nUpgrade: websocket\r\nConnection: raw-input\r\n\r\n",
        b"GET /healthz HTTP/1.1\r\n\r\nGET /healthz HTTP/1.1\r\n\r\n",
        b"GET /healthz HTTP/1.1\r\n\r\n\x82\x80\0\0\0\0",
    ],
    ids=["tls", "ssh", "long", "headers", "post", "bytes", "half", "two", "frame"],
)
async def test_a_port_probe_is_closed_and_not_logged(tmp_path, wire, caplog, probe):
    caplog.set_level(logging.WARNING, "websockets")
    caplog.handler.setLevel(logging.INFO)
    async with hosted(tmp_path) as server:
        server.gateway.http.config.timeout_keep_alive = 0.05
        assert len(await exchange(server.port, probe)) < 1000
        await eventually(lambda: not server.gateway.http.connections)
        assert caplog.text == ""
        await wire.join(server.url)


async def test_a_race_over_tls(tmp_path, certificate, wire):
    pem, ca_file = certificate
    trusting = ssl.create_default_context(cafile=ca_file)
    tls = tls_context(pem, pem)
    async with hosted(tmp_path, size="7x7", speed=1000, countdown=0, tls=tls) as server:
        with pytest.raises(ssl.SSLCertVerificationError):
            await wire.open(server.url)
        assert b"HTTP" not in await exchange(server.port, b"GET / HTTP/1.1\r\n\r\n")
        await eventually(lambda: not server.gateway.pool.connections)
        peer = await wire.open(server.url, ssl=trusting)
        await peer.hello()
        await peer.finish(await peer.start_race())
        await peer.until("results")
        await peer.websocket.send("text")
        assert await peer.last_error() == "bad_message"
