"""The rows on the terminal client."""

import asyncio
import re
import subprocess
import sys
import time
from statistics import mean, median

import uvloop

from tests.benchmarks import load
from tests.benchmarks.crowds import THOUSAND
from tests.benchmarks.ours import OurRacer, maze_server
from tests.benchmarks.processes import LOAD_CORE, MEASURED_CORE, cpu_meter, running
from tests.benchmarks.report import Line, Spoiled, median_ratio, percentile
from tests.benchmarks.terminal import maze_client
from tests.support.mazes import shortest_route

_SMALL = (80, 24)
_LARGE = (200, 55)
_MOST_MS = 5
_RIVALS = ",".join(["dfs@10"] * 7)
_LIBRARIES = "import click, msgpack, msgspec, prompt_toolkit, websockets.asyncio.client"
_MOST_TIMES_THE_FLOOR = 1.25
_MAZES = ("39x21", "1001x1001")
_KEYS = {"N": "w", "W": "a", "S": "s", "E": "d"}
_PRESSES = 50
_KEY_GAP_SECONDS = 0.157  # no multiple of a tick, so keys fall on every part of one
_MOST_LAG_MS = 1000

_NAME = "Ariadne"
_CLOCK = re.compile(r"\b(\d+):(\d\d)\b")
_UNDER_WAY = re.compile(r"\A.*\b0:0[1-9]\b")


def key_to_screen(effort):
    lines = []
    for maze in _MAZES:
        work = load.Work("key to screen", rooms=1, seats=1, size=maze)
        keys = [_KEYS[step] for step in shortest_route(work.maze)[:-1]][:_PRESSES]
        for size in (_SMALL, _LARGE):
            waits, sizes = [], []
            for _ in range(effort.rounds):
                with maze_server(work.options | {"bots": _RIVALS}, LOAD_CORE) as server:
                    more_waits, more_sizes = uvloop.run(_type_route(server.port, size, keys))
                waits += more_waits
                sizes += more_sizes
            p95 = percentile(waits, 0.95)
            figure = (
                f"median {median(waits):.1f} ms, p95 {p95:.1f} ms, worst {max(waits):.1f} ms; "
                f"{mean(sizes):.0f} bytes a step"
            )
            measure = f"{size[0]} × {size[1]}, maze {maze.replace('x', ' × ')}, 8 racers"
            goal = f"median under {_MOST_MS} ms"
            lines.append(Line(work.title, measure, goal, figure, median(waits) < _MOST_MS))
    return lines


async def _type_route(port, size, keys):
    """For each key, the milliseconds to the end of the frame that shows it, and its bytes."""
    with maze_client(port, ["--ready", f"--name={_NAME}"], size, MEASURED_CORE) as terminal:
        await terminal.wait_for(_UNDER_WAY)
        presses = []
        for key in keys:
            await asyncio.sleep(_KEY_GAP_SECONDS)
            presses.append(terminal.press(key))
        await asyncio.sleep(2 * _KEY_GAP_SECONDS)
        frames = terminal.frames()
    waits, sizes = [], []
    for moves, pressed in enumerate(presses, 1):
        shown = (frame for frame in frames if re.search(rf"Moves: {moves}\b", frame.top_line))
        if not (frame := next(shown, None)):
            raise Spoiled(f"step {moves} never reached the screen")
        waits.append(1000 * (frame.ended - pressed))
        sizes.append(frame.size)
    return waits, sizes


def first_frame(effort):
    """The client is killed as soon as it has drawn, before it looks for anything nearby."""

    async def home():
        began = time.perf_counter()
        with maze_client(None, [], _SMALL, MEASURED_CORE) as terminal:
            while not (frames := [each for each in terminal.frames() if "Maze" in each.top_line]):
                await asyncio.sleep(0.002)
            terminal.process.kill()
        return frames[0].ended - began

    def floor():
        began = time.perf_counter()
        script = f"{_LIBRARIES}; print(flush=True)"
        with running([sys.executable, "-c", script], MEASURED_CORE, stdout=subprocess.PIPE) as run:
            run.stdout.readline()
            return time.perf_counter() - began

    pairs = [(uvloop.run(home()), floor()) for _ in range(5 * effort.rounds)]
    homes, floors = zip(*pairs, strict=True)
    ratio = median_ratio(homes, floors)
    figure = f"{median(homes):.2f} s, which is {ratio:.2f} × importing its libraries"
    goal = f"{_MOST_TIMES_THE_FLOOR} × at most"
    return [Line("the home screen", "first frame", goal, figure, ratio <= _MOST_TIMES_THE_FLOOR)]


def watcher_of_1000(effort):
    with OurRacer.serve(THOUSAND) as server:
        cpu, lag_ms, rate = uvloop.run(_watch(server, 2 * effort.seconds))
    work, goal = "a watcher of 1,000 racers", f"keeps up: under {_MOST_LAG_MS} ms"
    return [
        Line(work, "lag of its race clock, worst", goal, f"{lag_ms:.0f} ms", lag_ms < _MOST_LAG_MS),
        Line(work, "CPU at 200 × 55", "", f"{cpu:.2f} of a core, for {rate:.1f} frames a second"),
    ]


async def _watch(server, seconds):
    with maze_client(server.port, ["--watch"], _LARGE, LOAD_CORE) as terminal:
        await terminal.wait_for(re.compile(r"\S"))
        async with load.racing(OurRacer, server, THOUSAND, seconds) as crowd:
            began, meter = time.perf_counter(), cpu_meter(terminal.process)
            await crowd.measure()
            ended, cpu = time.perf_counter(), meter()
        frames = [frame for frame in terminal.frames() if frame.ended > began]
    zero = min(racer.zero for racer in crowd.racers)
    lag = _worst_lag(frames, zero, began + load.WARM_UP_SECONDS, ended)
    return cpu, 1000 * lag, len(frames) / (ended - began)


def _worst_lag(frames, zero, since, until):
    """The longest that a time stayed on the screen after the race's clock had passed it."""
    lags = []
    replaced = [frame.ended for frame in frames[1:]] + [until]
    for frame, gone in zip(frames, replaced, strict=False):
        if gone >= since:
            clock = _CLOCK.search(frame.top_line)
            stale_from = 60 * int(clock[1]) + int(clock[2]) + 1 if clock else 0
            lags.append(gone - zero - stale_from)
    if not lags:
        raise Spoiled("the watcher drew nothing during the race")
    return max(0, *lags)


def idle_in_the_lobby(effort):
    async def idle(port):
        with maze_client(port, [f"--name={_NAME}"], _SMALL, MEASURED_CORE) as terminal:
            await terminal.wait_for(re.compile(_NAME))
            await asyncio.sleep(1)
            meter = cpu_meter(terminal.process)
            await asyncio.sleep(effort.seconds)
            terminal.frames()
            return meter()

    with maze_server({}, LOAD_CORE) as server:
        cpu = uvloop.run(idle(server.port))
    return [Line("a client in the lobby", "CPU", "", f"{cpu:.1%} of a core")]
