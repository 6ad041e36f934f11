"""One of the commands on a real pty, with its screen read through pyte."""

import os
import re
import select
import struct
import threading
import time
from contextlib import suppress

import psutil
import pyte
import pytest

from tests.support.processes import start
from tests.support.servers import PATIENCE

fcntl = pytest.importorskip("fcntl", reason="this system has no ptys")
termios = pytest.importorskip("termios")

KEYS = str.maketrans("NESW", "wdsa")
UP, DOWN, RIGHT = (f"\x1b[{letter}" for letter in "ABC")
SHIFT_DOWN = "\x1b[1;2B"
_END_OF_FRAME = b"\x1b[0m"


class Terminal:
    def __init__(self, name, *args, size=(80, 24), env=None, **options):
        self.raw = b""
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self._lock = threading.RLock()
        self._master, self._slave = os.openpty()
        self._modes = termios.tcgetattr(self._slave)
        self.resize(*size)
        self.process = start(
            name,
            *args,
            streams=[self._slave] * 3,
            env={"TERM": "xterm-256color"} | (env or {}),
            own_terminal=True,
            **options,
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        with suppress(OSError):
            while select.select([self._master], [], []):
                with self._lock:
                    if not (data := os.read(self._master, 65536)):
                        return
                    self.raw += data
                    self._stream.feed(data)

    @property
    def lines(self):
        with self._lock:
            rows, columns = range(self.screen.lines), range(self.screen.columns)
            return ["".join(self.screen.buffer[y][x].data for x in columns) for y in rows]

    @property
    def text(self):
        return "\n".join(self.lines)

    def cell(self, glyph):
        """The first cell that shows a glyph, below the status line."""
        with self._lock:
            rows = (self.screen.buffer[y] for y in range(1, self.screen.lines))
            return next(row[x] for row in rows for x in sorted(row) if row[x].data == glyph)

    def type(self, keys):
        os.write(self._master, keys.encode())

    def click(self, words):
        """On the first place that shows them, once one does."""
        before = self.wait_for(f"(?s)(.*?){words}")[1].split("\n")
        self.type(f"\x1b[<0;{len(before[-1]) + 1};{len(before)}M")

    def resize(self, columns, rows):
        with self._lock:
            self.screen.resize(rows, columns)
        fcntl.ioctl(self._master, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def wait_for(self, pattern):
        """Wait until the screen matches, with no frame half drawn, and return the match."""
        deadline = time.monotonic() + PATIENCE
        while True:
            with self._lock:
                if self._has_whole_frame() and (match := re.search(pattern, self.text)):
                    return match
            assert time.monotonic() < deadline, f"never saw {pattern!r}:\n{self.text}"
            time.sleep(0.02)

    def _has_whole_frame(self):
        """The command has stopped writing, and all that it wrote has been read."""
        is_running = False
        with suppress(psutil.NoSuchProcess):
            is_running = psutil.Process(self.process.pid).status() == psutil.STATUS_RUNNING
        if is_running and not self.raw.endswith(_END_OF_FRAME):
            return False
        return self._slave is None or not select.select([self._master], [], [], 0)[0]

    @property
    def is_as_found(self):
        switches = self.raw.count(b"\x1b[?1049h") - self.raw.count(b"\x1b[?1049l")
        return termios.tcgetattr(self._master) == self._modes and not switches

    def wait_for_exit(self):
        """Return the exit status, having checked that the terminal is as it was found."""
        status = self.process.wait(PATIENCE)
        assert termios.tcgetattr(self._master) == self._modes
        self._release()
        assert self.raw.count(b"\x1b[?1049h") == self.raw.count(b"\x1b[?1049l")
        assert self.raw.rfind(b"\x1b[?25l") <= self.raw.rfind(b"\x1b[?25h")
        assert b"Traceback" not in self.raw
        return status

    @property
    def last_words(self):
        """The lines printed after the full screen was left."""
        tail = self.raw.rpartition(b"\x1b[?1049l")[2].decode()
        return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", tail).strip().splitlines()

    def _release(self):
        if self._slave is not None:
            os.close(self._slave)
            self._slave = None
            self._reader.join(PATIENCE)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()
        self._release()
        os.close(self._master)
