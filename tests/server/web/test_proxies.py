"""A proxy that is set up wrongly is named on the page, by maze-bot and once in the log."""

import asyncio
from http import HTTPStatus

import pytest
from websockets.exceptions import InvalidStatus

from tests.support.servers import hosted
from tests.support.wire import http

PUBLIC = "https://maze.example"


@pytest.mark.parametrize("public_url", [PUBLIC, "wss://maze.example:443/under"])
def test_the_origin_of_the_public_url_is_let_in_whatever_the_host_header(serve, public_url):
    server = serve("--public-url", public_url)
    headers = {"Maze-Origin": PUBLIC}
    assert b"public-url" not in asyncio.run(http(server.port, "/api/check", headers=headers)).body
    assert "https://maze.example" in server.wait_for(r"On a phone: +(\S+)\n")[1]


async def test_another_origin_is_told_of_public_url(tmp_path, wire, caplog):
    async with hosted(tmp_path) as server:
        for _ in range(2):
            with pytest.raises(InvalidStatus) as refusal:
                await wire.open(server.url, origin=PUBLIC)
        told = await http(server.port, "/api/check", headers={"Maze-Origin": PUBLIC})
    assert b"--public-url" in refusal.value.response.body
    assert b"--public-url" in told.body
    assert caplog.text.count("--public-url") == 1


async def test_a_handshake_that_lost_its_upgrade_line_is_told_so(tmp_path, caplog):
    async with hosted(tmp_path) as server:
        for _ in range(2):
            answer = await http(server.port, "/", headers={"Sec-WebSocket-Key": "a"})
        told = await http(server.port, "/api/check")
    assert (answer.status, told.body) == (HTTPStatus.UPGRADE_REQUIRED, answer.body)
    assert caplog.text.count("does not pass WebSockets on") == 1
