"""The names by which other machines can reach this server."""

import ipaddress
import re

import ifaddr
from websockets.http11 import Request

from maze_server.config import Config
from maze_server.net.replies import header
from maze_shared.protocol.links import http_url

_EVERY_INTERFACE = (None, "0.0.0.0", "::")


def own_addresses() -> list[str]:
    """The addresses that another machine might reach this one by. IPv4 ones if there are any."""
    found = [
        ipaddress.ip_address(ip.ip if isinstance(ip.ip, str) else ip.ip[0])
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
    ]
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


def server_url(config: Config, request: Request) -> str:
    """The ws:// URL by which whoever sent this request reaches the server."""
    host = header(request, "Host")
    if not re.fullmatch(r"[A-Za-z0-9.:\[\]-]{1,255}", host):
        host = "ADDRESS"
    return config.public_url or f"{'wss' if config.tls else 'ws'}://{host}"
