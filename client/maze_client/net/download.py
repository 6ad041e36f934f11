"""Fetching from a server over HTTP."""

from http.client import HTTPException
from typing import TypeVar
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import HTTPSHandler, ProxyHandler, Request, build_opener

import msgspec

from maze_client.net.address import Address
from maze_shared.errors import CommandError
from maze_shared.protocol.links import http_url
from maze_shared.replays.replay import MAX_REPLAY_BYTES

T = TypeVar("T")


class NotFound(CommandError):
    pass


def download_replay(address: Address, id: str) -> bytes:
    return _download(address, f"/replays/{quote(id, '')}", "has no such replay: check the id", {})


def fetch_json(
    address: Address, path: str, kind: type[T], password: str | None, secret: str | None = None
) -> T:
    headers = {"Authorization": f"Bearer {quote(password, '')}"} if password else {}
    headers |= {"Maze-Secret": secret} if secret else {}
    data = _download(address, path, "does not have that", headers)
    try:
        return msgspec.json.decode(data, type=kind)
    except (ValueError, RecursionError):
        raise CommandError(f"{address.url} is broken, or not a Maze Race server") from None


def _download(address: Address, path: str, if_missing: str, secrets: dict[str, str]) -> bytes:
    proxies = ProxyHandler({} if address.is_local else None)
    opener = build_opener(proxies, HTTPSHandler(context=address.tls()))
    request = Request(http_url(address.url) + path)
    for name, value in secrets.items():
        request.add_unredirected_header(name, value)
    try:
        with opener.open(request, timeout=10) as response:
            return bytes(response.read(MAX_REPLAY_BYTES + 1))
    except HTTPError as error:
        if error.code == 404:
            raise NotFound(f"{address.url} {if_missing}") from None
        why = "needs its password: give it with --password"
        if error.code != 401:
            in_words = error.headers.get_content_type() == "text/plain"
            words = error.read(300).decode(errors="replace") if in_words else ""
            why = f"said {error.code} {words}".strip()
        raise CommandError(f"{address.url} {why}") from None
    except (OSError, HTTPException, ValueError) as error:
        cause = getattr(error, "reason", error)
        raise CommandError(f"cannot fetch from {address.url} ({cause})") from None
