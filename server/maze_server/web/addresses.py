"""The names by which other machines can reach this server."""

import ipaddress
import re
import socket
from contextlib import suppress

import ifaddr

from maze_server.config import Config
from maze_shared.protocol.links import http_url

_EVERY_INTERFACE = (None, "0.0.0.0", "::")
_LOOPBACK = re.compile(r"(localhost|127(\.[0-9]+){3}|\[::1\]|0\.0\.0\.0)(:[0-9]+)?", re.IGNORECASE)
_ELSEWHERE = {socket.AF_INET: "192.0.2.1", socket.AF_INET6: "2001:db8::1"}  # reserved for examples


def default_route_addresses() -> list[str]:
    """Connecting a UDP socket sends nothing. It only has the system choose a route."""
    found = []
    for family, elsewhere in _ELSEWHERE.items():
        with suppress(OSError), socket.socket(family, socket.SOCK_DGRAM) as probe:
            probe.connect((elsewhere, 9))
            found.append(probe.getsockname()[0])
    return found


def own_addresses() -> list[str]:
    """Those that others might reach, the default route's first. IPv4 ones if there are any."""
    listed = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips)
    texts = [*default_route_addresses(), *(ip if isinstance(ip, str) else ip[0] for ip in listed)]
    found = dict.fromkeys(map(ipaddress.ip_address, texts))
    usable = [ip for ip in found if not (ip.is_loopback or ip.is_link_local)]
    return [str(ip) for ip in [ip for ip in usable if ip.version == 4] or usable][:4]


def listens_everywhere(config: Config) -> bool:
    return config.host in _EVERY_INTERFACE


def host_names(config: Config) -> list[str]:
    """As they stand in a URL. On every interface, `localhost` comes first."""
    names = [str(config.host).strip("[]")]
    if listens_everywhere(config):
        names = ["localhost", *own_addresses()]
    return [f"[{name}]" if ":" in name else name for name in names]


def page_urls(config: Config, port: int) -> list[str]:
    """The page's addresses, with the best one to share first."""
    if config.public_url:
        return [http_url(config.public_url)]
    names = host_names(config)
    return [f"{'https' if config.tls else 'http'}://{name}:{port}" for name in names[1:] or names]


class Addresses:
    """What to tell a client that came with this `Host` header."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._best_page_url: str | None = None
        self.ssh_port: int | None = None

    def listening_on(self, port: int, ssh_port: int | None) -> None:
        self.ssh_port = ssh_port
        self._best_page_url = page_urls(self._config, port)[0]

    def websocket_url(self, host: str) -> str:
        if not re.fullmatch(r"[A-Za-z0-9.:\[\]-]{1,255}", host):
            host = "ADDRESS"
        return self._config.public_url or f"{'wss' if self._config.tls else 'ws'}://{host}"

    def better_page_url(self, host: str) -> str | None:
        """The address that a client came by is the best to pass on, unless it is loopback."""
        return self._best_page_url if _LOOPBACK.fullmatch(host) else None

    def page_url(self, host: str) -> str:
        return self.better_page_url(host) or http_url(self.websocket_url(host))

    def shared_url(self, host: str) -> str:
        """For a line that goes to a chat. Nobody else can open a solo game."""
        return "" if self._config.solo else self.page_url(host)
