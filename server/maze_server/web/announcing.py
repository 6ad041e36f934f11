"""Telling the terminals on this network that the server is here, by multicast DNS."""

import asyncio
import ipaddress
import logging
import secrets
import socket
import threading
from contextlib import suppress

from maze_server.config import Config
from maze_server.net.tasks import in_thread
from maze_server.web.addresses import listens_everywhere, own_addresses
from maze_shared.files import write_atomically
from maze_shared.names import clean_name, made_up_name
from maze_shared.protocol.limits import NEARBY_SERVICE

log = logging.getLogger("maze")

_RECORDS_LAST_SECONDS = 5  # so that a server that is killed soon goes from the lists
_GOODBYE_SECONDS = 1


def is_announced(config: Config, sockets: list[socket.socket]) -> bool:
    """A class's server and a public one are for people who have been given the address."""
    by_invitation = config.class_path or config.public_url or config.behind_proxy or config.cluster
    return config.announce and not by_invitation and bool(_beyond_loopback(sockets))


def _beyond_loopback(sockets: list[socket.socket]) -> list[str]:
    bound = (each.getsockname()[0] for each in sockets)
    return [address for address in bound if not ipaddress.ip_address(address).is_loopback]


def kept_name(config: Config) -> str:
    """It is made up, so that it gives away nothing about the machine or its owner."""
    path = config.own_folder / "nearby-name"
    with suppress(OSError):
        if name := clean_name(path.read_text("utf-8", "replace"), ""):
            return name
    name = made_up_name(secrets.randbits(32))
    with suppress(OSError):
        write_atomically(path, name.encode())
    return name


class Announcement:
    """It has a thread of its own, so that it delays neither the start nor a tick."""

    def __init__(self, config: Config, sockets: list[socket.socket]) -> None:
        self._config = config
        self._bound = _beyond_loopback(sockets)
        self._port = sockets[0].getsockname()[1]
        self._stop = threading.Event()
        self._thread = in_thread(self._run)

    async def close(self) -> None:
        self._stop.set()
        await asyncio.wait([self._thread], timeout=_GOODBYE_SECONDS)

    def _run(self) -> None:
        import zeroconf

        config = self._config
        id = f"maze-{secrets.token_hex(6)}"
        facts = {
            "name": kept_name(config),
            "password": "1" if config.password else "0",
            "tls": "1" if config.tls else "0",
            "everywhere": "1" if listens_everywhere(config) else "0",
        }
        service = zeroconf.ServiceInfo(
            NEARBY_SERVICE,
            f"{id}.{NEARBY_SERVICE}",
            port=self._port,
            properties=facts,
            server=f"{id}.local.",
            host_ttl=_RECORDS_LAST_SECONDS,
            parsed_addresses=own_addresses() if listens_everywhere(config) else self._bound,
        )
        try:
            with zeroconf.Zeroconf() as mdns:
                # The name is random, so it need not spend two seconds on asking whether it is free.
                mdns.register_service(service, cooperating_responders=True)
                self._stop.wait()
        except (OSError, RuntimeError, zeroconf.Error) as error:
            log.info("terminals nearby cannot be told of this server (%s)", error)
