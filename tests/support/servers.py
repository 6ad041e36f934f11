"""Servers for tests to talk to, on loopback only: in this process, or the real command."""

import asyncio
import os
import re
import subprocess
import tempfile
import time
from contextlib import asynccontextmanager, closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

from maze_server.config import Config
from maze_server.server import Server
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import OPTIONS, parse_options
from tests.support.processes import command, start

PATIENCE = int(os.environ.get("TEST_PATIENCE", 30))  # seconds: only a failing test waits this long
HOUR_MS = 3_600_000
# A server with these limits waits for a test, where it would go on without a slow person or disk.
UNHURRIED = {
    "maze_server.programmes.party.CHOOSING_MS": HOUR_MS,
    "maze_server.people.start_rule.LONGEST_WAIT_MS": HOUR_MS,
    "maze_server.people.start_rule.STRAGGLER_MS": HOUR_MS,
    "maze_server.hosting.recorder._RESULTS_WAIT_SECONDS": PATIENCE,
    "maze_server.hosting.recorder._SHUTDOWN_SECONDS": PATIENCE,
    "maze_shared.modes.race.SETTING_OFF_MS": HOUR_MS,
    "maze_shared.modes.race.TRYING_MS": HOUR_MS,
}
ON_LOOPBACK = ("--host", "127.0.0.1", "--port", "0")


class Hosted(Server):
    def __init__(self, config):
        super().__init__(config)
        self.config = config

    @property
    def url(self):
        return f"{'wss' if self.config.tls else 'ws'}://127.0.0.1:{self.port}"


@asynccontextmanager
async def hosted(tmp_path, **settings):
    """A server on this loop. Race options are given as typed, and the rest go to `Config`.

    A `course` is raced every time. Results are kept in `tmp_path / "data"`.
    """
    race = {name: settings.pop(name) for name in OPTIONS if name in settings}
    if "course" in settings:
        race.setdefault("seed", 0)
    factory = CourseFactory.of(parse_options(race))
    if "course" not in settings:
        settings["course"] = factory.course(factory.next_seed())
    settings.setdefault("data", tmp_path / "data")
    async with Hosted(Config(factory=factory, host="127.0.0.1", **settings)) as server:
        yield server


async def eventually(condition):
    """Wait until `condition()` is true, and return its value."""
    async with asyncio.timeout(PATIENCE):
        while not (value := condition()):
            await asyncio.sleep(0.01)
    return value


def server_command(*args):
    return [command("maze-server"), *ON_LOOPBACK, *map(str, args)]


class ServerProcess:
    def __init__(self, process, folder):
        self.process = process
        self._folder = folder
        self.url = self.wait_for(r"wss?://[\d.]+:\d+(?=\s)")[0]
        self.port = int(self.url.rpartition(":")[2])

    @property
    def output(self):
        """Its standard output so far."""
        return (self._folder / "output").read_text("utf-8", "replace")

    @property
    def log(self):
        """Its standard error so far."""
        return (self._folder / "log").read_text("utf-8", "replace")

    def wait_for(self, pattern):
        """Block until its output or its log matches, and return the match."""
        deadline = time.monotonic() + PATIENCE
        while True:
            hopeless = self.process.poll() is not None or time.monotonic() > deadline
            if match := re.search(pattern, self.output + self.log):
                return match
            assert not hopeless, f"the server never said {pattern!r}:\n{self.log}"
            time.sleep(0.02)

    def wait_for_steps(self, steps):
        """A client shows a step before the server has it. Wait for that before ending one."""
        deadline = time.monotonic() + PATIENCE
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)) as http:
            while True:
                http.request("GET", "/metrics")
                applied = re.search(rb"(?m)^maze_steps_total (.*)", http.getresponse().read())[1]
                if float(applied) >= steps:
                    return
                assert time.monotonic() < deadline, f"the server applied only {applied} steps"
                time.sleep(0.02)


@contextmanager
def server_process(*args, **options):
    """The real `maze-server`, once it listens. The options are those of `processes.start`."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # Files, because a pipe that nobody reads would stall the server once it was full.
        with (
            Path(os.devnull).open("rb") as nothing,
            (folder / "output").open("wb") as output,
            (folder / "log").open("wb") as log,
        ):
            streams = nothing, output, log
            process = start("maze-server", *ON_LOOPBACK, *args, streams=streams, **options)
        try:
            yield ServerProcess(process, folder)
        finally:
            process.terminate()
            try:
                process.wait(PATIENCE)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
