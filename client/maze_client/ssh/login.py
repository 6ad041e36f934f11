"""One connection to the door. Anyone is let in, and can then open one session and nothing else.

Forwarding of any kind is refused, since asyncssh allows only what a method here says yes to.
"""

import asyncio

import asyncssh

from maze_client.ssh.door import LOGIN_SECONDS, Door
from maze_client.ssh.session import Session


class Login(asyncssh.SSHServer):
    """It holds one of the door's places for logins until its visit begins."""

    def __init__(self, door: Door) -> None:
        self._door = door
        self._address = ""
        self._last_key: bytes | None = None
        self._secret: str | None = None
        self._deadline: asyncio.TimerHandle | None = None
        self._has_session = False

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._address = conn.get_extra_info("peername")[0]
        if self._door.logins.take(self._address):
            self._deadline = asyncio.get_running_loop().call_later(LOGIN_SECONDS, conn.abort)
        else:
            conn.abort()
        self._connection = conn

    def connection_lost(self, exc: Exception | None) -> None:
        self._end_login()

    def public_key_auth_supported(self) -> bool:
        return True

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        """A key is only offered here. If the login then succeeds, it was proved."""
        self._last_key = key.public_data
        return True

    def kbdint_auth_supported(self) -> bool:
        return True

    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> bool:
        """This lets in someone who has proved no key, as a guest and with no question."""
        self._last_key = None
        return True

    def auth_completed(self) -> None:
        self._secret = self._door.secret_for(self._last_key) if self._last_key else None

    def session_requested(self) -> Session | bool:
        if self._has_session:
            return False
        self._has_session = True
        return Session(self._door, self._connection, self._secret, self._end_login)

    def _end_login(self) -> None:
        if self._deadline:
            self._deadline.cancel()
            self._deadline = None
            self._door.logins.give_back(self._address)
