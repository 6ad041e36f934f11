"""Announcing, finding and hosting. `test_nearby.py` runs these in a network namespace."""

import subprocess

import pytest
from zeroconf import ServiceInfo, Zeroconf

from tests.support.commands import run
from tests.support.servers import server_process
from tests.support.terminal import Terminal

ADDRESS = "192.168.77.1"
SERVICE = "_maze-race._tcp.local."


@pytest.fixture
def home(stack, tmp_path):
    def start(name, **env):
        env |= {"XDG_STATE_HOME": tmp_path / name, "XDG_DATA_HOME": tmp_path / f"data of {name}"}
        terminal = stack.enter_context(Terminal("maze-client", env=env))
        terminal.wait_for("Host a party")
        return terminal

    return start


def test_a_party_is_hosted_by_one_key_and_joined_by_another(home):
    ada, bob = home("Ada"), home("Bob")
    ada.type("t")
    ada.wait_for(f"(?s)█▀▀▀▀▀█.*http://{ADDRESS}:8765/.*maze-client --host {ADDRESS} ")
    bob.wait_for("1 +[A-Z][a-z]+ [A-Z][a-z]+ +this machine")
    bob.type("1")
    ada.wait_for("(?s)2 racers here.*Circles.*Squares")
    bob.type("q")
    ada.type("q")
    ada.wait_for("leaving ends the game for everyone")
    ada.type("q")
    ada.wait_for("Host a party")
    bob.wait_for("Looking for servers")


def test_a_server_is_listed_under_a_name_that_it_keeps_and_goes_when_it_is_killed(home, tmp_path):
    options = ("--host", ADDRESS, "--password", "sesame", "--data", tmp_path / "server")
    ada = home("Ada", MAZE_PASSWORD="sesame")
    with server_process(*options) as server:
        name = ada.wait_for(f"1 +(\\w+ \\w+) +{ADDRESS}:")[1]
        listed = run("maze-client", "--nearby").stdout.splitlines()[-1]
        assert listed.split() == [*name.split(), f"{ADDRESS}:{server.port}", "yes"]
        assert "is in" not in server.log
        ada.type("1")
        ada.wait_for("What is the password")
        ada.type("\x1b")
        ada.wait_for(name)
        server.process.kill()
        ada.wait_for("Looking for servers")
    with server_process(*options):
        ada.wait_for(name)


def test_only_a_server_for_anyone_nearby_is_announced(stack, tmp_path):
    quiet = [["--no-announce"], ["--behind-proxy"], ["--public-url", "https://maze.example.org"]]
    for options in quiet:
        stack.enter_context(server_process("--host", ADDRESS, "--data", tmp_path, *options))
    stack.enter_context(server_process("--data", tmp_path))
    listed = run("maze-client", "--nearby")
    assert (listed.returncode, listed.stdout) == (0, "")
    assert "No server has announced itself" in listed.stderr


def test_what_is_announced_stays_text(home):
    facts = {"name": b"\x1b[2J\xff\xe2\x80\xaeEve" + b"!" * 200}
    service = ServiceInfo(
        SERVICE, f"x.{SERVICE}", 9, properties=facts, server="x.local.", parsed_addresses=[ADDRESS]
    )
    with Zeroconf() as mdns:
        mdns.register_service(service, cooperating_responders=True)
        ada = home("Ada")
        ada.wait_for(rf"\[2J.Eve!+ +{ADDRESS}:9 ")
    assert "\u202e".encode() not in ada.raw


def test_with_no_network_everything_else_works(home):
    """It comes last, since it takes the network away."""
    subprocess.run(["ip", "link", "delete", "near"], check=True)
    ada = home("Ada")
    ada.type("h")
    ada.wait_for("maze-client --host localhost")
    assert home("Bob").wait_for("1 +.*(running|this machine)")
