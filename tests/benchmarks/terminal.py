"""The real `maze-client` on a pseudo-terminal, with the time at which each byte came out."""

import asyncio
import os
import termios
import time
from contextlib import contextmanager
from typing import NamedTuple

import pyte

from tests.benchmarks import processes
from tests.benchmarks.report import Spoiled

_VARIABLES = {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8", "NO_COLOR": ""}
_PAUSE_SECONDS = 0.002  # a pty hands over a large frame in pieces, closer together than this
_PATIENCE_SECONDS = 30


class Frame(NamedTuple):
    ended: float
    size: int
    top_line: str


@contextmanager
def maze_client(port, arguments, size, core):
    """With no port it is given no server."""
    host = [f"--host={processes.HOST}:{port}"] if port else []
    command = [processes.installed("maze-client"), *host, *arguments]
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, size[::-1])
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
    loop = asyncio.get_running_loop()
    try:
        with processes.running(command, core, _VARIABLES, **streams) as process:
            terminal = Terminal(process, ours, size)
            loop.add_reader(ours, terminal.read)
            yield terminal
    finally:
        loop.remove_reader(ours)
        os.close(ours)
        os.close(theirs)


class Terminal:
    """Output is only stored as it comes. It is drawn later, when the time taken does no harm."""

    def __init__(self, process, descriptor, size):
        self.process = process
        self._descriptor = descriptor
        self._screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self._screen)
        self._bursts = []

    def read(self):
        data, now = os.read(self._descriptor, 2**16), time.perf_counter()
        if self._bursts and now - self._bursts[-1][0] < _PAUSE_SECONDS:
            data = self._bursts.pop()[1] + data
        self._bursts.append((now, data))

    def press(self, key):
        """Type a key, and return when that was."""
        now = time.perf_counter()
        os.write(self._descriptor, key.encode())
        return now

    def frames(self):
        """Those that have come since the last call."""
        frames = []
        for ended, data in self._bursts:
            self._stream.feed(data)
            top = self._screen.buffer[0]
            line = "".join(top[column].data for column in range(self._screen.columns))
            frames.append(Frame(ended, len(data), line))
        self._bursts = []
        if self.process.poll() is not None:
            raise Spoiled(f"the client has stopped\n{self._text()}")
        return frames

    async def wait_for(self, pattern):
        deadline = time.perf_counter() + _PATIENCE_SECONDS
        while not pattern.search(self._text()):
            if time.perf_counter() > deadline:
                raise Spoiled(f"the screen never showed {pattern.pattern}\n{self._text()}")
            await asyncio.sleep(0.1)
            self.frames()

    def _text(self):
        return "\n".join(line.rstrip() for line in self._screen.display).rstrip()
