"""A server's ssh door, and OpenSSH's own client for it. Nothing of the user's own is read."""

import shutil
import subprocess

from tests.support.programs import skip_or_fail
from tests.support.terminal import Terminal


class Door:
    def __init__(self, server, folder):
        if not shutil.which("ssh"):
            skip_or_fail("OpenSSH is not installed")
        self.server = server
        self.port = int(server.wait_for(r"ssh -p (\d+) ")[1])
        self._folder = folder

    def key(self, name):
        path = self._folder / f"key-{name}"
        if not path.exists():
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", path], check=True)
        return path

    def options(self, key=None):
        settings = {
            "Port": self.port,
            "User": "loginname",
            "UserKnownHostsFile": self._folder / "known_hosts",
            "StrictHostKeyChecking": "accept-new",
            "IdentityAgent": "none",
            "IdentitiesOnly": "yes",
            "IdentityFile": key or "none",
            "LogLevel": "ERROR",
        }
        return ["-F", "none", *(f"-o{name}={value}" for name, value in settings.items())]

    def visit(self, *command, key=None, options=(), **more):
        arguments = [*self.options(key), *options, "-t", "127.0.0.1", *command]
        return Terminal(shutil.which("ssh"), *arguments, **more)

    def run(self, program, *arguments):
        return subprocess.run(
            [program, *self.options(), *map(str, arguments)],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=60,
        )
