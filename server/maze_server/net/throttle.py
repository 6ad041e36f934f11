"""Slowing down guesses at passwords, keys, tokens and room codes."""

import asyncio
import ipaddress
from collections import deque
from collections.abc import Callable

PENALTY_SECONDS = 0.2
# A token is too long to guess, and after a restart a whole class comes back with stale ones.
TOKEN_PENALTY_SECONDS = 0.01

Attempt = Callable[[], str | None]  # returns the error's code if it was a wrong guess


def subscriber_network(address: str) -> str:
    """One name for all the addresses that one subscriber is likely to have."""
    try:
        ip = ipaddress.ip_address(address)
    except ValueError:
        return "unknown"
    if ip.version == 4:
        return str(ip)
    return str(ip.ipv4_mapped or ipaddress.ip_network((int(ip), 64), strict=False))


class Throttle:
    """After a wrong guess, the address's next attempt waits, however many connections it has.

    Right answers wait in the same line, or a guesser would know a wrong one by the delay. They
    cost nothing once they reach its head, so a whole class gets in at once.
    """

    def __init__(self) -> None:
        self._lines: dict[str, deque[Attempt]] = {}

    def queue(self, address: str, attempt: Attempt) -> None:
        address = subscriber_network(address)
        if address in self._lines:
            self._lines[address].append(attempt)
        else:
            self._lines[address] = deque([attempt])
            self._serve(address)

    def _serve(self, address: str) -> None:
        line = self._lines.pop(address)
        while line:
            if wrong := line.popleft()():
                self._lines[address] = line
                penalty = TOKEN_PENALTY_SECONDS if wrong == "bad_token" else PENALTY_SECONDS
                asyncio.get_running_loop().call_later(penalty, self._serve, address)
                return
