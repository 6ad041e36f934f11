"""The lines that a server prints for people to type."""

import re
from types import SimpleNamespace

import ifaddr
import pytest

from maze_server.banner import SshDoor, banner
from maze_server.config import Config
from maze_server.web import addresses as web_addresses
from maze_shared.cli.qr import qr_lines
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import RaceOptions


@pytest.fixture(autouse=True)
def no_default_route(monkeypatch):
    monkeypatch.setattr(web_addresses, "default_route_addresses", list)


def lines(port=8765, *, fog=0, show_key=True, **fields):
    factory = CourseFactory.of(RaceOptions(size=(5, 5), fog=fog))
    config = Config(factory, factory.course(0), None, host_key="sesame", **fields)
    return [line.strip() for line in banner(config, port, show_key=show_key).splitlines()]


@pytest.mark.parametrize(
    ("fields", "arguments"),
    [
        ({}, "127.0.0.1"),
        ({"port": 9000}, "127.0.0.1:9000"),
        ({"host": "::1", "port": 9000}, '"[::1]:9000"'),
        ({"tls": True}, "wss://127.0.0.1:8765"),
        ({"public_url": "wss://maze.example"}, "wss://maze.example"),
        ({"password": "hidden"}, "127.0.0.1 --password PASSWORD"),
    ],
)
def test_the_commands_for_racing_watching_and_hosting(fields, arguments):
    assert re.findall("maze-client.*", "\n".join(lines(**fields))) == [
        f"maze-client --host {arguments}{more}"
        for more in (" --watch", " --watch --host-key sesame", "")
    ]


def test_in_fog_it_says_what_the_key_is_for():
    assert any("see through the fog" in line for line in lines(fog=2))


@pytest.mark.parametrize(
    ("addresses", "offered"),
    [
        (["127.0.0.1", "169.254.0.9", ("2001:db8::1", 0, 0), "192.0.2.7"], ["192.0.2.7"]),
        ([("::1", 0, 0), ("fe80::1", 0, 2), ("2001:db8::1", 0, 0)], ['"[2001:db8::1]"']),
        (["127.0.0.1"], []),
    ],
)
def test_on_every_interface_it_offers_usable_addresses(monkeypatch, addresses, offered):
    adapter = SimpleNamespace(ips=[SimpleNamespace(ip=address) for address in addresses])
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [adapter])
    hosts = [line.split()[2] for line in lines(host=None) if line.endswith("--watch")]
    assert hosts == ["localhost", *offered]


def test_a_window_of_24_lines_ends_with_the_qr_code_and_every_way_in(monkeypatch, tmp_path):
    adapter = SimpleNamespace(ips=[SimpleNamespace(ip="192.168.100.107")])
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [adapter])
    factory = CourseFactory.of(RaceOptions(size=(5, 5)))
    config = Config(factory, factory.course(0), None, host=None, password="x", class_path=tmp_path)
    text = banner(config, 8765, show_key=True, with_qr=True, door=SshDoor(2222, "SHA256:x"))
    window = "\n".join(text.splitlines()[-23:])
    link = "http://192.168.100.107:8765/"
    code = "".join(f"  \x1b[38;5;16m\x1b[48;5;231m{line}\x1b[0m\n" for line in qr_lines(link))
    words = window.partition(code)[2]
    ways = [link, "maze-client --host 192.168.100.107 --password", "ssh -p 2222 192.168.100.107"]
    assert all(way in words for way in ways)
    assert max(map(len, words.splitlines())) <= 80


def test_the_default_routes_address_comes_first(monkeypatch):
    adapter = SimpleNamespace(ips=[SimpleNamespace(ip=ip) for ip in ("198.51.100.1", "192.0.2.7")])
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [adapter])
    monkeypatch.setattr(web_addresses, "default_route_addresses", lambda: ["192.0.2.7"])
    text = "\n".join(lines(host=None))
    assert re.search(
        "(?s)other addresses:\nhttp://198.51.100.1:8765/.*phone: +http://192.0.2.7", text
    )
