import pytest

from maze_client.net.address import Address
from maze_shared.errors import BadInput


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("localhost", "ws://localhost:8765"),
        (" Maze.Example:9000 ", "ws://maze.example:9000"),
        ("::1", "ws://[::1]:8765"),
        ("[::1]", "ws://[::1]:8765"),
        ("[::1]:9000", "ws://[::1]:9000"),
        ("http://maze.example:9000/", "ws://maze.example:9000"),
        ("HTTPS://maze.example", "wss://maze.example"),
        ("wss://maze.example/one/", "wss://maze.example/one"),
        ("bücher.example", "ws://xn--bcher-kva.example:8765"),
    ],
)
def test_every_form_of_host(typed, url):
    address = Address.parse(typed)
    assert address.url == Address.parse(address.typed).url == url


def test_a_url_may_name_the_room():
    assert Address.parse("ws://maze.example/room/ACDEFH") == Address("ws://maze.example", "ACDEFH")


@pytest.mark.parametrize(
    "typed", ["", "a:99999", "a:0", "a:b", "ftp://a", "a b", "ws://u:p@a", "[::g]", "a..b", "a\x1b"]
)
def test_anything_else_is_refused(typed):
    with pytest.raises(BadInput, match="--host takes"):
        Address.parse(typed)


def test_only_far_servers_may_go_through_a_proxy():
    near = ["localhost", "127.0.0.1", "::1", "192.168.1.5", "10.0.0.1", "laptop", "laptop.local"]
    assert all(Address.parse(host).is_local for host in near)
    assert not Address.parse("maze.example").is_local


@pytest.mark.parametrize(
    ("host", "room"),
    [
        ("http://maze.test:9/room/acdefh/", None),
        ("(http://maze.test:9/room/ACDEFH).", None),
        ("maze.test:9", "acd-efh."),
        ("maze.test:9", "http://maze.test:9/room/ACDEFH)"),
    ],
)
def test_a_room_is_found_in_a_link_or_a_code_as_it_was_pasted(host, room):
    address = Address.parse(host).in_room(room)
    assert (address.url, address.room) == ("ws://maze.test:9", "ACDEFH")
