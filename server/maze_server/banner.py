"""What the server prints when it starts: the lines that people type to join."""

import ipaddress

import ifaddr

from maze_server.config import Config
from maze_shared.protocol.limits import DEFAULT_PORT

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


def banner(config: Config, port: int, *, show_key: bool) -> str:
    everywhere = config.host in _EVERY_INTERFACE
    names = ["localhost", *own_addresses()] if everywhere else [str(config.host).strip("[]")]
    names = [f"[{name}]" if ":" in name else name for name in names]
    scheme = "wss" if config.tls else "ws"

    def typed(name: str) -> str:
        if config.tls:
            name = f"wss://{name}:{port}"
        elif port != DEFAULT_PORT:
            name = f"{name}:{port}"
        return f'"{name}"' if "[" in name else name  # a shell would expand the brackets

    hosts = [config.public_url] if config.public_url else [typed(name) for name in names]
    password = " --password PASSWORD" if config.password else ""
    commands = [f"maze-client --host {host}{password}" for host in hosts]
    key = f"--host-key {config.host_key if show_key else 'KEY'}"
    fog = config.factory.options.fog
    lines = [
        f"Maze Race is listening on {scheme}://{names[0]}:{port}"
        + (" and every other interface" if everywhere else ""),
        "",
        "To race:",
        *(f"  {command}" for command in commands),
        "To watch the standings:" if fog else "To watch:",
        *(f"  {command} --watch" for command in commands),
        f"To {'see through the fog, ' if fog else ''}start races and kick (keep the key secret):",
        f"  {commands[0]} --watch {key}",
        "",
    ]
    if config.factory.file:
        lines.append(config.factory.summary(config.course.maze, 0))
    return "\n".join([*lines, "Ctrl-C stops the server."])
