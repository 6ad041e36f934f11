"""The rows on a class: marking it, stopping that, and its final."""

import asyncio
import json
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
from tests.support.levels import MODELS, model_files
from tests.support.maze_lab import write_files
from tests.support.wire import Wire, http, metric

_STUDENTS = 30
_IN_THE_LAB = 28
_LOOPS = 6
_LOOP = "def step(view):\n    while True: pass"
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


def marking_levels(effort):
    with class_on_both_cores(), tempfile.TemporaryDirectory() as folder:
        for number in range(_STUDENTS):
            write_files(Path(folder), model_files(f"s{number}"))
        command = [processes.installed("maze-lab"), "grade", folder, "--level=all", "--csv"]
        began = time.perf_counter()
        rows = subprocess.check_output(command, text=True).splitlines()[1:]
        seconds = time.perf_counter() - began
    if [row.split(",")[-1] for row in rows] != ["120"] * _STUDENTS:
        raise Spoiled("not every model answer earned every point")
    work = f"{_STUDENTS} students on 12 levels"
    return [Line(work, "grade --level all", "under 180 s", f"{seconds:.0f} s", seconds < 180)]


def the_lab(effort):
    async def timed(port, headers, level, code, hand_in=False):
        began = time.perf_counter()
        wanted = {"level": level, "code": code, "hand_in": hand_in}
        answer = await http(port, "/api/lab/run", headers=headers, sent=wanted)
        while answer.body.startswith(b'{"place"'):
            answer = await http(
                port, "/api/lab/run", headers=headers, sent=wanted | {"again": True}
            )
        if code != _LOOP and b"10 of 10 points" not in answer.body:
            raise Spoiled("a model answer did not earn every point")
        return time.perf_counter() - began

    async def sign_in(port, name):
        answer = await http(port, "/api/lab/sign_in", sent={"name": name, "code": ""})
        return {"Maze-Token": json.loads(answer.body)}

    async def beside_loops(port, students, head_start):
        loopers = students[1 : 1 + _LOOPS]
        loops = [asyncio.create_task(timed(port, each, "wall", _LOOP)) for each in loopers]
        await asyncio.sleep(head_start)
        seconds = await timed(port, students[0], "east", MODELS["east"])
        for each in loopers:
            await http(port, "/api/lab/stop", headers=each, sent={})
        await asyncio.gather(*loops)
        return seconds

    async def measure(server):
        port = server.port
        os.sched_setaffinity(server.process.pid, os.sched_getaffinity(0))
        students = [await sign_in(port, f"s{number}") for number in range(_IN_THE_LAB)]
        async with Wire() as wire:
            await (await wire.join(f"ws://{processes.HOST}:{port}")).start_race()
            first = await timed(port, students[0], "east", MODELS["east"])
            handing_in = []
            quick = []
            for _ in range(effort.rounds):
                hand_ins = (timed(port, each, "astar", MODELS["astar"], True) for each in students)
                handing_in += await asyncio.gather(*hand_ins)
                quick += [await beside_loops(port, students, wait) for wait in (0.1, 0.1, 3, 10)]
        return (
            first,
            max(handing_in),
            max(quick),
            await _ticks_on_time(server, "a race beside those"),
        )

    with (
        class_on_both_cores(),
        tempfile.TemporaryDirectory() as empty,
        maze_server({"class": empty}) as server,
    ):
        first, all_in, quick, ticks = uvloop.run(measure(server))
    at_once = f"{_IN_THE_LAB} hand in astar at once, worst"
    beside = f"a quick run beside {_LOOPS} endless loops, worst"
    return [
        Line("the lab", "a server's first run", "under 1.5 s", f"{first:.2f} s", first < 1.5),
        Line("the lab", at_once, "under 15 s", f"{all_in:.1f} s", all_in < 15),
        Line("the lab", beside, "under 3 s", f"{quick:.1f} s", quick < 3),
        ticks,
    ]


async def _ticks_on_time(server, work):
    delay = "maze_tick_delay_seconds"
    on_time = await metric(server.port, f'{delay}_bucket{{le="0.05"}}')
    ticks = await metric(server.port, f"{delay}_count")
    figure, met = f"{on_time / ticks:.1%} of {ticks:.0f}", on_time >= 0.99 * ticks
    return Line(work, "ticks within 50 ms of their time", "at least 99%", figure, met)
