"""`maze-lab debug`, and the lines that lead to it."""

import shlex

import pytest

from maze_client.bot import python_adapter
from maze_client.tools import arena
from tests.support.bots import LEAST_VISITED
from tests.support.commands import complaint
from tests.support.maze_lab import maze_lab, write_files
from tests.support.servers import PATIENCE
from tests.support.terminal import Terminal

CRASHES = """
def step(view):
    print("I am at", view.position)
    view.mark(view.start, "red", "zz")
    return "S" if view.position[1] < 3 else 1 / 0
"""


@pytest.fixture(autouse=True)
def no_hurry(monkeypatch):
    monkeypatch.setattr(python_adapter, "START_SECONDS", PATIENCE)
    monkeypatch.setattr(arena, "THINKING_SECONDS", PATIENCE)


def test_debug_stops_on_a_crash_steps_back_lifts_the_fog_and_reloads(tmp_path):
    bot = tmp_path / "my bot.py"
    bot.write_text(CRASHES)
    with Terminal(
        "maze-lab", "debug", bot, "--maze", "classic", "--fog", 1, size=(100, 24)
    ) as screen:
        screen.wait_for(r"(?s)step 3 .*ended.*I am at \(1, 3\).*line 5")
        assert ("zz" in screen.text, "░" in screen.text) == (True, True)
        screen.type("bv")
        screen.wait_for(r"(?s)step 2 .*Chose S, south.*I am at \(1, 2\)")
        assert "░" not in screen.text
        bot.write_text(LEAST_VISITED)
        screen.type("r\x1b[F")
        screen.wait_for("Finished in")
        screen.raw = screen.raw.replace(b"Traceback", b"")  # the bot's own, which was asked for
        screen.type("q")
        assert screen.wait_for_exit() == 0


def test_the_arenas_debug_line_reproduces_its_failure(tmp_path):
    (tmp_path / "my bot.py").write_text(CRASHES)
    options = "--races", 1, "--maze", "classic", "--fog", 1
    line = maze_lab("arena", "my bot.py", *options, cwd=tmp_path).stdout.splitlines()[-1]
    done = maze_lab(*shlex.split(line)[1:], cwd=tmp_path)
    assert done.returncode == 1
    assert done.stdout.splitlines()[-2:] == ["3 at 1,3", "    I am at (1, 3)"]
    assert "ZeroDivisionError" in done.stderr


def test_the_arenas_line_for_a_hand_in_repeats_it_with_its_carets_in_place(tmp_path, sandbox):
    code = "def step(view):\n    if True:\n        return 1 +   view.nothing\n"
    write_files(tmp_path, {"ann_1_11_bot.py": LEAST_VISITED, "bob_2_13_bot.py": code})
    line = maze_lab("arena", tmp_path, "--size", "7x7", "--races", 1).stdout.splitlines()[-1]
    assert "--student bob --sandbox" in line
    *_, code, carets, _, last = maze_lab(*shlex.split(line)[1:]).stderr.splitlines()
    assert (code.index("view"), "line 3" in last) == (carets.index("^"), True)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("'N'", "from step 1 it pushed at the wall north of 1,1"),
        ("'SN'[view.position[1] > 2]", "from step 2 it went back and forth between 1,2 and 1,3"),
    ],
)
def test_debug_says_what_a_stuck_bot_was_doing(tmp_path, answer, words):
    (tmp_path / "stuck.py").write_text(f"def step(view): return {answer}")
    done = maze_lab("debug", tmp_path / "stuck.py", "--maze", "classic", "--time-limit", 30)
    assert complaint(done, 1) == f"maze-lab: stuck did not arrive in time: {words}"
    assert (len(done.stdout.splitlines()) < 15, done.stdout.split()[-1]) == (True, "600")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--replay", "notes.txt"], "notes.txt: it is not a Maze Race replay"),
        (["--replay", "gone"], "gone: No such file"),
        (["--replay", "notes.txt", "--fog", 2], "keep only --seed"),
        (["--replay", "seed-1.mazereplay"], "a race with no goal"),
    ],
)
def test_a_replay_that_cannot_be_used_is_refused_with_the_cause(tmp_path, options, cause):
    (tmp_path / "notes.txt").write_text("not a replay")
    rush = "--mode", "rush", "--size", "7x7", "--time-limit", 1, "--races", 1, "--seed", 1
    maze_lab("arena", "dfs", *rush, "--save", tmp_path)
    assert cause in complaint(maze_lab("debug", "dfs", *options, cwd=tmp_path), 2)


def test_a_search_is_sent_to_its_own_page(tmp_path, sandbox):
    (tmp_path / "a.py").write_text("def search(problem): pass")
    assert "/lab/search" in complaint(maze_lab("debug", tmp_path / "a.py", "--sandbox"), 2)
