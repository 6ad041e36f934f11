"""The addresses of a server's page."""

MAIN_ROOM = "main"
REPLAY_ID = "[A-Za-z0-9-]{1,64}"


def http_url(websocket_url: str) -> str:
    return "http" + websocket_url.removeprefix("ws")


def room_link(page_url: str, code: str) -> str:
    """`page_url` has no slash at its end."""
    return f"{page_url}/" if code == MAIN_ROOM else f"{page_url}/room/{code}"
