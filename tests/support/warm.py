"""A process that has imported the project once, and forks to become any of its commands.

Importing is most of what a short command costs. `processes.py` starts this, and talks to it.
"""

import atexit
import gc
import importlib
import json
import os
import pkgutil
import runpy
import socket
import sys
import threading
from contextlib import suppress

MOST_REQUEST_BYTES = 2**20
IMPORTED_FIRST = (
    "maze_client.bot.cli",
    "maze_client.cli",
    "maze_client.own_server",
    "maze_client.errands",
    "maze_client.home",
    "maze_client.tools.cli",
    "maze_server.cli",
    "maze_server.server",
    "openskill.models",
    "segno",
    "uvloop",
)


def next_request(requests):
    """Return only in a fork, with what it is to become. This process ends with the tests."""
    while True:
        text, files, _, _ = socket.recv_fds(requests, MOST_REQUEST_BYTES, 4)
        if not text:
            collect_forks()
            os._exit(0)
        if os.fork() == 0:
            requests.close()
            replies, *streams = files
            fork_and_report(replies, streams)
            return json.loads(text), streams
        for file in files:
            os.close(file)
        collect_forks()


def collect_forks():
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def fork_and_report(replies, streams):
    """Return in a new process. This one stays as its parent, to report its id and its status."""
    if pid := os.fork():
        for stream in streams:
            os.close(stream)
        with suppress(OSError):
            os.write(replies, b"%d" % pid)
            status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
            os.write(replies, b"%d" % status)
        os._exit(0)
    os.close(replies)


def take_surroundings(request, streams):
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    if request["own_terminal"]:
        os.setsid()
        take_terminal()
    sys.stdin = sys.__stdin__ = reopened(sys.stdin, "r", by_line=False)
    sys.stdout = sys.__stdout__ = reopened(sys.stdout, "w", by_line=os.isatty(1))
    sys.stderr = sys.__stderr__ = reopened(sys.stderr, "w", by_line=True)
    os.chdir(request["cwd"])
    os.environ.clear()
    os.environ.update(request["env"])


def take_terminal():
    import fcntl
    import termios

    fcntl.ioctl(0, termios.TIOCSCTTY, 0)


def reopened(stream, mode, by_line):
    """A standard stream remembers what kind of file it was opened on."""
    buffering = 1 if by_line else -1
    return open(stream.fileno(), mode, buffering, stream.encoding, stream.errors, closefd=False)


def become(request):
    for name, value in request["limits"].items():
        pkgutil.resolve_name(name)  # so that a limit which has been renamed is noticed
        module, _, limit = name.rpartition(".")
        setattr(sys.modules[module], limit, value)
    sys.argv = request["args"]
    runpy.run_path(sys.argv[0], run_name="__main__")


def end(status):
    """All that Python does as it exits, except to free each object, which would copy every page."""
    threading._shutdown()
    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.stderr):
        if stream:
            stream.flush()
    os._exit(status)


def serve_forks(requests):
    for name in IMPORTED_FIRST:
        importlib.import_module(name)
    gc.freeze()  # or each fork's first collection would copy every page
    request, streams = next_request(requests)
    take_surroundings(request, streams)
    try:
        become(request)
    except SystemExit as ending:
        if not isinstance(ending.code, int):
            raise
        end(ending.code)


if __name__ == "__main__":
    how, given = sys.argv[1:]
    if how == "--fork":
        serve_forks(socket.socket(fileno=int(given)))
    else:
        become(json.loads(given))
