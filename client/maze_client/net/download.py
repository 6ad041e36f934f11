"""Fetching a replay from a server."""

from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import HTTPSHandler, ProxyHandler, build_opener

from maze_client.net.address import Address
from maze_shared.errors import CommandError
from maze_shared.protocol.links import http_url
from maze_shared.records.replay import MAX_REPLAY_BYTES


def download_replay(address: Address, id: str) -> bytes:
    proxies = ProxyHandler({} if address.is_local else None)
    opener = build_opener(proxies, HTTPSHandler(context=address.tls()))
    url = f"{http_url(address.url)}/replays/{quote(id, '')}"
    try:
        with opener.open(url, timeout=10) as response:
            return bytes(response.read(MAX_REPLAY_BYTES + 1))
    except HTTPError as error:
        why = "has no such replay: check the id" if error.code == 404 else f"said {error.code}"
        raise CommandError(f"{address.url} {why}") from None
    except (OSError, HTTPException, ValueError) as error:
        cause = getattr(error, "reason", error)
        raise CommandError(f"cannot fetch the replay from {address.url} ({cause})") from None
