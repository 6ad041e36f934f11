"""The real `maze-server` command: starting, failing to, and stopping."""

import asyncio
import json
import re
import signal
import socket
import ssl
import sys
from contextlib import ExitStack, suppress

import pytest
from websockets.exceptions import ConnectionClosed

from maze_shared.store.store import Store
from tests.support.commands import run
from tests.support.servers import ON_LOOPBACK, PATIENCE, UNHURRIED, eventually, server_process
from tests.support.wire import exchange, http

QUICK = ("--size", "7x7", "--speed", 1000, "--countdown", 0)
posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX signals and limits")


def failure(*args, **options):
    """The exit status and the one line of a server that does not start."""
    done = run("maze-server", *ON_LOOPBACK, *args, **options)
    (line,) = done.stderr.splitlines()
    assert done.stdout == ""
    return done.returncode, line


def open_files(soft, hard):
    import resource

    return lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))


async def exit_status(server):
    return await asyncio.to_thread(server.process.wait, PATIENCE)


async def test_it_says_where_it_listens_and_logs_each_join_start_and_win(wire):
    buffered = {"PYTHONUNBUFFERED": ""}
    with server_process(*QUICK, "--max-connections", 9, env=buffered, fresh=True) as server:
        server.wait_for("Ctrl-C")
        assert server.url in server.output.splitlines()[0]
        key = re.search(r"--host-key (\w+)", server.output)[1]
        peer = await wire.join(server.url, name="Ann", host_key=key)
        await peer.finish(await peer.start_race())
        await peer.until("results")
        assert (await exchange(server.port, b"probe\r\n\r\n")).startswith(b"HTTP/1.1 400")
        assert peer.welcome["host"]
        assert (await http(server.port, "/")).status == 200
        lines = [line.split()[1:4] for line in server.log.splitlines()]
    assert lines == [["Ann", "is", "in"], ["race", "1", "starts"], ["Ann", "wins", "race"]]


async def test_secrets_from_variables_work_and_are_never_printed(wire):
    secrets = {"password": "the-password", "host_key": "the-host-key"}
    with server_process(env={f"MAZE_{k.upper()}": text for k, text in secrets.items()}) as server:
        assert await (await wire.knock(server.url)).last_error() == "bad_password"
        assert (await wire.join(server.url, **secrets)).welcome["host"]
        assert "the-" not in server.output + server.log


@pytest.mark.parametrize(
    ("args", "status", "words"),
    [
        (["--port", 99999], 2, "--port"),
        (["--size", "huge"], 2, "--size takes"),
        (["--min-players", 3, "--max-players", 2], 2, "no race could start"),
        (["--cluster", "redis://127.0.0.1"], 2, "needs --public-url"),
        (["--cluster", "127.0.0.1", "--public-url", "ws://127.0.0.1"], 2, "redis://"),
        (["--public-url", "127.0.0.1"], 2, "--public-url takes"),
        (["--tls-cert", "walled.txt"], 2, "give both"),
        (["--tls-cert", "walled.txt", "--tls-key", "walled.txt"], 2, "PEM"),
        (["--maze", "missing.txt"], 2, "missing.txt"),
        (["--maze", "walled.txt"], 1, "no route"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistake_gets_one_line_and_its_status(tmp_path, args, status, words):
    (tmp_path / "walled.txt").write_text("#######\n#S # E#\n#######\n")
    code, line = failure(*args, cwd=tmp_path)
    assert code == status
    assert words in line


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        status, line = failure("--port", port)
    assert status == 1
    assert f"{port}: it is already in use" in line


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGINT"])
async def test_a_signal_tells_everyone_and_exits_0_despite_stuck_clients(wire, name):
    with server_process("--size", "301x301", "--countdown", 0) as server:
        polite, stuck = await wire.join(server.url, "watcher"), await wire.join(server.url)
        await wire.open(server.url)
        await stuck.start_race()  # the next maze is now being made, in another process
        stuck.stop_reading()
        with socket.create_connection(("127.0.0.1", server.port)):
            server.process.send_signal(getattr(signal, name))
            assert await polite.last_error() == "shutting_down"
            assert await exit_status(server) == 0
        assert server.log.endswith("shutting down\n")


@posix
async def test_kill_9_keeps_an_announced_result(tmp_path, wire):
    with server_process(*QUICK, "--data", tmp_path, limits=UNHURRIED) as server:
        peer = await wire.join(server.url)
        await peer.finish(await peer.start_race())
        results = await peer.until("results")
        server.process.kill()
    ((race,),) = Store(tmp_path).races()
    assert (race.replay, json.loads(race.standings)) == (results["replay"], results["standings"])


@posix
async def test_a_drain_lets_the_race_finish_and_then_exits(wire):
    limits = UNHURRIED | {"maze_server.server._RESULTS_SHOWN_SECONDS": 0.5}
    with server_process(*QUICK, limits=limits) as server:
        peer = await wire.join(server.url)
        course = await peer.start_race()
        server.process.send_signal(signal.SIGUSR1)
        await eventually(lambda: "draining" in server.log)
        assert (await http(server.port, "/healthz")).body == b"draining\n"
        assert await (await wire.knock(f"{server.url}/new")).last_error() == "shutting_down"
        peer.cut()
        peer = await wire.join(server.url, token=peer.welcome["token"])
        await peer.finish(course)
        assert "replay" in await peer.until("results")
        with suppress(ConnectionClosed):
            await peer.send("ready", ready=True)
        assert (await peer.last_error(), len(peer.all("course"))) == ("shutting_down", 1)
        assert await exit_status(server) == 0


@posix
async def test_connections_stay_below_the_open_file_limit(wire):
    with server_process(*QUICK, preexec_fn=open_files(100, 140)) as server:
        assert "allows only 12 connections" in server.log
        peer = await wire.join(server.url)
        with ExitStack() as crowd:
            for _ in range(200):
                crowd.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            await peer.finish(await peer.start_race())
            assert "replay" in await peer.until("results")
        assert len(server.log.splitlines()) == 4


@posix
def test_too_few_open_files_are_explained():
    status, line = failure(preexec_fn=open_files(64, 64))
    assert status == 1
    assert "ulimit -n" in line


async def test_a_certificate_makes_it_serve_wss(certificate, wire):
    pem, ca_file = certificate
    trusting = ssl.create_default_context(cafile=ca_file)
    with server_process(*QUICK, "--tls-cert", pem, "--tls-key", pem) as server:
        assert b"HTTP" not in await exchange(server.port, b"GET / HTTP/1.1\r\n\r\n")
        peer = await wire.open(server.url, ssl=trusting)
        await peer.hello()
        await peer.finish(await peer.start_race())
        await peer.until("results")
        await peer.websocket.send("text")
        assert await peer.last_error() == "bad_message"
        assert "Traceback" not in server.log


@posix
async def test_open_starts_a_browser_on_the_page(tmp_path):
    program = tmp_path / "browser"
    program.write_text(f'#!/bin/sh\necho "$1" > "{tmp_path}/opened"')
    program.chmod(0o755)
    with server_process("--open", env={"BROWSER": str(program)}) as server:
        opened = await eventually(
            lambda: [p.read_text() for p in tmp_path.glob("opened") if p.read_text()]
        )
    assert opened == [f"http://127.0.0.1:{server.port}/\n"]
