"""What all visitors share: the limits on them, and how each becomes a player."""

import asyncio
import hmac
from collections import Counter
from functools import lru_cache

from maze_client.net.address import Address
from maze_client.net.memory import Memory
from maze_client.terminal.terminal import Terminal
from maze_shared.protocol.door import TOKEN_HEADER, DoorSetup
from maze_shared.protocol.links import subscriber_network

MOST_VISITORS = 100
MOST_LOGINS = 200  # connections that are not yet visits
LOGIN_SECONDS = 60  # long enough to read a new host's fingerprint, and type a passphrase

_ONE_ADDRESS_SHARE = 0.75  # of either limit. It is high because a whole class shares one address
_PLAYERS_REMEMBERED = 2000
_FRAME_MS_A_VISITOR = 3  # the more there are, the less often others' steps are drawn


class Places:
    """A limited number, of which one address may hold only a share."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._held: Counter[str] = Counter()

    def take(self, address: str) -> bool:
        network = subscriber_network(address)
        is_free = self._held.total() < self._most
        if not (is_free and self._held[network] < _ONE_ADDRESS_SHARE * self._most):
            return False
        self._held[network] += 1
        return True

    def give_back(self, address: str) -> None:
        self._held -= Counter([subscriber_network(address)])


class Door:
    """It knows one server, and nothing of the user who runs it."""

    def __init__(self, setup: DoorSetup, players_key: bytes) -> None:
        self.logins = Places(MOST_LOGINS)
        self.visitors = Places(MOST_VISITORS)
        self.is_closing = False
        # Only in memory, so that nothing which a visitor types reaches a file here.
        self.memory_of = lru_cache(_PLAYERS_REMEMBERED)(lambda secret: Memory())
        self._setup = setup
        self._players_key = players_key
        self._visits: dict[asyncio.Task[None], Terminal] = {}

    def secret_for(self, public_key: bytes) -> str:
        return hmac.digest(self._players_key, public_key, "sha256").hex()[:32]

    def server_for(self, address: str, room: str | None) -> Address:
        """The server's own limits are then applied to the visitor's address, and not the door's."""
        headers = (TOKEN_HEADER, self._setup.token), ("X-Forwarded-For", address)
        return Address(self._setup.server_url, room, door_headers=headers)

    def add_visit(self, task: asyncio.Task[None], terminal: Terminal) -> None:
        self._visits[task] = terminal
        task.add_done_callback(self._end_visit)
        self._share_time()

    async def close(self) -> None:
        self.is_closing = True
        for terminal in self._visits.values():
            terminal.interrupt()
        await asyncio.gather(*self._visits, return_exceptions=True)

    def _end_visit(self, task: asyncio.Task[None]) -> None:
        del self._visits[task]
        self._share_time()

    def _share_time(self) -> None:
        for terminal in self._visits.values():
            terminal.frame_ms = _FRAME_MS_A_VISITOR * len(self._visits)
