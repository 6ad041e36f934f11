"""Finding the other servers through Redis. Nothing about any room is kept there.

`maze:servers` maps each server's id to its URL. It never expires, so that a server which pauses
keeps its id and its rooms. `maze:alive:ID` does expire, and only steers clients.
"""

import asyncio
import hashlib
import logging
import ssl
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from http.client import HTTPException
from itertools import product
from typing import Any, cast
from urllib.request import ProxyHandler, build_opener

from redis import RedisError
from redis.asyncio import Redis

from maze_server.hosting.ids import ALPHABET, SERVER_ID_LENGTH
from maze_shared.errors import BadInput, CommandError
from maze_shared.protocol.links import http_url

log = logging.getLogger("maze")

_SERVERS = "maze:servers"
_BEAT_SECONDS = 0.5
_ALIVE_MS = 2000
_TIMEOUT_SECONDS = 1.0
# After Redis returns empty, a peer gets this many beats to show that it is alive.
_MISSES_UNTIL_DEAD = 4
_MISSES_UNTIL_FORGOTTEN = 180  # 90 s, by when its clients have stopped trying
_CLOSED = -1  # in place of a count of rooms: it takes no more
_FAILURES = (RedisError, OSError)


@dataclass
class Peer:
    """A server, as it describes itself to the others."""

    url: str
    rooms: int
    misses: int
    probe: "asyncio.Task[bool] | None" = None  # whether it is only paused, asked once a heartbeat


def _alive(id: str) -> str:
    return f"maze:alive:{id}"


def _ids_for(url: str) -> Iterator[str]:
    """Every id, in an order that the URL fixes, so that a restart finds its old one."""
    ids = ("".join(letters) for letters in product(ALPHABET, repeat=SERVER_ID_LENGTH))
    yield from sorted(ids, key=lambda id: hashlib.sha256((id + url).encode()).digest())


def _may_be_paused(url: str) -> bool:
    """A paused server takes a request and says nothing. A dead one, or its proxy, refuses."""
    opener = build_opener(ProxyHandler({}))
    try:
        with opener.open(f"{http_url(url)}/healthz", timeout=_TIMEOUT_SECONDS):
            return True
    except (OSError, HTTPException, ValueError) as error:
        cause = getattr(error, "reason", error)
        return isinstance(cause, TimeoutError | ssl.SSLCertVerificationError)


class Cluster:
    """This server's entry in the list, and what it knows of the others."""

    def __init__(self, redis_url: str, url: str, rooms: Callable[[], int | None]) -> None:
        """`rooms` counts this server's rooms, or gives None if it takes no more."""
        self.id = ""
        self._url = url
        self._rooms = rooms
        self._peers: dict[str, Peer] = {}
        self._reachable = True
        self._beaten = asyncio.Event()
        try:
            # redis-py types each command as sync or async, whichever client it is on.
            self._redis: Any = Redis.from_url(redis_url, decode_responses=True)
        except ValueError:
            raise BadInput("--cluster takes a redis://, rediss:// or unix:// URL") from None

    async def join(self) -> None:
        try:
            if not await self._ask(self._redis.exists(_SERVERS)):
                # Redis may have just restarted: let running servers write their ids back first.
                await asyncio.sleep(2 * _BEAT_SECONDS)
            await self._ask(self._claim_id())
            await self._wait_for_same_url_to_lapse()
            await self._ask(self._beat())
        except _FAILURES as error:
            raise CommandError(
                f"cannot use Redis ({str(error) or 'no answer'}): start it, or check --cluster"
            ) from None

    async def keep_heartbeat(self) -> None:
        while True:
            await asyncio.sleep(_BEAT_SECONDS)
            try:
                await self._ask(self._beat())
            except (*_FAILURES, CommandError):
                if self._reachable:
                    log.warning("Redis is not answering: going on with the servers already known")
                self._reachable = False
                # After a failover, the open connections lead to a node that is now read-only.
                with suppress(*_FAILURES):
                    await self._ask(self._redis.connection_pool.disconnect())
            else:
                if not self._reachable:
                    log.warning("Redis is back")
                self._reachable = True
            self._beaten.set()
            self._beaten = asyncio.Event()

    async def leave(self) -> None:
        with suppress(*_FAILURES):
            async with asyncio.timeout(0.3):
                if await self._redis.hget(_SERVERS, self.id) == self._url:
                    await self._redis.hdel(_SERVERS, self.id)
                    await self._redis.delete(_alive(self.id))
                await self._redis.aclose()

    async def locate(self, id: str) -> str | None:
        """The URL of the server that has this id, if it is running or only paused."""
        if not self._is_running(id) and self._reachable:
            await self._beaten.wait()  # it may have started since the last beat
        peer = self._peers.get(id)
        if not peer or peer.misses >= _MISSES_UNTIL_FORGOTTEN:
            return None
        if self._is_running(id):
            return peer.url
        peer.probe = peer.probe or asyncio.create_task(asyncio.to_thread(_may_be_paused, peer.url))
        return peer.url if await asyncio.shield(peer.probe) else None

    async def place(self) -> str | None:
        """The URL of a server that has fewer rooms than this one, if there is one."""
        own = self._rooms()
        if not self._reachable and own is not None:
            return None
        if own is None and self._reachable and not self._takers():
            await self._beaten.wait()  # in an upgrade, one may have started since the last beat
        best = min(self._takers(), key=lambda peer: peer.rooms, default=None)
        if not best or (own is not None and own <= best.rooms):
            return None
        best.rooms += 1  # or a burst between two beats would all go one way
        return best.url

    def _takers(self) -> list[Peer]:
        return [peer for peer in self._peers.values() if peer.rooms != _CLOSED]

    def _is_running(self, id: str) -> bool:
        return id in self._peers and self._peers[id].misses < _MISSES_UNTIL_DEAD

    async def _ask(self, question: Awaitable[Any]) -> Any:
        async with asyncio.timeout(_TIMEOUT_SECONDS):
            return await question

    async def _claim_id(self) -> None:
        urls = await self._redis.hgetall(_SERVERS)
        for id in sorted(_ids_for(self._url), key=lambda id: urls.get(id) != self._url):
            if urls.get(id, self._url) == self._url:
                await self._redis.hsetnx(_SERVERS, id, self._url)
                if await self._redis.hget(_SERVERS, id) == self._url:
                    self.id = id
                    return
        raise CommandError(f"every server id is taken: delete old servers from the hash {_SERVERS}")

    async def _wait_for_same_url_to_lapse(self) -> None:
        """A crashed server with this URL soon stops looking alive. A running one does not."""
        for _ in range(int(_ALIVE_MS / 1000 / _BEAT_SECONDS) + 2):
            if await self._ask(self._say_alive(if_lapsed=True)):
                return
            await asyncio.sleep(_BEAT_SECONDS)
        self.id = ""
        raise BadInput(f"a running server already has --public-url {self._url}: give each its own")

    async def _say_alive(self, *, if_lapsed: bool = False) -> bool:
        rooms = self._rooms()
        count = _CLOSED if rooms is None else rooms
        return bool(await self._redis.set(_alive(self.id), count, px=_ALIVE_MS, nx=if_lapsed))

    async def _beat(self) -> None:
        redis = self._redis
        if await redis.hsetnx(_SERVERS, self.id, self._url):
            # Redis has lost the directory. Restore it for peers too, which may be paused.
            for id, peer in self._peers.items():
                await redis.hsetnx(_SERVERS, id, peer.url)
        urls = cast(dict[str, str], await redis.hgetall(_SERVERS))
        if self.id not in urls:
            return
        if urls[self.id] != self._url:
            await self._claim_id()
            log.warning("another server took this one's id while it was cut off: now %s", self.id)
            return
        await self._say_alive()
        counts = dict(zip(urls, await redis.mget([_alive(id) for id in urls]), strict=True))
        del urls[self.id]
        self._peers = {id: self._updated(id, url, counts[id]) for id, url in urls.items()}

    def _updated(self, id: str, url: str, count: str | None) -> Peer:
        if count is not None:
            return Peer(url, int(count), 0)
        misses = self._peers[id].misses + 1 if id in self._peers else _MISSES_UNTIL_DEAD
        return Peer(url, _CLOSED, misses)
