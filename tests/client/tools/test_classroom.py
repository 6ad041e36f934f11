"""A class from its download to its marks, as a teacher would run it."""

import csv
import json
import shlex
import signal
import subprocess
import time
import zipfile
from importlib import metadata

import psutil
import pytest

from maze_server.people.seats import player_id
from maze_shared.classroom.build import built_sandbox
from maze_shared.errors import BadInput
from maze_shared.store.store import Store
from tests.support.bots import LEAST_VISITED
from tests.support.commands import complaint, run
from tests.support.servers import PATIENCE, command, server_process

CRASHES = "def step(view):\n    if True:\n        return 1 +   view.nothing\n"
SMALL = ("--size", "9x9", "--seed", 1, "--races", 2)


@pytest.fixture
def download(tmp_path, sandbox):
    with zipfile.ZipFile(tmp_path / "submissions.zip", "w") as archive:
        archive.writestr("ann_1_11_bot.py", "from helpers import step")
        archive.writestr("ann_1_12_helpers.py", LEAST_VISITED)
        archive.writestr("=bob_2_13_bot.py", CRASHES)
        archive.writestr("cy_3_14_essay.docx", "")
    return tmp_path / "submissions.zip"


def test_every_student_has_a_row_and_every_unused_file_is_listed(download):
    done = run("maze-lab", "grade", download, *SMALL, "--csv")
    rows = list(csv.DictReader(done.stdout.splitlines()))
    assert list(rows[0])[5:] == ["reasons", "student", "student_id", "problem"]
    assert [(row["student"], row["student_id"], row["finishes"]) for row in rows] == [
        ("'=bob", "2", "0"),
        ("ann", "1", "2"),
        ("cy", "3", "0"),
    ]
    assert "at line 3 of bot.py" in rows[0]["reasons"]
    assert "Not used: " in done.stderr
    whole = json.loads(run("maze-lab", "grade", download, *SMALL, "--json").stdout)
    assert [each["path"] for each in whole["skipped"]] == [f"{download}/cy_3_14_essay.docx"]
    assert [row.get("problem") for row in whole["bots"]][1:] == [None, rows[2]["problem"]]


def test_nobody_earns_a_classmates_mark(tmp_path, sandbox):
    (tmp_path / "bob.py").write_text(LEAST_VISITED)
    (tmp_path / "cheat.py").write_text("from bob import step")
    for given in (".", "*.py"):
        done = run("maze-lab", "grade", given, *SMALL, "--json", cwd=tmp_path)
        assert [row["finishes"] for row in json.loads(done.stdout)["bots"]] == [2, 0]


def test_a_long_seed_is_not_given_away_by_a_bots_randomness(tmp_path, sandbox):
    (tmp_path / "a.py").write_text("import random\ndef step(view): return random.random()")
    told = {
        json.loads(done.stdout)["bots"][0]["runs"][0]["reason"]
        for seed in (7, 7 + 10**15)
        for done in [run("maze-lab", "grade", tmp_path, "--seed", seed, "--races", 1, "--json")]
    }
    assert [reason.split(",")[0] for reason in told] == ["returned 0.32383276483316237"]


def test_the_arenas_line_for_a_hand_in_repeats_it_with_its_carets_in_place(download):
    lines = run("maze-lab", "arena", download, *SMALL).stdout.splitlines()
    line = next(line for line in lines if "debug" in line and "bob" in line)
    assert "--sandbox" in line
    *_, code, carets, _, last = run(*shlex.split(line)).stderr.splitlines()
    assert (code.index("view"), "line 3" in last) == (carets.index("^"), True)


def test_maze_may_repeat_and_be_a_folder(tmp_path, sandbox):
    (tmp_path / "more").mkdir()
    for name, width in (("a.txt", 1), ("more/b.txt", 2), ("more/c.txt", 3)):
        wall = "#" * (width + 4)
        (tmp_path / name).write_text(f"{wall}\n#S{' ' * width}E#\n{wall}\n")
    mazes = ("--maze", "a.txt", "--maze", "more")
    done = run("maze-lab", "grade", "astar", *mazes, "--json", cwd=tmp_path)
    runs = json.loads(done.stdout)["bots"][0]["runs"]
    assert [(each["maze"][-5:], each["steps"]) for each in runs] == [
        *(("a.txt", 2), ("b.txt", 3), ("c.txt", 4))
    ]
    assert "only one" in complaint(run("maze-lab", "solve", *mazes, cwd=tmp_path), 2)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("'N'", "from step 1 it pushed at the wall north of 1,1"),
        ("'SN'[view.position[1] > 2]", "from step 2 it went back and forth between 1,2 and 1,3"),
    ],
)
def test_debug_says_what_a_stuck_bot_was_doing(tmp_path, answer, words):
    (tmp_path / "stuck.py").write_text(f"def step(view): return {answer}")
    done = run("maze-lab", "debug", tmp_path / "stuck.py", "--maze", "classic", "--time-limit", 30)
    assert complaint(done, 1) == f"maze-lab: stuck did not arrive in time: {words}"
    assert (len(done.stdout.splitlines()) < 15, done.stdout.split()[-1]) == (True, "600")


def test_a_signal_stops_grade_in_the_middle_of_a_thought(tmp_path, sandbox):
    (tmp_path / "loops.py").write_text("while True: pass")
    with subprocess.Popen([command("maze-lab"), "grade", tmp_path, "--json"]) as process:
        deadline, own = time.monotonic() + PATIENCE, psutil.Process(process.pid)
        while not any(sum(child.cpu_times()[:2]) > 0.5 for child in own.children()):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        children = own.children()
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 130
    assert not any(child.is_running() for child in children)


def test_maze_bot_races_in_the_sandbox_as_the_player_given(tmp_path, sandbox):
    (tmp_path / "mine.py").write_text(f"import sys\nassert sys.platform == 'wasi'\n{LEAST_VISITED}")
    quick = "--size", "7x7", "--fog", 1, "--speed", 500, "--countdown", 0, "--data", tmp_path
    with server_process(*quick) as server:
        for name in ("One", "Two"):
            given = "--host", server.url, "--name", name, "--player", "s" * 22, "--races", 1
            assert "1st" in run("maze-bot", tmp_path / "mine.py", "--sandbox", *given).stdout
    assert Store(tmp_path).leaderboards.name(player_id("s" * 22, bot=True)) == "Two"


def test_without_the_extra_the_line_that_installs_it_is_given(monkeypatch):
    def missing(name):
        raise metadata.PackageNotFoundError(name)

    monkeypatch.setattr(metadata, "version", missing)
    with pytest.raises(BadInput, match=r"pip install '\.\[classroom\]'"):
        built_sandbox(print)


def test_of_a_bot_and_a_search_mud_chooses_the_search(tmp_path, sandbox):
    (own := tmp_path / "class" / "Ada").mkdir(parents=True)
    (own / "bot.py").write_text(LEAST_VISITED)
    (own / "search.py").write_text("def search(problem): return []")
    for mud, marked, other in (((), "bot.py", "search.py"), (("--mud", 0), "search.py", "bot.py")):
        whole = json.loads(run("maze-lab", "grade", own.parent, *SMALL, *mud, "--json").stdout)
        paths = [row["path"] for row in whole["bots"] + whole["skipped"]]
        assert paths == [str(own / marked), str(own / other)]


@pytest.mark.parametrize("mode", ["rush", "minotaur"])
def test_built_in_bots_play_each_mode_in_the_arena_and_its_replay_is_true(tmp_path, mode):
    options = "--mode", mode, "--races", 1, "--seed", 1, "--save", tmp_path / "races", "--json"
    rows = json.loads(run("maze-lab", "arena", "astar", "floodfill", *options).stdout)["bots"]
    assert (sum(row["wins"] for row in rows) > 0, [row["failures"] for row in rows]) == (
        True,
        [[], []],
    )
    (replay,) = (tmp_path / "races").iterdir()
    assert run("maze-lab", "replay", replay, "--verify").returncode == 0
