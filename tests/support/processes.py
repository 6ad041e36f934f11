"""Starting the installed commands, each as a real process, and without its imports if possible."""

import atexit
import functools
import json
import os
import select
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from tests.support import warm

COMMANDS = ("maze-server", "maze-client", "maze-bot", "maze-lab")
_READ_AS_PYTHON_STARTS = ("PYTHON", "LANG", "LC_", "TZ")
_FIRST_ENVIRONMENT = os.environ | {"PYTHONUTF8": "1"}
_WARM = (sys.executable, "-P", warm.__file__)
_CAN_FORK = sys.platform == "linux"  # macOS's own libraries do not survive a fork


def command(name):
    """The path of one of the project's installed commands. A whole path is left as it is."""
    return str(Path(sys.executable).parent / name)


def start(
    name, *args, streams, env=None, cwd=None, own_terminal=False, limits=None, fresh=False, **popen
):
    """Start a command with three files as its standard `streams`. `env` adds to the environment.

    `limits` gives new values to the product's constants, by their dotted names. With `fresh`, or
    with anything that Python reads only as it starts, the command gets a new Python.
    """
    args = [command(name), *map(str, args)]
    added = {variable: str(value) for variable, value in (env or {}).items()}
    env = os.environ | {"PYTHONUTF8": "1"} | added
    request = {"args": args, "limits": limits or {}}
    starts_alike = _start_up_part(env) == _start_up_part(_FIRST_ENVIRONMENT)
    if _CAN_FORK and name in COMMANDS and starts_alike and not (fresh or popen):
        surroundings = {
            "env": env,
            "cwd": str(Path(cwd or ".").resolve()),
            "own_terminal": own_terminal,
        }
        return Fork(request | surroundings, streams)
    if limits:
        args = [*_WARM, "--once", json.dumps(request)]
    if own_terminal:
        popen |= {"start_new_session": True, "preexec_fn": warm.take_terminal}
    stdin, stdout, stderr = streams
    return subprocess.Popen(
        args, stdin=stdin, stdout=stdout, stderr=stderr, env=env, cwd=cwd, **popen
    )


def _start_up_part(env):
    return {name: value for name, value in env.items() if name.startswith(_READ_AS_PYTHON_STARTS)}


class Fork:
    """A command that `warm.py` has become. It is used as a `subprocess.Popen` is."""

    def __init__(self, request, streams):
        self.args = request["args"]
        self.returncode = None
        self._replies, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            files = [
                file if isinstance(file, int) else file.fileno() for file in (theirs, *streams)
            ]
            socket.send_fds(_warm_process(), [json.dumps(request).encode()], files)
        self.pid = self._read_number()

    def _read_number(self):
        reply = self._replies.recv(32)
        assert reply, "the process that commands are forked from has ended"
        return int(reply)

    def wait(self, timeout=None):
        if self.returncode is None:
            if not select.select([self._replies], [], [], timeout)[0]:
                raise subprocess.TimeoutExpired(self.args, timeout)
            self.returncode = self._read_number()
            self._replies.close()
        return self.returncode

    def poll(self):
        with suppress(subprocess.TimeoutExpired):
            self.wait(0)
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


@functools.cache
def _warm_process():
    """The socket on which it takes requests. It ends when that is closed."""
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        process = subprocess.Popen(
            [*_WARM, "--fork", str(theirs.fileno())],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            env=_FIRST_ENVIRONMENT,
            pass_fds=[theirs.fileno()],
        )
    atexit.register(process.wait)
    atexit.register(ours.close)
    return ours
