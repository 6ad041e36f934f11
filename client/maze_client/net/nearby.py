"""Finding the servers that announce themselves on this network. Nothing is sent to any of them."""

import asyncio
import ipaddress
from collections.abc import AsyncIterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import ifaddr
from zeroconf import ServiceInfo, ServiceStateChange
from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo, AsyncZeroconf

from maze_client.net.address import Address
from maze_shared.errors import BadInput
from maze_shared.names import clean_name
from maze_shared.protocol.limits import NEARBY_SERVICE

_MOST_SERVERS = 32
_ASK_AGAIN_SECONDS = 1.0  # a server that was killed says no goodbye, but its records lapse
_ANSWER_MS = 1000


class Nearby(NamedTuple):
    """All of it is what a stranger has announced."""

    name: str
    host: str  # as --host takes it
    has_password: bool
    by_loopback: str = ""  # the same, if it is on this very machine and listens there too


async def nearby_servers() -> AsyncIterator[list[Nearby]]:
    """The list, whenever it may have changed. Where multicast is blocked, it stays empty."""
    names: dict[str, None] = {}  # the latest last
    changed = asyncio.Event()

    def hear(name: str, state_change: ServiceStateChange, **others: object) -> None:
        names.pop(name, None)
        if state_change is not ServiceStateChange.Removed:
            names[name] = None
        changed.set()

    async def resolve(name: str) -> Nearby | None:
        info = AsyncServiceInfo(NEARBY_SERVICE, name)
        return _server_of(info) if await info.async_request(mdns.zeroconf, _ANSWER_MS) else None

    try:
        mdns = AsyncZeroconf()
    except (OSError, RuntimeError):  # there is no network, or no leave to listen on it
        return
    async with mdns, AsyncServiceBrowser(mdns.zeroconf, NEARBY_SERVICE, handlers=[hear]):
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(changed.wait(), _ASK_AGAIN_SECONDS)
            changed.clear()
            asked = islice(reversed(names), _MOST_SERVERS)
            found = await asyncio.gather(*map(resolve, asked), return_exceptions=True)
            yield sorted({each for each in found if isinstance(each, Nearby)})


def _server_of(info: ServiceInfo) -> Nearby | None:
    addresses = info.parsed_addresses()
    facts = {name: value or b"" for name, value in info.properties.items()}
    scheme = "wss" if facts.get(b"tls") == b"1" else "ws"
    try:
        host = Address.parse(f"{scheme}://{_nearest(addresses)}:{info.port}").typed
    except BadInput:
        return None
    name = clean_name(facts.get(b"name", b"").decode(errors="replace"), "A server")
    server = Nearby(name, host, facts.get(b"password") == b"1")
    own = {str(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips}
    if facts.get(b"everywhere") == b"1" and own.issuperset(addresses):
        return server._replace(by_loopback=Address(f"{scheme}://localhost:{info.port}").typed)
    return server


def _nearest(addresses: list[str]) -> str:
    """One on a network that this machine is on too, if there is one. As it stands in a URL."""
    networks = [
        ipaddress.ip_network((ip.ip, ip.network_prefix), strict=False)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]

    def is_on_a_network(address: str) -> bool:
        return any(ipaddress.ip_address(address) in network for network in networks)

    best = max(addresses, key=is_on_a_network, default="")
    return f"[{best}]" if ":" in best else best
