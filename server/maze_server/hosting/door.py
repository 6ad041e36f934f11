"""Keeping the ssh door's process running. It ends by itself when this one does, in any way."""

import asyncio
import logging
import secrets
import socket
import subprocess
import sys
from importlib.util import find_spec

import msgspec

from maze_server.config import Config
from maze_server.net.sockets import listen
from maze_server.net.tasks import in_thread
from maze_shared.errors import BadInput, CommandError
from maze_shared.processes import python_environment
from maze_shared.protocol.door import DoorReport, DoorSetup

log = logging.getLogger("maze")

_GOODBYE_SECONDS = 2


def check_door_is_installed() -> None:
    if not find_spec("asyncssh"):
        raise BadInput("--ssh needs the extra: pip install '.[ssh]'")


class DoorProcess:
    """The door reaches the server by `sockets`: on loopback, and with no TLS."""

    def __init__(self, config: Config, port: int) -> None:
        self.token = secrets.token_urlsafe()
        self.port = port
        self.fingerprint = ""
        self.sockets: list[socket.socket] = []
        self._host = config.ssh_host or config.host
        self._folder = config.own_folder / "ssh"
        self._process: subprocess.Popen[bytes] | None = None

    async def open(self) -> None:
        # Listening for a moment gives a port for 0, and the same words for a mistake as --port.
        for trial in listen(self._host, self.port, "--ssh", "--ssh-host"):
            self.port = trial.getsockname()[1]
            trial.close()
        self.sockets = listen("127.0.0.1", 0)
        await self._start()

    async def start_again_when_it_ends(self) -> None:
        assert self._process
        status = await in_thread(self._process.wait)
        log.warning("the ssh door has ended with status %d, and starts again", status)
        await self.close()
        try:
            await self._start()
        except CommandError as error:
            log.warning("%s", error)

    async def close(self) -> None:
        """Visitors get their terminals back, and keep their seats."""
        if process := self._process:
            assert process.stdin and process.stdout
            process.stdin.close()
            await asyncio.wait([in_thread(process.wait)], timeout=_GOODBYE_SECONDS)
            process.kill()
            process.stdout.close()

    async def _start(self) -> None:
        server_url = f"ws://127.0.0.1:{self.sockets[0].getsockname()[1]}"
        host = self._host and self._host.strip("[]")
        setup = DoorSetup(host, self.port, server_url, self.token, str(self._folder))
        variables = python_environment().items()
        process = self._process = subprocess.Popen(
            [sys.executable, "-m", "maze_client.ssh"],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={name: value for name, value in variables if not name.startswith("MAZE_")},
            start_new_session=True,  # so that the host's own terminal can never suspend it
        )
        assert process.stdin and process.stdout
        process.stdin.write(msgspec.json.encode(setup) + b"\n")
        line = await in_thread(process.stdout.readline)
        report = msgspec.json.decode(line or b"{}", type=DoorReport)
        if not report.fingerprint:
            raise CommandError(f"the ssh door cannot start: {report.problem or 'it has crashed'}")
        self.fingerprint = report.fingerprint
