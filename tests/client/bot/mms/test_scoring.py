"""A mouse's score depends on what it does, and not on how busy the machine is."""

import sys

import pytest

from maze_client.bot.mms import scoring
from tests.support.mazes import maze

CELLS = maze("###", "#E#", "# #", "#S#", "###")
FORWARD = "print('moveForward', flush=True); input()"


@pytest.mark.parametrize(
    ("before", "solved", "ending"),
    [
        ("for _ in range(9): print('clearAllText', flush=True); time.sleep(0.1)", True, "stopped"),
        ("while True: pass", False, "thought for 0.3 s"),
        ("input()", False, "waited for 0.5 s"),
        ("while True: print('clearAllText')", False, "sent 1000 lines"),
    ],
)
async def test_only_its_own_time_and_counts_cut_a_mouse_off(
    tmp_path, monkeypatch, before, solved, ending
):
    monkeypatch.setattr(scoring, "SECONDS_THINKING", 0.3)
    monkeypatch.setattr(scoring, "SECONDS_WAITING", 0.5)
    monkeypatch.setattr(scoring, "LINES_WITHOUT_A_MOVE", 1000)
    (tmp_path / "mouse.py").write_text(f"import time\n{before}\n{FORWARD}")
    done = await scoring.run_mouse([sys.executable, "mouse.py"], tmp_path, CELLS)
    assert (bool(done.stats.best), done.cut_off) == (solved, not solved)
    assert done.ending.startswith(ending)
