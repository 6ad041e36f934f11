"""The rows on a class: marking it, stopping that, and its final."""

import asyncio
import os
import re
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import uvloop

from maze_shared.classroom.build import built_sandbox
from tests.benchmarks import processes
from tests.benchmarks.ours import maze_server
from tests.benchmarks.report import Line, Spoiled
from tests.support.wire import Wire, http, metric

_STUDENTS = 30
_DOCS = Path(__file__).parents[2] / "docs" / "bots.md"


@contextmanager
def class_on_both_cores():
    first_bot = re.search(r"(?s)```python\n(.*?)```", _DOCS.read_text("utf-8"))[1]
    os.sched_setaffinity(0, {processes.LOAD_CORE, processes.MEASURED_CORE})
    built_sandbox(print)
    with tempfile.TemporaryDirectory() as folder:
        for number in range(_STUDENTS):
            Path(folder, f"s{number}_{number}_1_bot.py").write_text(f"{first_bot}# {number}\n")
        yield folder
    processes.pin(processes.LOAD_CORE)


def marking(effort):
    work = f"{_STUDENTS} hand-ins on 10 mazes"
    with class_on_both_cores() as folder:
        command = [processes.installed("maze-lab"), "grade", folder, "--seed=1", "--fog=2", "--csv"]
        began = time.perf_counter()
        rows = subprocess.check_output(command, text=True).splitlines()[1:]
        seconds = time.perf_counter() - began
        if [row.split(",")[2] for row in rows] != ["10"] * _STUDENTS:
            raise Spoiled("not every hand-in finished every maze")
        Path(folder, "a_loop.py").write_text("while True: pass")
        with subprocess.Popen(command) as process:
            time.sleep(3)
            began = time.perf_counter()
            process.send_signal(signal.SIGINT)
        stop = time.perf_counter() - began
    return [
        Line(work, "maze-lab grade", "under 60 s", f"{seconds:.0f} s", seconds < 60),
        Line(work, "from Ctrl-C to its end", "under 1 s", f"{stop:.2f} s", stop < 1),
    ]


def the_final(effort):
    async def watch(server):
        os.sched_setaffinity(server.process.pid, os.sched_getaffinity(0))
        async with Wire() as wire:
            watcher = await wire.join(f"ws://{processes.HOST}:{server.port}", "watcher")
            async with asyncio.timeout(300):
                while len(watcher.all("results")) < effort.rounds:
                    await watcher.read()
        return await _ticks_on_time(server, f"--class with {_STUDENTS} bots")

    with (
        class_on_both_cores() as folder,
        maze_server({"class": folder, "fog": 2, "speed": 100}) as server,
    ):
        return [uvloop.run(watch(server))]


def the_lab(effort):
    code = re.search(r"(?s)```python\n(.*?)```", _DOCS.read_text("utf-8"))[1]

    async def one_run(port, student):
        headers, began = {"Maze-Secret": f"{student:022}"}, time.perf_counter()
        answer = await http(port, "/api/lab/run", headers=headers, sent={"code": code, "fog": 2})
        while answer.body.startswith(b'{"place"'):
            answer = await http(port, "/api/lab/result", headers=headers)
        if b"Finished in" not in answer.body:
            raise Spoiled("a run did not finish")
        return time.perf_counter() - began

    async def measure(server):
        os.sched_setaffinity(server.process.pid, os.sched_getaffinity(0))
        async with Wire() as wire:
            await (await wire.join(f"ws://{processes.HOST}:{server.port}")).start_race()
            first = await one_run(server.port, 0)
            rounds = [
                max(await asyncio.gather(*(one_run(server.port, n) for n in range(28))))
                for _ in range(effort.rounds)
            ]
        return first, max(rounds), await _ticks_on_time(server, "a race beside those runs")

    with (
        class_on_both_cores(),
        tempfile.TemporaryDirectory() as empty,
        maze_server({"class": empty}) as server,
    ):
        first, all_done, ticks = uvloop.run(measure(server))
    return [
        Line("the lab", "a server's first run", "under 1.5 s", f"{first:.2f} s", first < 1.5),
        Line("the lab", "28 runs at once, worst", "under 10 s", f"{all_done:.1f} s", all_done < 10),
        ticks,
    ]


async def _ticks_on_time(server, work):
    delay = "maze_tick_delay_seconds"
    on_time = await metric(server.port, f'{delay}_bucket{{le="0.05"}}')
    ticks = await metric(server.port, f"{delay}_count")
    figure, met = f"{on_time / ticks:.1%} of {ticks:.0f}", on_time >= 0.99 * ticks
    return Line(work, "ticks within 50 ms of their time", "at least 99%", figure, met)
