"""Counting open connections against the server's limit, and against each address's part of it."""

import hmac
import ipaddress
from collections import Counter
from contextlib import suppress

from maze_shared.protocol.links import subscriber_network

SPARE_CONNECTIONS = 64  # kept open past the limit, just long enough to be told so
_SPARE_FOR_ONE_ADDRESS = 16
_SERVER_FULL = "The server has all the connections it can hold. Try again soon."
_ADDRESS_FULL = "Your address has all the connections that one address may hold. Close some."


def most_for_one_address(limit: int) -> int:
    """Three quarters, rounded up. It is high because a whole class shares one address."""
    return -(-3 * limit // 4)


def _is_loopback(address: str) -> bool:
    with suppress(ValueError):
        ip = ipaddress.ip_address(address)
        return bool((getattr(ip, "ipv4_mapped", None) or ip).is_loopback)
    return False


class Slots:
    """The counts of all connections."""

    def __init__(self, limit: int, *, behind_proxy: bool, door_token: str = "") -> None:
        self.limit = limit
        self.behind_proxy = behind_proxy
        self._door_token = door_token.encode()
        # Each has a count for every network that is limited, and under None the count of all.
        self.admitted: Counter[str | None] = Counter()
        self.refused: Counter[str | None] = Counter()

    def take(self, address: str) -> "Slot":
        return Slot(self, address, limited=not (self.behind_proxy or _is_loopback(address)))

    def is_door(self, token: str) -> bool:
        given = token.encode(errors="replace")
        return bool(given) and hmac.compare_digest(given, self._door_token)


class Slot:
    """One connection's place in the count."""

    def __init__(self, slots: Slots, address: str, *, limited: bool) -> None:
        self._slots = slots
        self._counted_in: Counter[str | None] | None = None
        self.network = subscriber_network(address)
        self.limited = limited  # whether the limits for one address apply
        self.refusal: str | None = None  # why it gets nothing but /healthz and /metrics
        self._count()

    @property
    def is_open(self) -> bool:
        return self._counted_in is not None

    @property
    def can_be_answered(self) -> bool:
        refused = self._slots.refused
        own = refused[self.network] if self.limited else 0
        return not self.refusal or (
            refused[None] <= SPARE_CONNECTIONS and own <= _SPARE_FOR_ONE_ADDRESS
        )

    def note_forwarded(self, header: str, door_token: str) -> None:
        """From a proxy or the ssh door, the last entry of `X-Forwarded-For` is the real address."""
        is_believed = self._slots.behind_proxy or self._slots.is_door(door_token)
        if is_believed and header and self.is_open:
            self.release()
            self.network = subscriber_network(header.rpartition(",")[2].strip())
            self.limited = True
            self._count()

    def release(self) -> None:
        counts = self._counted_in
        self._counted_in = None
        if counts is not None:
            for key in self._keys():
                counts[key] -= 1
                if not counts[key]:
                    del counts[key]

    def _count(self) -> None:
        slots = self._slots
        self.refusal = None
        if slots.admitted[None] >= slots.limit:
            self.refusal = _SERVER_FULL
        elif self.limited and slots.admitted[self.network] >= most_for_one_address(slots.limit):
            self.refusal = _ADDRESS_FULL
        self._counted_in = slots.refused if self.refusal else slots.admitted
        self._counted_in.update(self._keys())

    def _keys(self) -> list[str | None]:
        return [None, self.network] if self.limited else [None]
