"""Slowing down guesses at passwords, keys, tokens and room codes."""

import asyncio
from collections import deque
from collections.abc import Callable

PENALTY_SECONDS = 0.2
# A token is too long to guess, and after a restart a whole class comes back with stale ones.
TOKEN_PENALTY_SECONDS = 0.01

Attempt = Callable[[], str | None]  # returns the error's code if it was a wrong guess


class Throttle:
    """After a wrong guess, the address's next attempt waits, however many connections it has.

    Right answers wait in the same line, or a guesser would know a wrong one by the delay. They
    cost nothing once they reach its head, so a whole class gets in at once.
    """

    def __init__(self) -> None:
        self._lines: dict[str, deque[Attempt]] = {}

    def queue(self, network: str, attempt: Attempt) -> None:
        if network in self._lines:
            self._lines[network].append(attempt)
        else:
            self._lines[network] = deque([attempt])
            self._serve(network)

    def _serve(self, network: str) -> None:
        line = self._lines.pop(network)
        while line:
            if wrong := line.popleft()():
                self._lines[network] = line
                penalty = TOKEN_PENALTY_SECONDS if wrong == "bad_token" else PENALTY_SECONDS
                asyncio.get_running_loop().call_later(penalty, self._serve, network)
                return
