"""The addresses of a server's page."""

import re
from urllib.parse import unquote

MAIN_ROOM = "main"
REPLAY_ID = "[A-Za-z0-9-]{1,64}"


def http_url(websocket_url: str) -> str:
    return "http" + websocket_url.removeprefix("ws")


def room_link(page_url: str, code: str) -> str:
    """`page_url` has no slash at its end."""
    return f"{page_url}/" if code == MAIN_ROOM else f"{page_url}/room/{code}"


def room_code(typed: str) -> str:
    """A room's code, from the code as it was typed or from a whole link, punctuation and all."""
    if "/" in typed:
        found = re.search("/room/([^/?#]+)", typed)
        typed = unquote(found[1]) if found else MAIN_ROOM
    code = re.sub(r"[\W_]", "", typed).upper()
    return MAIN_ROOM if code == MAIN_ROOM.upper() else code
