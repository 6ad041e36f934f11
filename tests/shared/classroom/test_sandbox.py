"""What a hand-in can reach, and how it fails. All that it aims at is made by the test."""

import re
import socket

import pytest

from maze_shared.classroom import sandbox as sandbox_module
from maze_shared.classroom.run_ahead import Run, run_ahead
from maze_shared.classroom.sandbox import Code
from tests.support.mazes import maze

HALL = maze("#######", "#S   E#", "#######")


@pytest.fixture
def run(sandbox, tmp_path):
    """Run a bot whose `step` has this body, which starts on line 2."""

    def run(*body, fog=0, seed=1, drawn=HALL, **files):
        (folder := tmp_path / "own").mkdir(exist_ok=True)
        files["bot"] = "def step(view):\n" + "".join(f"    {line}\n" for line in body)
        for name, code in files.items():
            (folder / f"{name}.py").write_text(code)
        steps, failure = run_ahead(Code(sandbox, folder, "bot.py"), drawn, fog, seed, 20)
        return Run(steps, failure and str(failure))

    return run


@pytest.mark.parametrize(
    "modules",
    [
        "csv, json, datetime",
        pytest.param("fractions, decimal, pprint, logging, doctest", marks=pytest.mark.slow),
    ],
)
def test_a_bot_has_the_standard_library_its_helpers_and_its_own_files(run, modules):
    imports = f"import {modules}, helper"
    api = "from maze_shared.bots import Point, Step, View"
    assert run(imports, api, "return open('helper.py').read()[-1]", helper="# E") == ("EEEE", None)


@pytest.mark.parametrize(
    "attempt",
    [
        "open({teachers!r}).read()",
        "open('../marks.txt').read()",
        "open({teachers!r}, 'w')",
        "open('new.txt', 'w')",
        "open('bot.py', 'a').write('x')",
        "os.remove('bot.py')",
        "os.listdir({teachers!r}[:-10])",
        "os.environ['HOME']",
        "os.system('true')",
        "__import__('socket').socket().connect(('127.0.0.1', {port}))",
        "__import__('socket').socket().bind(('127.0.0.1', 0))",
    ],
)
def test_nothing_else_can_be_reached(run, tmp_path, attempt):
    (teachers := tmp_path / "marks.txt").write_text("secret")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        line = attempt.format(teachers=str(teachers), port=listener.getsockname()[1])
        steps, failure = run("import os", line, "return 'E'")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert (steps, failure.endswith("at line 3 of bot.py")) == ("", True), failure
    assert re.match("crashed: (Permission|FileNotFound|Key|Attribute|OS)Error", failure)
    assert teachers.read_text() == "secret"
    assert [path.name for path in (tmp_path / "own").iterdir()] == ["bot.py"]


def test_under_fog_no_object_holds_more_than_the_view(run):
    grids = "[o.tiles for o in gc.get_objects() if type(o).__name__ == 'Maze']"
    _, failure = run("import gc", f"return max(sum(k != 2 for k in t) for t in {grids})", fog=1)
    assert failure.startswith("returned 9,")


def test_its_own_module_comes_before_the_librarys_unless_that_is_an_old_bot(run):
    body = "from queue import WAY", "import random", "return random.choice(WAY)"
    assert run(*body, queue="WAY = 'E'", random="def step(view): pass") == ("EEEE", None)


RECURSES = "import functools\n@functools.cache\ndef down(n):\n    return down(n + 1)\n"


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (
            ["n = 0", "while True:", "    n += 1"],
            "thought for more than 0.01 s, at line 3 of bot.py",
        ),
        (["x = 1", "sum(range(10**12))"], "thought for more than 0.01 s, at line 3 of bot.py"),
        (["return ''"], "thought for more than 0.01 s"),
        (["import time", "while time.time(): pass"], "thought for more than 0.01 s, at line 3"),
        (
            ["import time", "time.sleep(99)"],
            "called sleep, which a bot may not, at line 3 of bot.py",
        ),
        (
            ["import select", "select.select([], [], [], 99)"],
            "waited, which a bot may not, at line 3",
        ),
        (["return step(view)"], "RecursionError: maximum recursion depth exceeded, at line 2"),
        (["import sys, deep", "sys.setrecursionlimit(10**6)", "deep.down(0)"], "line 4 of deep.py"),
        (["x = bytearray(2**30)"], "ran out of memory, at line 2 of bot.py"),
        (["while True: print('x' * 9999)"], "flooded its output, at line 2 of bot.py"),
        (
            ["import numpy"],
            "imports numpy, which the sandbox does not have (hand it in with the bot",
        ),
        (["import os", "os._exit(3)"], "called exit"),
        (["input()"], "input() has nothing to read"),
        (["import json", "json.dumps = lambda answer: '[1]'"], "broke the sandbox's own code"),
    ],
)
def test_a_bot_that_goes_wrong_fails_with_its_reason_and_line(run, monkeypatch, body, reason):
    if "thought" in reason:
        monkeypatch.setattr(sandbox_module, "THINKING_SECONDS", 0.01)
        monkeypatch.setattr(sandbox_module, "_FUEL_TO_FIND_THE_LINE", 10**8)
    assert reason in run(*body, deep=RECURSES).failure


def test_clocks_and_randomness_repeat_exactly(run):
    sources = "time.time(), time.perf_counter(), os.urandom(4), random.Random().random()"
    first, again, other = (
        run("import os, random, time", f"raise Exception({sources})", seed=seed).failure
        for seed in (1, 1, 2)
    )
    assert first == again != other
    assert first.startswith("crashed: Exception: (1000000000.")
