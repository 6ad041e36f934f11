"""Starting the programs that are measured, each on its core, and reading what they use."""

import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil

from tests.benchmarks.report import Spoiled

HOST = "127.0.0.1"

_CORES = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else [None]
LOAD_CORE, MEASURED_CORE = _CORES[0], _CORES[-1]


class Server(NamedTuple):
    process: psutil.Process
    port: int


def pin(core):
    if core is not None:
        os.sched_setaffinity(0, {core})


def unpin():
    if _CORES != [None]:
        os.sched_setaffinity(0, _CORES)


def installed(name):
    """One of the commands that were installed with this Python."""
    return Path(sys.executable).with_name(name)


def flags(options):
    return [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]


@contextmanager
def running(command, core, variables=(), **streams):
    """A process with a home of its own, and none of the caller's `MAZE_*` settings."""
    with tempfile.TemporaryDirectory() as home:
        env = {name: value for name, value in os.environ.items() if not name.startswith("MAZE_")}
        env |= dict.fromkeys(["HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"], home) | dict(variables)
        with psutil.Popen(command, env=env, preexec_fn=lambda: pin(core), **streams) as process:
            try:
                yield process
            finally:
                _stop(process)


def _stop(process):
    if process.poll() is None:
        process.terminate()
        try:
            process.wait(3)
        except psutil.TimeoutExpired:
            process.kill()


@contextmanager
def serving(command, core=MEASURED_CORE, variables=()):
    """A server whose first line of output holds its address."""
    with (
        tempfile.TemporaryFile("w+") as log,
        running(command, core, variables, stdout=subprocess.PIPE, stderr=log) as process,
    ):
        try:
            if not (address := re.search(rb"ws://\S+:(\d+)", process.stdout.readline())):
                raise Spoiled("the server did not start")
            yield Server(process, int(address[1]))
        except Spoiled as fault:
            log.seek(0)
            raise Spoiled(f"{fault}\nThe server's log ends:\n{log.read()[-1500:]}") from None


def cpu_seconds(process):
    times = process.cpu_times()
    return times.user + times.system + times.children_user + times.children_system


def megabytes(process):
    return process.memory_info().rss / 1e6


def cpu_meter(process):
    """A function that gives the share of a core that the process has used from now on."""
    used, began = cpu_seconds(process), time.perf_counter()
    return lambda: (cpu_seconds(process) - used) / (time.perf_counter() - began)
