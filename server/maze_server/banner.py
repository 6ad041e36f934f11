"""What the server prints when it starts: the lines that people type to join."""

from typing import NamedTuple
from urllib.parse import urlsplit

import click

from maze_server.config import Config
from maze_server.web.addresses import host_names, listens_everywhere, page_urls
from maze_shared.cli.qr import qr_lines
from maze_shared.protocol.limits import DEFAULT_PORT
from maze_shared.protocol.links import ssh_command


class SshDoor(NamedTuple):
    """What a visitor needs to know of it."""

    port: int
    fingerprint: str


def banner(
    config: Config,
    port: int,
    *,
    show_key: bool,
    with_qr: bool = False,
    door: SshDoor | None = None,
) -> str:
    """The ways in come last, under the QR code, so that a window of 24 lines shows them all."""
    names = host_names(config)
    pages = page_urls(config, port)
    scheme = "wss" if config.tls else "ws"
    everywhere = " and every other interface" if listens_everywhere(config) else ""
    hosts = [config.public_url] if config.public_url else [_typed(config, n, port) for n in names]
    password = " --password PASSWORD" if config.password else ""
    commands = [f"maze-client --host {host}{password}" for host in hosts]
    best = 1 if commands[1:] else 0  # to pass on. The first may be for this machine alone
    key = f"--host-key {config.host_key if show_key else 'KEY'}"
    fog = config.factory.options.fog and not config.class_path
    lines = [
        f"Maze Race is listening on {scheme}://{names[0]}:{port}{everywhere}",
        "",
        "To watch the standings:" if fog else "To watch:",
        *(f"  {command} --watch" for command in commands),
        f"To {'see through the fog, ' if fog else ''}start races and kick (keep the key secret):",
        f"  {commands[0]} --watch {key}",
        'For a friend in another town, see "Another town" in docs/hosting.md.',
    ]
    if config.factory.file:
        lines.append(config.factory.summary(config.course.maze, 0))
    if door:
        lines.append(f"The ssh host key's fingerprint is {door.fingerprint}")
    if pages[1:]:
        lines += ["This machine's other addresses:", *(f"  {page}/" for page in pages[1:])]
    lines.append("")
    if with_qr:
        lines += ("  " + click.style(line, fg=16, bg=231) for line in qr_lines(f"{pages[0]}/"))
    ways = {"On a phone": f"{pages[0]}/", "In a terminal": commands[best]}
    if door:
        ways["Over ssh"] = ssh_command(urlsplit(pages[0]).hostname or "", door.port)
    ways["On a TV"] = f"{pages[0]}/tv"
    if config.class_path:
        ways["For the class"] = f"{pages[0]}/lab"
    width = max(map(len, ways)) + 2
    lines += (f"{f'{how}:':{width}}{way}" for how, way in ways.items())
    return "\n".join([*lines, "Ctrl-C stops the server."])


def _typed(config: Config, name: str, port: int) -> str:
    if config.tls:
        name = f"wss://{name}:{port}"
    elif port != DEFAULT_PORT:
        name = f"{name}:{port}"
    return f'"{name}"' if "[" in name else name  # a shell would expand the brackets
