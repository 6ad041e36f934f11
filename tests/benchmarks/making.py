"""The rows on making and solving mazes."""

import subprocess
import sys
import time
import tracemalloc
from functools import partial
from importlib.util import find_spec
from statistics import mean, median

from maze_shared.mazes.generators import GENERATORS
from maze_shared.mazes.search import SOLVERS, Search
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import RaceOptions, parse_options
from tests.benchmarks import processes
from tests.benchmarks.report import Line, Spoiled, median_ratio

_SIDE = 601
_SIDES_TENFOLD = (127, 401)
_MOST_GROWTH = 15
_WALLED_CORNER = 0

_MAZELIB = f"""
from mazelib import Maze
from mazelib.generate.Prims import Prims

maze = Maze(1)
maze.generator = Prims({_SIDE // 2}, {_SIDE // 2})
maze.generate()
print(maze)
"""


def against_mazelib(effort):
    line = Line(f"making a {_SIDE} × {_SIDE} maze", "whole command", "at least 5 × mazelib", "")
    if not find_spec("mazelib"):
        return [line._replace(figure="skipped: mazelib is not installed")]
    command = [processes.installed("maze-lab"), "generate", f"--size={_SIDE}x{_SIDE}", "--seed=1"]
    ours, theirs = [], []
    for _ in range(effort.rounds):
        ours.append(_time_command(command))
        theirs.append(_time_command([sys.executable, "-c", _MAZELIB]))
    ratio = median_ratio(theirs, ours)
    figure = f"{ratio:.1f} × as fast: {median(ours):.2f} s (mazelib {median(theirs):.2f} s)"
    return [line._replace(figure=figure, met=ratio >= 5)]


def _time_command(command):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    began = time.perf_counter()
    with processes.running(command, processes.MEASURED_CORE, **pipes) as process:
        drawing, complaint = process.communicate()
        took = time.perf_counter() - began
    if process.returncode or len(drawing) < _SIDE * _SIDE:
        raise Spoiled(f"no maze was printed\n{complaint.decode()}")
    return took


def ten_times_the_tiles(effort):
    lines = []
    for name in GENERATORS:
        jobs = [partial(_factory(side, name).course, 1) for side in _SIDES_TENFOLD]
        lines.append(_growth(f"make, {name}", *jobs, effort.rounds))
    mazes = [_factory(side, "prim").maze(1) for side in _SIDES_TENFOLD]
    for name, solver in SOLVERS.items():
        jobs = [partial(_search_all, solver, maze) for maze in mazes]
        lines.append(_growth(f"solve, {name}", *jobs, effort.rounds))
    return lines


def _factory(side, algorithm):
    return CourseFactory.of(parse_options({"size": f"{side}x{side}", "algorithm": algorithm}))


def _search_all(solver, maze):
    """A goal in the wall makes a solver visit every tile, so that luck plays no part."""
    Search(solver, maze, [maze.start], [_WALLED_CORNER]).finish()


def _growth(measure, small, large, rounds):
    # Ten small jobs last as long as a large one, and so meet as much noise.
    pairs = [(mean(_seconds(small) for _ in range(10)), _seconds(large)) for _ in range(rounds)]
    small_times, large_times = zip(*pairs, strict=True)
    slower = median_ratio(large_times, small_times)
    small_peak, large_peak = _peak_megabytes(small), _peak_megabytes(large)
    larger = large_peak / small_peak
    figure = (
        f"time {slower:.1f} × ({median(small_times):.3f} to {median(large_times):.3f} s), "
        f"memory {larger:.1f} × ({small_peak:.2f} to {large_peak:.2f} MB)"
    )
    met = max(slower, larger) <= _MOST_GROWTH
    return Line("ten times the tiles", measure, f"at most {_MOST_GROWTH} ×", figure, met)


def _seconds(job):
    began = time.process_time()
    job()
    return time.process_time() - began


def _peak_megabytes(job):
    tracemalloc.start()
    try:
        job()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def best_route(effort):
    factory, times = CourseFactory.of(RaceOptions(size=(201, 201), gems=14)), []
    for seed in range(effort.rounds):
        began = time.perf_counter()
        factory.course(seed)
        times.append(time.perf_counter() - began)
    seconds = median(times)
    return [
        Line("14 gems in 201 × 201", "make and solve", "under 2 s", f"{seconds:.2f} s", seconds < 2)
    ]
