"""A mouse's score depends on what it does, and not on how busy the machine is."""

import json
import sys

import pytest

from maze_client.tools import mouse_run
from maze_client.tools.mouse_run import run_mouse
from tests.support.commands import run
from tests.support.mazes import maze

CELLS = maze("###", "#E#", "# #", "#S#", "###")
FORWARD = "print('moveForward', flush=True); input()"


@pytest.mark.parametrize(
    ("before", "solved", "ending"),
    [
        ("for _ in range(9): print('clearAllText', flush=True); time.sleep(0.1)", True, "stopped"),
        ("while True: pass", False, "thought for 0.5 s"),
        ("input()", False, "waited for 0.5 s"),
        ("while True: print('clearAllText')", False, "sent 1000 lines"),
    ],
)
async def test_only_its_own_time_and_counts_cut_a_mouse_off(
    tmp_path, monkeypatch, before, solved, ending
):
    for name in ("SECONDS_THINKING", "SECONDS_WAITING"):
        monkeypatch.setattr(mouse_run, name, 0.5)
    monkeypatch.setattr(mouse_run, "LINES_WITHOUT_A_MOVE", 1000)
    (tmp_path / "mouse.py").write_text(f"import time\n{before}\n{FORWARD}")
    done = await run_mouse(f"mms:{sys.executable} {tmp_path / 'mouse.py'}", CELLS)
    assert (bool(done.stats.best), done.cut_off) == (solved, not solved)
    assert done.ending.startswith(ending)


def test_mice_with_one_name_differ_and_a_crash_shows_its_error(tmp_path):
    for club, code in (("a", "1 / 0"), ("b", "while True: print('wasReset', flush=True); input()")):
        (tmp_path / club).mkdir()
        (tmp_path / club / "Main.py").write_text(code)
    mice = [f"mms:{sys.executable} {club}/Main.py" for club in "ab"]
    done = run("maze-lab", "mouse", *mice, "--races", 1, cwd=tmp_path)
    assert "ZeroDivisionError" in done.stderr
    assert "cut off at 2000" in done.stdout
    assert done.stdout.endswith("b/Main.py solved 0 of 1 maze. 1 run had to be cut off.\n")
    (row,) = json.loads(run("maze-lab", "mouse", mice[0], "--json", cwd=tmp_path).stdout)
    assert (row["bot"], row["cut_off"]) == ("Main.py", False)
