"""Rooms outlast the server."""

import errno
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from maze_server.hosting import room_files
from maze_shared.options.room_options import RoomOptions
from maze_shared.store.store import Store
from tests.support.mazes import course
from tests.support.servers import PATIENCE, eventually, hosted

ADA = {"name": "Ada", "secret": "a" * 22}
BOB = {"name": "Bob", "secret": "b" * 22}
CORRIDOR = course("#####", "#S E#", "#####")
QUICK = {"countdown": 0, "speed": 1000}
MATCH = {"course": CORRIDOR, "room": RoomOptions(match=3), **QUICK}


async def race(*peers):
    """Each finishes in turn. Return the results."""
    for peer in peers:
        await peer.send("ready", ready=True)
    courses = [await peer.until("course") for peer in peers]
    for peer, shown in zip(peers, courses, strict=True):
        await peer.finish(shown)
        if peer is peers[0]:
            await peer.until("win")
    results = [await peer.until("results") for peer in peers]
    return results[0]


def standing(peer):
    match = peer.all("lobby")[-1]["match"]
    return match["race"], {row["name"]: row["points"] for row in match["table"]}


def room_paths(tmp_path):
    return sorted((tmp_path / "data" / "rooms").glob("*/*.room"))


async def one_race_and_stop(tmp_path, wire, **more):
    async with hosted(tmp_path, **MATCH, **more) as server:
        await race(await wire.join(server.url, **ADA), await wire.join(server.url, **BOB))
    return server


async def test_the_servers_own_room_and_a_guests_come_back(tmp_path, wire):
    async with hosted(tmp_path, **MATCH, host_key_is_made_up=True) as first:
        await race(await wire.join(first.url, **ADA), await wire.join(first.url, **BOB))
        settings = {"size": "5x5", "match": 2, **QUICK}
        maker = await wire.join(f"{first.url}/new", settings=settings, **ADA)
        await race(maker)
        await maker.send("say", text="a private remark")
        await maker.until("said")
    kept = b"".join(path.read_bytes() for path in room_paths(tmp_path))
    assert not any(word.encode() in kept for word in ("private", "a" * 22, maker.welcome["token"]))
    assert {path.stat().st_mode & 0o777 for path in room_paths(tmp_path)} == {0o600}

    async with hosted(tmp_path, **MATCH, host_key_is_made_up=True, port=first.port) as second:
        bob = await wire.join(second.url, host_key=first.config.host_key, **BOB)
        assert standing(bob) == (2, {"Ada": 2, "Bob": 1})
        back = await wire.join(f"{second.url}/room/{maker.welcome['room']}", **ADA)
        assert (back.welcome["host_key"], standing(back)[1]) == (
            maker.welcome["host_key"],
            {"Ada": 1},
        )
        assert (await race(back))["match"]["table"][0]["points"] == 2


async def test_a_key_that_the_operator_chose_is_not_written_down(tmp_path, wire):
    await one_race_and_stop(tmp_path, wire, host_key="the operator's key")
    assert b"operator" not in room_paths(tmp_path)[0].read_bytes()


@pytest.mark.parametrize("change", ["an option", "the port", "age", "damage"])
async def test_a_room_starts_anew_if_it_cannot_be_the_same(tmp_path, wire, caplog, change):
    first = await one_race_and_stop(tmp_path, wire)
    (path,) = room_paths(tmp_path)
    again = {**MATCH, "port": first.port}
    with ExitStack() as stack:
        if change == "an option":
            again["grace"] = 7
        elif change == "the port":
            stack.enter_context(socket.create_server(("127.0.0.1", again.pop("port"))))
        elif change == "age":
            os.utime(path, (time.time() - 901,) * 2)
        else:
            path.write_bytes(path.read_bytes()[:-9])
        async with hosted(tmp_path, **again) as second:
            assert standing(await wire.join(second.url, **ADA)) == (1, {})
    assert (f"{path} cannot be read" in caplog.text) == (change == "damage")


async def test_a_public_url_finds_its_rooms_on_any_port(tmp_path, wire):
    await one_race_and_stop(tmp_path, wire, public_url="ws://maze.test")
    async with hosted(tmp_path, **MATCH, public_url="ws://maze.test") as second:
        assert standing(await wire.join(second.url, **ADA))[0] == 2


async def test_servers_that_share_a_folder_keep_apart_and_old_rooms_are_deleted(tmp_path, wire):
    gone = await one_race_and_stop(tmp_path, wire)
    os.utime(room_paths(tmp_path)[0], (time.time() - 901,) * 2)
    with socket.create_server(("127.0.0.1", gone.port)):
        async with hosted(tmp_path, **MATCH) as other:
            await eventually(lambda: room_paths(tmp_path))
            first = await one_race_and_stop(tmp_path, wire)
            assert standing(await wire.join(other.url, **ADA)) == (1, {})
    folders = {path.parent.name for path in room_paths(tmp_path)}
    assert folders == {f"port-{first.port}", f"port-{other.port}"}


async def test_a_room_that_closes_is_not_kept(tmp_path, wire):
    async with hosted(tmp_path, **MATCH) as server:
        maker = await wire.join(f"{server.url}/new", settings={"size": "5x5"})
        await eventually(lambda: len(room_paths(tmp_path)) == 2)
        await maker.websocket.close()
        runner = server.rooms.find(maker.welcome["room"])
        await eventually(lambda: runner.room.empty_since_ms)
        runner.close()
    assert [path.name for path in room_paths(tmp_path)] == ["main.room"]


async def test_a_full_disk_stops_no_race_and_brings_back_no_stale_round(
    tmp_path, wire, monkeypatch, caplog
):
    def full(path, data):
        raise OSError(errno.ENOSPC, "No space left on device")

    async with hosted(tmp_path, **MATCH) as server:
        ada = await wire.join(server.url, **ADA)
        await race(ada)
        monkeypatch.setattr(room_files, "write_atomically", full)
        assert (await race(ada))["match"]["race"] == 2
    assert (caplog.text.count("No space left"), room_paths(tmp_path)) == (1, [])


# The server dies, as if by `kill -9`, just before or after one of the steps that end a race.
DYING_SERVER = """
import os, sys
from maze_server.cli import main
from maze_server.hosting.room_files import RoomFile
from maze_server.hosting.unsaved import Unsaved
from maze_server.room.room import Room

owner, name = {
    "room": (RoomFile, "_put"), "waiting": (Unsaved, "write"),
    "store": (Unsaved, "save"), "results": (Room, "race_saved"),
}[sys.argv.pop(1)]
when, step = sys.argv.pop(1), getattr(owner, name)

def dying(self, *arguments):
    is_a_race = owner is not RoomFile or arguments[1]
    if not (is_a_race and os.path.exists("die")):
        return step(self, *arguments)
    if when == "after":
        step(self, *arguments)
    os._exit(9)

setattr(owner, name, dying)
main()
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("step", "when", "counts"),
    [
        ("room", "before", False),
        ("room", "after", True),
        ("waiting", "after", True),
        ("store", "after", True),
        ("results", "after", True),
    ],
)
async def test_a_race_and_its_podium_count_once_wherever_the_server_dies(
    tmp_path, wire, stack, step, when, counts
):
    def start(port):
        options = f"--port {port} --size 5x5 --match 2 --countdown 0 --speed 1000 --data data"
        arguments = [step, when, "--host", "127.0.0.1", *options.split()]
        process = subprocess.Popen(
            [sys.executable, "-c", DYING_SERVER, *arguments],
            cwd=tmp_path,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        stack.enter_context(process)
        stack.callback(process.kill)
        return process, re.search(r"ws://127.0.0.1:(\d+)", process.stdout.readline())

    process, url = start(0)
    ada, bob = await wire.join(url[0], **ADA), await wire.join(url[0], **BOB)
    await race(ada, bob)
    store = Store(tmp_path / "data")
    await eventually(lambda: store.database.read("SELECT 1 FROM races"))
    (tmp_path / "die").touch()
    with pytest.raises(Exception, match="close"):
        await race(ada, bob)
    assert process.wait(PATIENCE) == 9

    (tmp_path / "die").unlink()
    start(url[1])
    ada, bob = await wire.join(url[0], **ADA), await wire.join(url[0], **BOB)
    assert standing(ada) == ((1, {}) if counts else (2, {"Ada": 2, "Bob": 1}))
    if not counts:
        await race(ada, bob)
    await eventually(lambda: store.database.read("SELECT 1 FROM match_places"))
    await eventually(lambda: not list((tmp_path / "data" / "unsaved").glob("*.unsaved")))
    assert store.database.read("SELECT number FROM match_races ORDER BY race") == [(1,), (2,)]
    assert store.database.read("SELECT place FROM match_places ORDER BY place") == [(1,), (2,)]
