"""The addresses of a server, and of those who come to it."""

import ipaddress
import re
import shlex
from urllib.parse import quote, unquote

MAIN_ROOM = "main"
REPLAY_ID = "[A-Za-z0-9-]{1,64}"
_SSH_PORT = 22


def http_url(websocket_url: str) -> str:
    return "http" + websocket_url.removeprefix("ws")


def room_link(page_url: str, code: str) -> str:
    """`page_url` has no slash at its end."""
    return f"{page_url}/" if code == MAIN_ROOM else f"{page_url}/room/{code}"


def ssh_command(host: str, port: int, code: str | None = None) -> str:
    """With a room's code after the host, ssh has to be told to ask for a terminal."""
    words = ["ssh", *(["-t"] if code else []), *([] if port == _SSH_PORT else ["-p", str(port)])]
    return shlex.join([*words, host.strip("[]").lstrip("-"), *([code] if code else [])])


def with_password(link: str, password: str | None) -> str:
    """What follows the # never reaches a server or its logs."""
    return f"{link}#password={quote(password, safe='')}" if password else link


def link_password(link: str) -> str | None:
    return unquote(link.strip().partition("#password=")[2]) or None


def room_code(typed: str) -> str:
    """A room's code, from the code as it was typed or from a whole link, punctuation and all."""
    if "/" in typed:
        found = re.search("/room/([^/?#]+)", typed)
        typed = unquote(found[1]) if found else MAIN_ROOM
    code = re.sub(r"[\W_]", "", typed).upper()
    return MAIN_ROOM if code == MAIN_ROOM.upper() else code


def subscriber_network(address: str) -> str:
    """One name for all the addresses that one subscriber is likely to have."""
    try:
        ip = ipaddress.ip_address(address)
    except ValueError:
        return "unknown"
    if ip.version == 4:
        return str(ip)
    return str(ip.ipv4_mapped or ipaddress.ip_network((int(ip), 64), strict=False))
