"""`maze-lab mouse`, as a club would run it."""

import json
import sys

import pytest

from maze_client.bot.mms import racing, scoring
from maze_client.tools import arena
from tests.support.maze_lab import maze_lab
from tests.support.servers import PATIENCE


@pytest.fixture(autouse=True)
def few_questions_and_no_hurry(monkeypatch):
    monkeypatch.setattr(scoring, "QUERIES_WITHOUT_A_MOVE", 50)
    monkeypatch.setattr(racing, "START_SECONDS", PATIENCE)
    monkeypatch.setattr(racing, "_STRAY_LINE_SECONDS", PATIENCE)
    monkeypatch.setattr(arena, "THINKING_SECONDS", PATIENCE)


def test_mice_with_one_name_differ_and_a_crash_shows_its_error(tmp_path):
    for club, code in (("a", "1 / 0"), ("b", "while True: print('wasReset', flush=True); input()")):
        (tmp_path / club).mkdir()
        (tmp_path / club / "Main.py").write_text(code)
    mice = [f"mms:{sys.executable} {club}/Main.py" for club in "ab"]
    done = maze_lab("mouse", *mice, "--races", 1, cwd=tmp_path)
    assert "ZeroDivisionError" in done.stderr
    assert "cut off at 2000" in done.stdout
    assert done.stdout.endswith("b/Main.py solved 0 of 1 maze. 1 run had to be cut off.\n")
    (row,) = json.loads(maze_lab("mouse", mice[0], "--json", cwd=tmp_path).stdout)
    assert (row["bot"], row["cut_off"]) == ("Main.py", False)


def test_an_error_that_is_read_after_the_exit_is_still_shown(tmp_path):
    mouse = "import os, time\nos.close(1)\nif not os.fork():\n    time.sleep(0.1)\n"
    (tmp_path / "late.py").write_text(mouse + "    os.write(2, b'last words')\nos._exit(1)")
    done = maze_lab("mouse", f"mms:{sys.executable} late.py", "--races", 1, cwd=tmp_path)
    assert "last words" in done.stderr


def test_a_mouse_that_draws_a_lot_and_never_exits_is_scored_on_each_maze(tmp_path):
    (tmp_path / "mazes").mkdir()
    rows = [
        "+---+---+---+",
        "|           |",
        "+   +   +   +",
        "|           |",
        "+   +   +   +",
        "|           |",
    ]
    (tmp_path / "mazes" / "open.txt").write_text("\n".join([*rows, rows[0]]))
    (tmp_path / "mazes" / "shut.txt").write_text("\n".join([*rows[:4], rows[0], rows[5], rows[0]]))
    (tmp_path / "mouse.py").write_text(
        "def ask(line): print(line, flush=True); input()\n"
        "print(('setText 0 0 ' + 'x' * 999 + '\\n') * 1200 + 'a log line')\n"
        "for line in ('moveForward', 'turnRight', 'moveForward'): ask(line)\n"
        "while True: ask('wasReset')"
    )
    bot = f"mms:{sys.executable} mouse.py"
    done = maze_lab("mouse", bot, "--maze", "mazes", "--json", cwd=tmp_path)
    scores = [
        (row["maze"], row["solved"], row["score"], row["best_run_turns"])
        for row in json.loads(done.stdout)
    ]
    assert (scores, done.returncode) == (
        [("open.txt", True, 5.5, 1), ("shut.txt", False, 2000, None)],
        1,
    )
    raced = maze_lab(
        "arena",
        bot,
        "--maze",
        "mazes/open.txt",
        "--micromouse",
        "--races",
        1,
        "--json",
        cwd=tmp_path,
    )
    assert json.loads(raced.stdout)["bots"][0]["finishes"] == 1
