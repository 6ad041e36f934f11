"""The row on a class's final in which some hand-ins never stop thinking."""

import asyncio
import os
import time
from pathlib import Path

import uvloop

from tests.benchmarks import processes
from tests.benchmarks.classroom import class_on_both_cores
from tests.benchmarks.ours import maze_server
from tests.benchmarks.report import Line, Spoiled
from tests.support.wire import Wire

_LOOPS = 3
_MOST_FIRST_SECONDS = 20
_MOST_LATER_SECONDS = 5


def beside_endless_loops(effort):
    """The teacher starts each race as soon as the one before has its results."""

    async def waits(server):
        os.sched_setaffinity(server.process.pid, os.sched_getaffinity(0))
        seconds = []
        async with Wire() as wire, asyncio.timeout(300):
            url = f"ws://{processes.HOST}:{server.port}"
            teacher = await wire.join(url, "watcher", host_key="key")
            for race in range(1, effort.rounds + 2):
                began = time.perf_counter()
                await teacher.send("start")
                while len(teacher.all("course")) < race:
                    await teacher.read()
                seconds.append(time.perf_counter() - began)
                while len(teacher.all("results")) < race:
                    await teacher.read()
                rows = teacher.all("results")[-1]["standings"]
                if sum(row["moves"] > 0 for row in rows) != len(rows) - _LOOPS:
                    raise Spoiled(f"a sound bot sat race {race} out")
        return seconds

    with class_on_both_cores() as folder:
        for number, file in enumerate(sorted(Path(folder).rglob("*.py"))[:_LOOPS]):
            file.write_text(f"def step(view):\n    while True:\n        n = {number}\n")
        with maze_server({"class": folder, "fog": 2, "host_key": "key"}) as server:
            first, *later = uvloop.run(waits(server))
    work = f"a final of 30, with {_LOOPS} endless loops"
    return [
        Line(work, f"wait for {which}", f"{most} s at most", f"{took:.1f} s", took <= most)
        for which, took, most in (
            ("the first race", first, _MOST_FIRST_SECONDS),
            ("a later race, worst", max(later), _MOST_LATER_SECONDS),
        )
    ]
