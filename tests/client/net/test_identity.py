import pytest

from maze_client.net.address import Address
from maze_client.net.identity import player_secret, server_key
from maze_shared.errors import BadInput


def secret_for(typed, given=None):
    return player_secret(server_key(Address.parse(typed)), given)


def test_there_is_one_secret_for_each_host_and_port_and_only_its_owner_can_read_it(tmp_path):
    first = secret_for("wss://maze.example")
    assert (
        first
        == secret_for("https://MAZE.example:443/8771/room/ACDEFH")
        != secret_for("maze.example")
    )
    assert {path.stat().st_mode & 0o77 for path in tmp_path.glob("home/**/players/*")} == {0}


def test_a_given_player_takes_its_place_from_then_on():
    secret_for("host")
    assert secret_for("host", "http://host/#player=" + "s" * 22) == secret_for("host") == "s" * 22
    with pytest.raises(BadInput, match="22 to 64"):
        secret_for("host", "short")
