"""What the server prints when it starts: the lines that people type to join."""

import click

from maze_server.config import Config
from maze_server.web.addresses import host_names, listens_everywhere, page_urls
from maze_shared.cli.qr import qr_lines
from maze_shared.protocol.limits import DEFAULT_PORT


def banner(config: Config, port: int, *, show_key: bool, with_qr: bool = False) -> str:
    everywhere = listens_everywhere(config)
    names, pages = host_names(config), page_urls(config, port)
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
    fog = config.factory.options.fog and not config.class_path
    lines = [
        f"Maze Race is listening on {scheme}://{names[0]}:{port}"
        + (" and every other interface" if everywhere else ""),
        "",
        "To race in a terminal:",
        *(f"  {command}" for command in commands),
        "To watch the standings:" if fog else "To watch:",
        *(f"  {command} --watch" for command in commands),
        f"To {'see through the fog, ' if fog else ''}start races and kick (keep the key secret):",
        f"  {commands[0]} --watch {key}",
        'For a friend in another town, see "Another town" in docs/hosting.md.',
        "",
    ]
    if config.factory.file:
        lines.append(config.factory.summary(config.course.maze, 0))
    # These come last, so that the code is still in view in a window of 24 lines.
    if config.class_path:
        lines.append(f"For the class: {pages[0]}/lab")
    if config.class_path and config.class_path.is_dir():
        lines.append(f"For the teacher, with the host key: {pages[0]}/lab/teacher")
    lines.append(f"For a TV or a projector: {pages[0]}/tv")
    lines += ["To race or watch from a phone or a browser:", *(f"  {page}/" for page in pages)]
    if with_qr:
        lines += ("  " + click.style(line, fg=16, bg=231) for line in qr_lines(f"{pages[0]}/"))
    return "\n".join([*lines, "Ctrl-C stops the server."])
