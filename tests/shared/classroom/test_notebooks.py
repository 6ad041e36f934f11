"""A notebook gives the Python that Jupyter would run."""

import json
from pathlib import PurePosixPath

import pytest

from maze_shared.classroom.python_text import files_in

BOT = "def step(view):\n    return 'S'"


def sources(*cells):
    cells = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    files = files_in("work.ipynb", json.dumps({"cells": cells}).encode())
    return {str(PurePosixPath(path)): file.data.decode() for path, file in files.items()}


@pytest.mark.parametrize(
    ("cell", "x"),
    [
        ("! pip install numpy", 0),
        ("!echo it's (open\nx = 1", 1),
        (" !ls", 0),
        ("pip install numpy", 0),
        ("%matplotlib inline", 0),
        ("x = !ls", []),
        ("step?\n??step\nstep??", 0),
        ("if True:\n    !ls\n    x = 1", 1),
        ("%time x = 2", 2),
        ("x = %time 1 + 2", 3),
        ("%%time\nx = 4", 4),
        ("%%timeit\nx = 5", 0),
        ("%%bash\nls -l", 0),
        ("%%writefile maze.txt\n#S  E#\nnot Python", 0),
        ("get_ipython().system('ls')", 0),
        ("display('done', raw=True)", 0),
        ("from IPython.display import HTML as H, clear_output\nclear_output(H('a'))", 0),
        ("from __future__ import annotations\nx: Nothing = 6", 6),
        ("x = (7\n % 4)", 3),
        ("x = 7 \\\n % 4", 3),
        ("x = [1  # it's )\n != 2]", [True]),
        ("x = '''\n!keep\n%this?\n'''", "\n!keep\n%this?\n"),
        ("x = '(' # why?\n!ls", "("),
    ],
)
def test_ipythons_commands_are_left_out_and_python_is_left_alone(cell, x):
    exec(sources("x = 0", BOT, cell)["work.py"], names := {})
    assert (names["x"], names["step"](None)) == (x, "S")


def test_a_file_that_a_cell_writes_is_there_to_import_or_to_run():
    helper = "%%writefile tools.py\nWAY = 'S'", "%%writefile -a tools.py\nMORE = 1"
    files = sources(*helper, "%run tools.py", BOT)
    assert files["tools.py"] == "WAY = 'S'\nMORE = 1\n"
    assert "from tools import *" in files["work.py"]
    assert sources(f"%%writefile bot.py\n{BOT}", "from bot import step") == {"bot.py": BOT + "\n"}


@pytest.mark.parametrize("name", ["../up.py", "/top.py", "C:/drive.py", ".", ""])
def test_a_cell_writes_nothing_outside_the_students_folder(name):
    assert list(sources(f"%%writefile {name}\nx = 1", BOT)) == ["work.py"]
