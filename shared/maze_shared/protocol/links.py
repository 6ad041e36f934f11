"""The addresses of a server's page."""

import re
from urllib.parse import quote, unquote

MAIN_ROOM = "main"
REPLAY_ID = "[A-Za-z0-9-]{1,64}"


def http_url(websocket_url: str) -> str:
    return "http" + websocket_url.removeprefix("ws")


def room_link(page_url: str, code: str) -> str:
    """`page_url` has no slash at its end."""
    return f"{page_url}/" if code == MAIN_ROOM else f"{page_url}/room/{code}"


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
