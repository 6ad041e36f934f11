"""No one address holds every connection."""

import pytest
from websockets.exceptions import InvalidStatus

from maze_server.net.slots import Slots
from tests.support.servers import eventually, hosted
from tests.support.wire import exchange


@pytest.mark.parametrize(
    ("address", "admitted"),
    [("192.0.2.1".format, 8), ("2001:db8::{}".format, 8), ("192.0.2.{}".format, 10)]
    + [(loopback.format, 10) for loopback in ("127.0.0.1", "::1", "::ffff:127.0.0.1")],
)
def test_an_address_or_a_64_holds_three_quarters_and_loopback_all(address, admitted):
    slots = Slots(10, behind_proxy=False)
    taken = [slots.take(address(n)) for n in range(12)]
    assert sum(not slot.refusal for slot in taken) == admitted
    for slot in taken:
        slot.release()
    assert (slots.admitted, slots.refused) == ({}, {})


async def test_behind_a_proxy_the_forwarded_address_is_limited(tmp_path, wire):
    def come_from(address):
        return wire.open(server.url, additional_headers={"X-Forwarded-For": address})

    async with hosted(tmp_path, max_connections=4, behind_proxy=True) as server:
        for _ in range(3):
            await come_from("192.0.2.1")
        with pytest.raises(InvalidStatus) as refusal:
            await come_from("192.0.2.1")
        assert b"Your address has all" in refusal.value.response.body
        other = await come_from("192.0.2.2")
        await other.hello()
        await other.until("welcome")


@pytest.mark.parametrize(("kib", "status"), [(30, b"200"), (100, b"400")])
async def test_a_requests_head_is_capped_above_what_browsers_send(tmp_path, kib, status):
    head = b"GET /healthz HTTP/1.1\r\nHost: a\r\nConnection: close\r\nCookie: " + b"a" * 1024 * kib
    async with hosted(tmp_path) as server:
        answer = await exchange(server.port, head + b"\r\n\r\n" * (status == b"200"))
        assert answer.split()[1] == status
        await eventually(lambda: not server.gateway.http.connections)
