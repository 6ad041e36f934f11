"""The ssh door of a real server, on loopback, with OpenSSH's own client."""

import asyncio
import re
import shutil
import signal
import socket
import stat
import subprocess
from contextlib import AsyncExitStack, suppress

import asyncssh
import psutil
import pytest

from maze_client.ssh.door import MOST_LOGINS, Places
from maze_client.ssh.link import Links
from maze_server.net.slots import Slots
from tests.support.commands import run
from tests.support.servers import eventually
from tests.support.ssh import Door
from tests.support.terminal import Terminal

CLASSIC = ("--maze", "classic", "--countdown", 0, "--speed", 200)
CLASSIC_ROUTE = "ssssddwwwddsssssssddddwwwwwwww"


@pytest.fixture
def open_door(serve, tmp_path):
    def start(*args, port=0, **options):
        server = serve("--ssh", port, "--data", tmp_path / "data", *CLASSIC, *args, **options)
        return Door(server, tmp_path)

    return start


def door_process(door):
    children = psutil.Process(door.server.process.pid).children()
    return next((child for child in children if "maze_client.ssh" in child.cmdline()), None)


def first_visit(door, name):
    terminal = door.visit(key=door.key(name))
    terminal.wait_for("call you")
    terminal.type(f"{name}\r")
    terminal.wait_for(f"racers? here +{name}")
    return terminal


def test_a_key_is_a_lasting_player_and_the_terminal_is_left_as_it_was_found(open_door, tmp_path):
    door = open_door()
    with first_visit(door, "Zoë") as zoe:
        zoe.wait_for(f"Over ssh +ssh -p {door.port} 127.0.0.1")
        zoe.type("y")
        link = zoe.wait_for(r"http://\S+#player=\w{32}")[0]
        zoe.type(" \x1a\r")  # Ctrl-Z does nothing
        zoe.wait_for("Moves: 0 ")
        zoe.resize(120, 40)
        zoe.wait_for(r"q quit *\Z")
        zoe.type(CLASSIC_ROUTE)
        zoe.wait_for("Zoë wins")
        zoe.wait_for("is over")
        zoe.type("\x03")
        assert zoe.wait_for_exit() == 0
    door.server.process.terminate()
    door.server.process.wait()

    again = open_door(port=door.port)  # ssh would refuse another host key
    with again.visit(key=again.key("Zoë")) as zoe:
        zoe.wait_for("racer here +Zoë")
        zoe.type("y")
        assert zoe.wait_for(r"#player=\w{32}")[0] in link
    folder = tmp_path / "data" / "ssh"
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in folder.iterdir()}
    assert modes == {"host-key": 0o600, "players-key": 0o600}
    known = subprocess.check_output(["ssh-keygen", "-lf", tmp_path / "known_hosts"], text=True)
    assert known.split()[1] in door.server.output
    assert "loginname" not in door.server.log + again.server.log


def test_a_dropped_visitor_gets_the_seat_back_and_a_public_key_alone_does_not(open_door, tmp_path):
    door = open_door()
    with first_visit(door, "Ada") as ada:
        ada.type("\r")
        ada.wait_for("Moves: 0 ")
        ada.type("sss")
        ada.wait_for("Moves: 3 ")
        with door.visit("watch") as watcher:
            watcher.wait_for("Ada +10%")
    door.server.wait_for("Ada is away")
    borrowed = shutil.copy(f"{door.key('Ada')}.pub", tmp_path / "borrowed.pub")
    with door.visit(key=borrowed) as eve:
        eve.wait_for("(?s)Moves: 0 .*Ada away")
    with door.visit(key=door.key("Ada")) as ada:
        assert ada.wait_for("Moves: 3 ")


def test_a_visitor_can_only_play(open_door, tmp_path):
    door = open_door()
    made = tmp_path / "made"
    (tmp_path / "file").write_text("mine")
    target = f"127.0.0.1:{door.server.port}"
    attempts = {
        "only a game": ("ssh", "-tt", "127.0.0.1", f"touch {made}"),
        "needs a terminal": ("ssh", "-T", "127.0.0.1"),
        "subsystem request failed": ("sftp", "-oLogLevel=INFO", "127.0.0.1"),
        "Connection closed": ("scp", tmp_path / "file", f"127.0.0.1:{made}"),
        "is only a game": ("scp", "-O", tmp_path / "file", f"127.0.0.1:{made}"),
        "stdio forwarding failed": ("ssh", "-W", target, "127.0.0.1"),
        "remote port forwarding failed": (
            *("ssh", "-oExitOnForwardFailure=yes", "-N", "-R", f"0:{target}", "127.0.0.1"),
        ),
        "forwarding failed for listen path": (
            *("ssh", "-oExitOnForwardFailure=yes", "-N", "-R", f"{made}:{target}", "127.0.0.1"),
        ),
    }
    for words, command in attempts.items():
        ran = door.run(*command)
        assert ran.returncode and words in ran.stderr, ran
    assert not made.exists()

    with socket.socket(socket.AF_UNIX) as agent:
        agent.bind(str(tmp_path / "agent"))
        agent.listen()
        with door.visit(options=[f"-oForwardAgent={tmp_path / 'agent'}"]) as guest:
            guest.wait_for("1 racer here")
            sockets = door_process(door).net_connections("unix")
            assert [each.laddr for each in sockets if each.laddr] == []


def test_the_password_is_asked_for_in_the_game_and_a_code_leads_to_its_room(open_door, stack):
    door = open_door(env={"MAZE_PASSWORD": "sesame", "MAZE_NAME": "Host"})
    assert [name for name in door_process(door).environ() if name.startswith("MAZE_")] == []
    maker = Terminal("maze-client", door.server.url, "--new", "--password", "sesame")
    code = stack.enter_context(maker).wait_for(rf"ssh -t -p {door.port} 127.0.0.1 (\w+)")[1]
    with door.visit(code.lower(), env={"TERM": "vt100"}) as guest:
        guest.wait_for("What is the password")
        guest.type("guess\r")
        guest.wait_for("That password is wrong")
        guest.type("\x1b[200~sesame\x1b[201~\r")
        guest.wait_for(f"2 racers here +room {code}")
        guest.type("t\x1b[200~" + "pasted é " * 30_000 + "\x1b[201~\r")
        maker.wait_for("pasted é pasted")
        assert guest.raw.isascii()
        assert b"[0;38;5" not in guest.raw


async def test_the_door_is_started_again_and_ends_with_a_server_that_is_killed(open_door):
    door = open_door()
    with door.visit() as guest:
        guest.wait_for("1 racer here")
        door_process(door).terminate()
        assert guest.wait_for_exit() == 1
    door.server.wait_for("the ssh door has ended")

    def listens():
        with suppress(OSError), socket.create_connection(("127.0.0.1", door.port)):
            return True

    await eventually(listens)
    with door.visit() as guest:
        guest.wait_for("racers? here")
        second = door_process(door)
        door.server.process.send_signal(signal.SIGKILL)
        assert guest.wait_for_exit() == 1
        goodbye = "".join(guest.last_words)
        assert re.search(rf"The server has stopped.*Run: ssh -p {door.port} 127.0.0.1", goodbye)

    def has_ended():
        with suppress(psutil.NoSuchProcess):
            return second.status() == psutil.STATUS_ZOMBIE
        return True

    await eventually(has_ended)


async def test_a_visitor_who_floods_and_reads_nothing_harms_nobody(open_door):
    door = open_door()
    address = "127.0.0.1", door.port
    nothing_of_ours = {"known_hosts": None, "client_keys": None, "config": None, "agent_path": None}
    async with asyncssh.connect(*address, username="x", password="", **nothing_of_ours) as link:
        channel, _ = await link.create_session(
            asyncssh.SSHClientSession, term_type="xterm", term_size=(60_000, 60_000), window=1024
        )
        channel.pause_reading()
        channel.write(("?" * 1000 + "\x1b[" + "1" * 5000) * 500)
        with await asyncio.to_thread(door.visit) as guest:
            await asyncio.to_thread(guest.wait_for, "2 racers here")
            guest.type("thello\r")
            await asyncio.to_thread(guest.wait_for, ": hello")
        assert channel.get_write_buffer_size() > 1_000_000  # the door has not taken it in
        link.abort()


async def test_a_flood_of_other_packets_is_read_a_little_at_a_time():
    reads = []

    class Ssh(asyncio.Protocol):
        def data_received(self, data):
            reads.append((len(data), self.transport.is_reading()))

        def connection_made(self, transport):
            self.transport = transport

    async with await Links(1).create_server(lambda host, port: Ssh(), "127.0.0.1", 0) as server:
        with socket.create_connection(server.sockets[0].getsockname()) as flooder:
            flooder.sendall(bytes(3 * 2048 + 36))
            await eventually(lambda: len(reads) == 4)
    assert reads == [(2048, False)] * 3 + [(36, True)]


async def test_a_visitor_whose_socket_is_never_read_is_cut_off():
    lost = asyncio.Event()

    class Ssh(asyncio.Protocol):
        def connection_made(self, transport):
            transport.write(bytes(2**25))

        def connection_lost(self, exc):
            lost.set()

    async with await Links(1).create_server(lambda host, port: Ssh(), "127.0.0.1", 0) as server:
        with socket.create_connection(server.sockets[0].getsockname()):
            await eventually(lost.is_set)


def test_the_door_can_listen_where_the_server_does_not(open_door):
    door = open_door("--ssh-host", "127.0.0.2")
    with socket.create_connection(("127.0.0.2", door.port)) as visitor:
        assert visitor.recv(4) == b"SSH-"
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.2", door.server.port))


def test_the_door_offers_no_key_exchange_that_is_slow(open_door):
    slow = "-oKexAlgorithms=diffie-hellman-group18-sha512,diffie-hellman-group-exchange-sha256"
    refusal = open_door().run("ssh", "-v", slow, "127.0.0.1").stderr
    assert "no matching key exchange method found" in refusal


async def test_logins_that_never_finish_are_limited_for_each_address(open_door):
    door = open_door()

    async def greeting(source):
        reader, writer = await asyncio.open_connection(
            "127.0.0.1", door.port, local_addr=(source, 0)
        )
        stack.callback(writer.close)
        with suppress(ConnectionError):
            return await reader.read(4)
        return b""

    async with AsyncExitStack() as stack:
        greetings = [await greeting("127.0.0.2") for _ in range(3 * MOST_LOGINS // 4 + 1)]
        assert (set(greetings[:-1]), greetings[-1]) == ({b"SSH-"}, b"")
        assert await greeting("127.0.0.3") == b"SSH-"


def test_one_address_never_holds_every_place():
    places = Places(4)
    one_subscriber = [f"2001:db8::{n}" for n in range(4)]
    assert list(map(places.take, one_subscriber)) == [True, True, True, False]
    assert [places.take("192.0.2.1"), places.take("192.0.2.2")] == [True, False]
    places.give_back(one_subscriber[0])
    assert places.take("192.0.2.2")


@pytest.mark.parametrize(
    ("kept", "given", "network"),
    [("token", "token", "192.0.2.9"), ("token", "guess", "127.0.0.1"), ("", "", "127.0.0.1")],
)
def test_a_visitors_address_is_believed_only_with_the_doors_token(kept, given, network):
    slot = Slots(10, behind_proxy=False, door_token=kept).take("127.0.0.1")
    slot.note_forwarded("192.0.2.9", given)
    assert slot.network == network


def test_a_door_that_cannot_open_says_why(tmp_path):
    server = ("maze-server", "--host", "127.0.0.1", "--port", 0, "--data", tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        in_use = run(*server, "--ssh", taken.getsockname()[1])
    assert "already in use. Choose another with --ssh" in in_use.stderr
    (tmp_path / "ssh").mkdir()
    (tmp_path / "ssh" / "players-key").write_text("short")
    assert "players-key is damaged" in run(*server, "--ssh", 0).stderr
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules['asyncssh'] = None\n")
    missing = run(*server, "--ssh", 0, env={"PYTHONPATH": tmp_path})
    assert (missing.returncode, "pip install '.[ssh]'" in missing.stderr) == (2, True)
