"""Which pages may open a WebSocket, and naming the ways in which a proxy can be set up wrongly."""

import logging
from urllib.parse import urlsplit

from maze_shared.protocol.links import http_url

log = logging.getLogger("maze")

_OTHER_ORIGIN = (
    "The page's address is not one that the server knows as its own. If it is behind a proxy or a "
    "tunnel, start it with --public-url, or have the proxy pass on the Host header."
)
_NO_UPGRADE = (
    "A proxy in front of the server does not pass WebSockets on. It must use HTTP/1.1, and forward "
    "the Upgrade and Connection headers."
)


class ProxyFaults:
    """It logs each fault once, and can explain it to a page."""

    def __init__(self, public_url: str | None) -> None:
        self._public = _origin(http_url(public_url)) if public_url else None
        self._logged: set[str] = set()

    def wrong_origin(self, origin: str, host: str) -> str | None:
        """Browsers always name the page's origin. Some libraries name the server itself."""
        same_host = origin.partition("://")[2].lower() == host.lower()
        if not origin or same_host or (self._public and _origin(origin) == self._public):
            return None
        return self._log_once(_OTHER_ORIGIN)

    def no_upgrade(self) -> str:
        return self._log_once(_NO_UPGRADE)

    def explain(self, origin: str, host: str) -> str:
        """Why a page that can fetch this cannot open its WebSocket."""
        if _NO_UPGRADE in self._logged:
            return self.wrong_origin(origin, host) or _NO_UPGRADE
        blocked = "The server answers, but something on the way to it blocks WebSockets."
        return self.wrong_origin(origin, host) or f"{blocked} Try again, or try another network."

    def _log_once(self, sentence: str) -> str:
        if sentence not in self._logged:
            self._logged.add(sentence)
            log.warning("a client could not connect. %s", sentence)
        return sentence


def _origin(url: str) -> tuple[str, str | None, int] | None:
    try:
        parts = urlsplit(url)
        return parts.scheme, parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)
    except ValueError:
        return None
