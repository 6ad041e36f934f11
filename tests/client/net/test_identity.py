import asyncio
import os

import click
import pytest

from maze_client.net.address import Address
from maze_client.net.identity import player_secret, server_key, use_secret
from maze_client.net.memory import FileMemory
from maze_client.net.other_player import become_player
from maze_shared.errors import CommandError
from tests.support.servers import hosted
from tests.support.wire import Wire


def name_to_use(given):
    """As a new run of the client would have it."""
    memory = FileMemory()
    memory.keep_name(given)
    return memory.name()


def secret_for(typed):
    return player_secret(server_key(Address.parse(typed)))


def test_there_is_one_secret_for_each_host_and_port_and_only_its_owner_can_read_it(tmp_path):
    first = secret_for("wss://maze.example")
    assert (
        first
        == secret_for("https://MAZE.example:443/8771/room/ACDEFH")
        != secret_for("maze.example")
    )
    assert {path.stat().st_mode & 0o77 for path in tmp_path.glob("home/**/players/*")} == {0}


def test_a_write_that_fails_loses_no_player_and_no_name(monkeypatch, tmp_path):
    def disk_full(handle):
        raise OSError(28, "No space left on device")

    secret, _ = player_secret("key"), name_to_use("Ada")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(CommandError, match="No space left"):
        use_secret("key", "s" * 22)
    assert (name_to_use("Bob"), name_to_use(None), player_secret("key")) == ("Bob", "Ada", secret)
    assert not list(tmp_path.rglob("*.part"))


def test_there_is_no_name_until_one_is_given():
    assert [name_to_use(given) for given in (None, "Zoë", "", None)] == [None, "Zoë", "Zoë", "Zoë"]


async def test_another_player_is_looked_up_asked_about_and_can_be_left_again(tmp_path, monkeypatch):
    questions, answers = [], [False, True, True]
    monkeypatch.setattr(
        click, "confirm", lambda text, err: questions.append(text) or answers.pop(0)
    )
    async with hosted(tmp_path) as server, Wire() as wire:
        ada, bob = player_secret("key"), "b" * 32
        for name, secret in (("Ada", ada), ("Bob", bob)):
            await wire.join(server.url, name=name, secret=secret)

        async def become(given):
            await asyncio.to_thread(
                become_player, FileMemory(), "key", given, Address.parse(server.url), None
            )
            return player_secret("key"), name_to_use(None)

        link = f"http://host/#player={bob}"
        for given, why in [(link[:-3], "knows no player"), ("short", "22 to 64"), (link, "still")]:
            with pytest.raises(CommandError, match=why):
                await become(given)
        assert player_secret("key") == ada
        assert await become(f"{link}.") == await become(bob) == (bob, "Bob")
        assert await become("previous") == (ada, "Ada")
    assert questions[1:] == [
        "This terminal races as Ada. Race as Bob instead?",
        "This terminal races as Bob. Race as Ada instead?",
    ]


def test_every_spelling_of_loopback_is_one_player_and_an_older_one_stays_within_reach():
    older = player_secret("127.0.0.1:8765")  # as it was kept before they were one
    use_secret("localhost:8765", "l" * 22)
    spellings = ["localhost", "127.0.0.1", "127.1", "::1", "0.0.0.0", "LOCALHOST."]
    assert set(map(secret_for, spellings)) == {"l" * 22}
    assert secret_for("localhost:9000") != "l" * 22
    become_player(FileMemory(), "localhost:8765", "previous", None, None)
    assert secret_for("127.0.0.1") == older
